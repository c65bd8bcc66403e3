#include "engine/regalloc/rematerialization.h"

#include <algorithm>

#include "engine/plugin/target.h"

namespace usm {

bool isPureComputation(const Function& function, InstructionId id) {
  const Instruction& instruction = function[id];
  const OpcodeRow& row = function.rowOf(id);
  const auto uses = function.uses(id);
  if (instruction.defCount != 1 || !function.defs(id)[0].isRegister() ||
      function.defs(id)[0].detail != Operand::noDetail)
    return false;
  if (instruction.opcode < core::Count) return instruction.opcode == core::Copy && uses[0].isImmediate();
  if (row.defCount != 1 || row.useCount != uses.size() ||
      (row.traits & ~(trait::ReadsMemory | trait::Commutative)) != 0)
    return false;
  const auto isFixed = [](const OperandRole& role) { return role.fixed != noMachineRegister; };
  if (std::ranges::any_of(std::span(row.roles).first(1 + row.useCount), isFixed)) return false;
  if (row.has(trait::ReadsMemory) && !uses[0].isImmediate() &&
      !(uses[0].isSymbol() && uses[0].detail != Operand::noDetail))
    return false;
  const RegisterFile& file = function.isa->target->registerFile();
  return std::ranges::none_of(uses, [&](const Operand& use) {
    const bool movesWithStack = use.isSlot() && (use.slot() == dynamicSlot || use.slot() == outgoingSlot);
    return movesWithStack || (use.isMachine() && !file.registers[use.id].isConstant);
  });
}

bool isRecomputable(const Function& function, InstructionId id) {
  return std::ranges::none_of(function.uses(id), &Operand::isRegister) && isPureComputation(function, id);
}

}  // namespace usm
