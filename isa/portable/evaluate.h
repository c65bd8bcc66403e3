#pragma once

#include <optional>
#include <span>

#include "isa/portable/opcodes.h"

namespace usm::portable {

// The meaning of each opcode for which isArithmetic holds, on immediates of at most 64 bits. Nothing
// where the result is undefined: a division by zero or one that overflows, a float out of range.
std::optional<Operand> evaluate(Opcode opcode, Type result, std::span<const Operand> operands);

struct CheckedOutcome {
  Operand value;
  bool flag = false;
};
// The outcome of checked arithmetic on at most 64 bits, if its immediates decide it. They do if all operands
// are immediates, or if one leaves the other as it is or makes the result zero.
std::optional<CheckedOutcome> evaluateChecked(Opcode opcode, std::span<const Operand> operands);

// Whether the result can depend on the rounding mode. `operand` is the type of the first.
constexpr bool isRounded(Opcode opcode, Type result, Type operand) {
  // The hardware's conversion may follow the mode, and nothing is known of an intrinsic.
  if (!hasFloatLanes(result)) return opcode == ToHalf || (opcode == Intrinsic);
  if (opcode == SToF || opcode == UToF) return laneBitsOf(operand) > (laneBitsOf(result) == 32 ? 24 : 53);
  return mayWrap(opcode) || isAnyOf(opcode, Div, FTrunc, Sqrt, Fma, Rint, ReduceAdd, ReduceMul, Intrinsic);
}

// The comparison of its value with zero that a conditional jump makes.
constexpr Opcode comparisonOf(Opcode jump) {
  switch (jump) {
    case JumpZero: return Eq;
    case JumpNotZero: return Ne;
    case JumpPositive: return Gt;
    case JumpNotPositive: return Le;
    case JumpNegative: return Lt;
    default: return Ge;
  }
}

// The block to which a terminator goes whenever it runs, if its operands decide that.
BlockId knownSuccessor(Opcode opcode, std::span<const Operand> operands);

}  // namespace usm::portable
