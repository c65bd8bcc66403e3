#pragma once

#include "engine/ir/function.h"

namespace usm {

// Proves that `allocated` computes what `original`, the machine SSA that it was made from, does: on every
// path each use finds its whole value in the register that it now names, the flags reach their readers,
// and every operand meets its constraints. Fails, at the use, if not. It asks only that the allocator keep
// the ids of instructions and blocks, and mark the instructions that it repeats or whose operands it swaps.
void checkAllocation(const Function& original, const Function& allocated);

}  // namespace usm
