#pragma once

#include "passes/scalar/numbering/value_table.h"

namespace usm::passes {

// The result of a call of the C library that has no effect and needs no call, or none. Programs rely on some
// of these: with other compilers, `log(2.0)` links without libm.
Operand foldLibraryCall(const Function& function, InstructionId call, ValueTable& table);

}  // namespace usm::passes
