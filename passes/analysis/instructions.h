#pragma once

#include <algorithm>

#include "engine/ir/inline_assembly.h"
#include "isa/portable/opcodes.h"

// What the optimisations all ask about a portable instruction.
namespace usm::passes {

// The types whose constants an operand holds whole. Wider integers are left to the legaliser.
constexpr bool isComputable(Type type) {
  return isFloat(type) || (isIntegerUpTo(type, 64) && bitsOf(type) != 0);
}

// Whether it has one result, which depends on its operands alone.
inline bool isComputation(const Function& function, InstructionId id) {
  const Opcode opcode = function[id].opcode;
  return portable::isArithmetic(opcode) || portable::isOnLanes(opcode) ||
         (opcode == portable::Intrinsic && function[id].defCount == 1);
}

// Whether it is a computation that is defined for any operands, and so may run where it would not have.
inline bool isSpeculable(const Function& function, InstructionId id) {
  using namespace portable;
  const Opcode opcode = function[id].opcode;
  if (isChecked(opcode)) return true;
  if (!isComputation(function, id) || opcode == FToS || opcode == FToU) return false;
  if (!isDivision(opcode) || hasFloatLanes(function.defs(id)[0].type)) return true;
  const Operand& divisor = function.uses(id)[1];
  return divisor.isImmediate() && divisor.value != 0 &&
         (divisor.value != -1 || opcode == UDiv || opcode == URem);
}

// Whether it is inline assembly of which the assembler would refuse a second copy.
inline bool isUniqueAssembly(const Function& function, InstructionId id) {
  return portable::isInlineAssembly(function[id].opcode) && definesSymbol(function.assemblyOf(id).text);
}

// What a copy of the instruction counts as. A long list of operands, as a switch has, counts as several.
inline uint32_t copyWeightOf(const Instruction& instruction) {
  constexpr uint32_t usesPerInstruction = 4;  // more than any arithmetic has
  return 1 + instruction.useCount / usesPerInstruction;
}

// Of `freeze` or `isconstant`. None while the operand is a register, and for the `freeze` of a vector.
inline Operand resultOnConstant(const Function& function, InstructionId id) {
  const Operand& operand = function.uses(id)[0];
  if (operand.isRegister()) return {};
  if (function[id].opcode == portable::IsConstant)
    return Operand::constant(function.defs(id)[0].type, operand.isImmediate() ? 1 : 0);
  if (isVector(operand.type)) return {};
  return operand.isUndefined() ? Operand::immediate(operand.type, 0) : operand;
}

// Phis keep their inputs.
inline void replaceByJump(Function& function, InstructionId terminator, BlockId successor) {
  function[terminator].opcode = portable::Jump;
  function[terminator].flags = 0;
  function[terminator].useCount = 1;
  function.retarget(function.uses(terminator)[0] = Operand::of(successor), successor);
}

// Equality of values, whatever their places in a call say about passing them.
constexpr bool isSameValue(const Operand& a, const Operand& b) {
  return a.kind == b.kind && a.id == b.id && a.value == b.value;
}

}  // namespace usm::passes
