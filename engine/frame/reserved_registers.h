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

}  // namespace usm
