#pragma once

#include "engine/regalloc/rewriter.h"

namespace usm {

// Takes a machine function in SSA form to machine registers and slots.
void allocateQuickly(const AllocationTask& task);

}  // namespace usm
