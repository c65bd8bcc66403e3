#pragma once

#include "engine/ir/register_file.h"
#include "engine/pipeline/pass.h"
#include "engine/regalloc/move_emitter.h"

namespace usm {

// Takes a machine function in SSA form, or one that is finished code, to machine registers and slots. The
// context says whether to do that quickly or well, and whether to fill in Function::valueLocations. No value
// is given one of the `withheld` registers.
void runAllocator(Function& function, const MoveEmitter& emitter, PassContext& context,
                  RegisterMask withheld = 0);

}  // namespace usm
