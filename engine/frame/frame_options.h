#pragma once

#include "engine/ir/function.h"
#include "engine/ir/register_file.h"

namespace usm {

// Those that FunctionOptions::reservedRegisters names. Fails for a name that the target does not have.
RegisterMask reservedRegistersOf(const Function& function, const RegisterFile& file);

// The file without the function's reserved registers, and without a frame pointer that it keeps. Fails if its
// machine code needs one of them.
RegisterFile withoutReserved(const Function& function, RegisterFile file);

// Fails if any of these is reserved. `user` says what needs them.
void requireUnreserved(const Function& function, const RegisterFile& file, RegisterMask needed,
                       std::string_view user);

// If the function's options ask for it, puts a mark wherever an indirect branch may land in its finished
// code. The rows have no operands: one is for calls, at the entry, and one for jumps, at the cases of jump
// tables and where a longjmp comes back.
void markBranchTargets(Function& function, size_t rowForCalls, size_t rowForJumps);

// What an instruction is called in an error, if it overwrites a scratch register that is none of its targets.
// Otherwise, nothing.
using ScratchUser = std::string_view (*)(const Function& function, InstructionId id);

// For finished code. Fails if such an instruction would overwrite `scratch` while it is live or reserved.
// Only machine code that someone wrote is searched, since the compiler itself leaves no value there.
void requireFreeScratch(const Function& function, const RegisterFile& file, MachineRegister scratch,
                        ScratchUser userOf);

}  // namespace usm
