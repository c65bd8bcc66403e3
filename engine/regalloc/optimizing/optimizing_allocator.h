#pragma once

#include "engine/ir/register_file.h"
#include "engine/pipeline/workspace.h"
#include "engine/regalloc/move_emitter.h"

namespace usm {

// Takes a machine function in SSA form to machine registers and slots. False, with it still in SSA form, for
// one that calls setjmp or has too many values live across too many blocks.
bool allocateByPlan(Function& function, const RegisterFile& file, const MoveEmitter& emitter,
                    Workspace& workspace);

}  // namespace usm
