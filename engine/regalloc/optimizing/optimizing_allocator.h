#pragma once

#include "engine/regalloc/rewriter.h"

namespace usm {

// Takes a machine function in SSA form to machine registers and slots. False, with it still in SSA form, for
// one that calls setjmp or has too many values live across too many blocks.
bool allocateWell(const AllocationTask& task);

}  // namespace usm
