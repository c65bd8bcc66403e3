#pragma once

#include "engine/regalloc/allocator.h"

namespace usm {

// Whether a machine instruction in SSA form gives its one result from its explicit operands alone, and
// changes nothing else, not even the flags. It may read a literal or a linker's table.
bool isPureComputation(const Function& function, InstructionId id);
// The same, with no register among the operands: it can be repeated anywhere.
bool isRematerializable(const Function& function, InstructionId id);
// Repeats such a definition, which may have been removed or been given its own registers.
void rematerialize(const Inserter& at, MachineRegister to, InstructionId definition,
                   const MoveEmitter& emitter);

}  // namespace usm
