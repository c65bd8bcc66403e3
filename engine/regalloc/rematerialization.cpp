#include "engine/regalloc/rematerialization.h"

#include <algorithm>
#include <vector>

#include "engine/plugin/target.h"

namespace usm {
namespace {

bool readsConstant(const OpcodeRow& row, std::span<const Operand> uses) {
  for (size_t i = 0; i + 1 < uses.size(); i++) {
    if (row.use(i).accepts != OperandRole::Accepts::Base) continue;
    return uses[i].isImmediate() || (uses[i].isSymbol() && uses[i].detail != Operand::noDetail);
  }
  return false;
}

}  // namespace

bool isPureComputation(const Function& function, InstructionId id) {
  const Instruction& instruction = function[id];
  const OpcodeRow& row = function.rowOf(id);
  const auto uses = function.uses(id);
  if (instruction.defCount != 1 || !function.defs(id)[0].isRegister() ||
      function.defs(id)[0].detail != Operand::noDetail || function.isVolatile(id))
    return false;
  if (core::owns(instruction.opcode)) return instruction.opcode == core::Copy && uses[0].isImmediate();
  if (row.defCount != 1 || row.useCount != uses.size() ||
      (row.traits & ~(trait::ReadsMemory | trait::Commutative)) != 0)
    return false;
  const auto isFixed = [](const OperandRole& role) { return role.fixed != noMachineRegister; };
  if (std::ranges::any_of(std::span(row.roles).first(1 + row.useCount), isFixed)) return false;
  if (row.has(trait::ReadsMemory) && !readsConstant(row, uses)) return false;
  const RegisterFile& file = function.isa->target->registerFile();
  return std::ranges::none_of(uses, [&](const Operand& use) {
    const bool movesWithStack = use.isSlot() && (use.slot() == dynamicSlot || use.slot() == outgoingSlot);
    return movesWithStack || (use.isMachine() && !file.registers[use.id].isConstant);
  });
}

bool isRematerializable(const Function& function, InstructionId id) {
  if (std::ranges::any_of(function.uses(id), &Operand::isRegister) || !isPureComputation(function, id))
    return false;
  // An undefined use will read the target, so it has to be of the same bank.
  const Bank bank = bankOf(function.registers[function.defs(id)[0].reg()].type);
  return std::ranges::none_of(
      function.uses(id), [&](const Operand& use) { return use.isUndefined() && bankOf(use.type) != bank; });
}

void rematerialize(const Inserter& at, MachineRegister to, InstructionId definition,
                   const MoveEmitter& emitter) {
  Function& function = *at.function;
  if (function[definition].opcode == core::Copy)
    return emitter.loadInteger(at, to, Operand(function.uses(definition)[0]));
  const RegisterFile& file = function.isa->target->registerFile();
  std::vector<Operand> uses(function.uses(definition).begin(), function.uses(definition).end());
  // An undefined use, as in `xor` of a register with itself, reads the target.
  for (Operand& use : uses) {
    if (use.isUndefined() || (use.isMachine() && !file.registers[use.id].isConstant))
      use = Operand::machine(to);
  }
  const InstructionId repeat = at.add(function[definition].opcode, {Operand::machine(to)}, uses);
  function[repeat].flags = Instruction::Rematerialized;
}

}  // namespace usm
