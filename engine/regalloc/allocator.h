#pragma once

#include "engine/ir/register_file.h"
#include "engine/pipeline/pass.h"
#include "engine/regalloc/move_emitter.h"

namespace usm {

// Takes a machine function in SSA form, or one that is finished code, to machine registers and slots. The
// context says whether to do that quickly or well.
void runAllocator(Function& function, const RegisterFile& file, const MoveEmitter& emitter,
                  PassContext& context);

}  // namespace usm
