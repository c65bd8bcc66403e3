#pragma once

#include <span>

#include "engine/pipeline/workspace.h"

// SSA form for portable code, at a cost in proportion to the function: a register whose phis are beyond the
// budget of SSA construction gets a stack slot instead.
namespace usm::passes {

// For all registers. The control flow must have been normalised.
void constructBoundedSsa(Function& function, Workspace& workspace);

// What a pass calls in the place of repairSsa.
void repairBoundedSsa(Function& function, std::span<const RegisterId> redefined, Workspace& workspace);

}  // namespace usm::passes
