#pragma once

#include <optional>
#include <span>

#include "isa/portable/opcodes.h"

namespace usm::portable {

// The meaning of each opcode for which isArithmetic holds, on immediates of at most 64 bits. Nothing
// where the result is undefined: a division by zero or one that overflows, a float out of range.
std::optional<Operand> evaluate(Opcode opcode, Type result, std::span<const Operand> operands);

// The comparison of its value with zero that a conditional jump makes.
constexpr Opcode comparisonOf(Opcode jump) {
  constexpr std::array<Opcode, 6> comparisons{Eq, Ne, Gt, Le, Lt, Ge};
  return comparisons[jump - JumpZero];
}

// The block to which a terminator goes whenever it runs, if its operands decide that.
BlockId knownSuccessor(Opcode opcode, std::span<const Operand> operands);

}  // namespace usm::portable
