#pragma once

#include <algorithm>

#include "engine/ir/function.h"
#include "isa/portable/opcodes.h"

// What the optimisations all ask about a portable instruction.
namespace usm::passes {

// The types whose constants an operand holds whole. Wider integers are left alone, for the selector to
// refuse.
constexpr bool isComputable(Type type) { return isFloat(type) || (type >= Type::I1 && type <= Type::I64); }

inline bool isVolatile(const Instruction& instruction) {
  return (instruction.flags & Instruction::Volatile) != 0;
}

// Whether it is arithmetic that is defined for any operands, and so may run where it would not have.
inline bool isSpeculable(const Function& function, InstructionId id) {
  using namespace portable;
  const Opcode opcode = function[id].opcode;
  if (!isArithmetic(opcode) || opcode == FToS || opcode == FToU) return false;
  if (opcode < Div || opcode > URem || isFloat(function.defs(id)[0].type)) return true;
  const Operand& divisor = function.uses(id)[1];
  return divisor.isImmediate() && divisor.value != 0 &&
         (divisor.value != -1 || opcode == UDiv || opcode == URem);
}

// Of an integer comparison: the one that holds when it does not.
constexpr Opcode negationOf(Opcode comparison) {
  using namespace portable;
  constexpr std::array<Opcode, 10> negations{Ne, Eq, Ge, Gt, Le, Lt, UGe, UGt, ULe, ULt};
  return negations[comparison - Eq];
}

// Of any comparison: the same, for operands that have changed places.
constexpr Opcode mirrorOf(Opcode comparison) {
  using namespace portable;
  constexpr std::array<Opcode, 12> mirrors{Eq, Ne, Gt, Ge, Lt, Le, UGt, UGe, ULt, ULe, Ordered, Unordered};
  return mirrors[comparison - Eq];
}

// Equality of values, whatever their places in a call say about passing them.
constexpr bool isSameValue(const Operand& a, const Operand& b) {
  return a.kind == b.kind && a.id == b.id && a.value == b.value;
}

}  // namespace usm::passes
