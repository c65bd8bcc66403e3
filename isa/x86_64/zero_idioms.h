#pragma once

#include "engine/ir/function.h"

namespace usm::x86_64 {

// Clears registers with `xor` where nothing reads the flags that it changes. That is shorter than a move, and
// takes no execution unit. The code must come from selection, which keeps no flags from one block to the
// next.
void useZeroIdioms(Function& function);

}  // namespace usm::x86_64
