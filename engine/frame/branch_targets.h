#pragma once

#include "engine/ir/function.h"

namespace usm {

// If the function's options ask for it, puts a mark wherever an indirect branch may land in its finished
// code. The rows have no operands: one is for calls, at the entry, and one for jumps, at the cases of jump
// tables and where a longjmp comes back.
void markBranchTargets(Function& function, size_t rowForCalls, size_t rowForJumps);

}  // namespace usm
