#pragma once

#include "engine/ir/function.h"

namespace usm {

// Proves that `allocated` computes what `original`, the machine SSA that it was made from, does: on every
// path each use finds its value in the register that it now names, and every operand meets its
// constraints. Fails, at the use, if not. It asks only that the allocator keep the ids of instructions
// and blocks and mark the instructions whose operands it swaps. It tells constants from other values and
// from each other, but does not decode them.
void checkAllocation(const Function& original, const Function& allocated);

}  // namespace usm
