#pragma once

#include "isa/portable/selection/atomic_lowering.h"
#include "isa/riscv64/emit.h"
#include "isa/riscv64/expansions.h"

namespace usm::riscv64 {

portable::AtomicSupport atomicSupportFor(Opcode opcode, Type type, Ordering ordering);

// Writes machine code for the atomic instruction that `at` is before. `uses` are its operands in registers.
// The expected value of a cas of 32 bits has to be sign-extended.
void writeAtomic(const Inserter& at, std::span<const Operand> uses);

// The hardware's instructions for a row for which isReservationLoop holds.
void addReservationLoop(const Function& function, InstructionId id, Sequence& sequence);

}  // namespace usm::riscv64
