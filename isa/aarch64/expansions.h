#pragma once

#include "isa/aarch64/emit.h"

// For machine registers. Neither changes the flags.
namespace usm::aarch64 {

// `to` is neither %sp nor %xzr.
void loadConstant(const Inserter& at, MachineRegister to, const Operand& constant);
// Either may be %sp.
void addOffset(const Inserter& at, MachineRegister to, MachineRegister from, int64_t offset);

}  // namespace usm::aarch64
