#pragma once

#include "engine/pipeline/workspace.h"

namespace usm {

// Restores SSA form after a pass has given some registers further definitions, as it does by copying a block
// with its targets unchanged, or has made paths that go round their definitions. Only those registers are
// renamed, and none may be a parameter. Unreachable blocks are removed. It walks the whole function, so a
// pass makes all its changes first.
void repairSsa(Function& function, std::span<const RegisterId> redefined, Workspace& workspace);

}  // namespace usm
