#pragma once

#include "engine/code/assembly_text.h"
#include "engine/code/code_buffer.h"
#include "isa/aarch64/emit.h"
#include "isa/portable/selection/atomic_lowering.h"

namespace usm::aarch64 {

portable::AtomicSupport atomicSupportFor(Opcode opcode, Type type, Ordering ordering);

// Writes machine code for the atomic instruction that `at` is before. `uses` are its operands in registers.
void writeAtomic(const Inserter& at, std::span<const Operand> uses, bool hasLse);

// The hardware's instructions for a row for which isExclusiveLoop holds.
void encodeExclusiveLoop(const Function& function, InstructionId id, CodeBuffer& code);
void printExclusiveLoop(const Function& function, InstructionId id, AssemblyText& text);

}  // namespace usm::aarch64
