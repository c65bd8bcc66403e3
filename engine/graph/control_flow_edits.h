#pragma once

#include "engine/pipeline/workspace.h"

namespace usm {

// Removes unreachable blocks, and gives the function a new entry if something jumps to the old one.
void normalizeControlFlow(Function& function, Workspace& workspace);

// Removes the inputs of phis that name a block which is not, or no longer, a reachable predecessor.
void prunePhiInputs(Function& function, Workspace& workspace);

}  // namespace usm
