#pragma once

#include "engine/ir/register_file.h"
#include "engine/pipeline/workspace.h"
#include "engine/regalloc/move_emitter.h"

namespace usm {

// Takes a machine function in SSA form to machine registers and slots.
void allocateQuickly(Function& function, const RegisterFile& file, const MoveEmitter& emitter,
                     Workspace& workspace);

}  // namespace usm
