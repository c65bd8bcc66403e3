#pragma once

#include "engine/ir/function.h"

namespace usm::portable {

// Turns the `tailcall` that ends the block into an ordinary call and a return, and gives the call. `results`
// are those of the function for which it was written.
InstructionId expandTailCall(Function& function, BlockId block, std::span<const Parameter> results);

}  // namespace usm::portable
