#pragma once

#include "engine/ir/register_file.h"
#include "engine/pipeline/workspace.h"

namespace usm {

// Whether a machine function has no virtual register, slot, phi or `entry`: it is emitted as it stands.
bool isFinishedCode(const Function& function);

// What a vector register counts as in code that names it: as wide as the widest that the function's
// instructions and virtual registers use, and at least 128 bits.
Type wholeVectorRegisterIn(const Function& function);

// Prepares machine SSA that was built from text for an allocator. Versions of the registers that cannot
// be allocated, such as the flags, become those registers again; so do all versions if the function has
// no other register, which makes it finished code. Otherwise it is given an `entry` that defines the
// machine registers whose first value it reads.
void releasePinnedRegisters(Function& function, const RegisterFile& wholeFile, Workspace& workspace);

}  // namespace usm
