#pragma once

#include "isa/aarch64/emit.h"

// For machine registers. Neither changes the flags.
namespace usm::aarch64 {

// `to` is neither %sp nor %xzr.
void loadConstant(const Inserter& at, MachineRegister to, const Operand& constant);
// Either may be %sp. An offset of 16 MiB or more is first put in Scratch.
void addOffset(const Inserter& at, MachineRegister to, MachineRegister from, int64_t offset);

// The largest part of an offset that one instruction can add.
int64_t firstStepOf(int64_t offset);

}  // namespace usm::aarch64
