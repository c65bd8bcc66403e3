#pragma once

#include <vector>

#include "engine/pipeline/workspace.h"

namespace usm::passes {

// A call after which the function does nothing but return the call's results, if it has any.
struct TailPosition {
  BlockId block;
  InstructionId call;
};

// Leaves out the calls that the input forbids to become tail calls.
std::vector<TailPosition> findTailPositions(const Function& function, Workspace& workspace);
// Whether the frame may go before a call is made: no callee can reach it or look at it, and nothing comes
// back to it.
bool isFrameUnseen(const Function& function, Workspace& workspace);
// Removes all that follows the call in its block, which is left without a terminator.
void cutAfter(Function& function, const TailPosition& position);

}  // namespace usm::passes
