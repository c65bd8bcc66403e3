#pragma once

#include <span>
#include <vector>

#include "engine/pipeline/workspace.h"

namespace usm {

// Restores SSA form after a pass has given some registers further definitions, as it does by copying a block
// with its targets unchanged, or has made paths that go round their definitions. Only those registers are
// renamed, and none may be a parameter. Unreachable blocks are removed. It walks the whole function, so a
// pass makes all its changes first.
void repairSsa(Function& function, std::span<const RegisterId> redefined, Workspace& workspace);
// The same, by tryConstructSsa: if it gives registers, nothing has been renamed.
[[nodiscard]] std::vector<RegisterId> tryRepairSsa(Function& function, std::span<const RegisterId> redefined,
                                                   Workspace& workspace);

}  // namespace usm
