#include "engine/regalloc/move_builder.h"

#include "engine/regalloc/rematerialization.h"

namespace usm {
namespace {

constexpr Operand absentIndex;

void addSpill(const Inserter& at, size_t row, SlotId slot, MachineRegister from) {
  const Opcode opcode = at.function->isa->opcodeOf(row);
  if (at.function->rowOf(opcode).use(0).accepts == OperandRole::Accepts::Base) {
    at.add(opcode, {}, {Operand::of(slot), absentIndex, Operand::machine(from)});
  } else {
    at.add(opcode, {}, {Operand::machine(from), Operand::of(slot), absentIndex});
  }
}

}  // namespace

void MoveBuilder::add(const Inserter& at, const Operand& to, const Operand& from) const {
  Function& function = *at.function;
  const MachineRegister reg = to.machineRegister();
  if (from.isImmediate()) return emitter->loadInteger(at, reg, from);
  if (from.isRegister()) return rematerialize(at, reg, allocation->values[from.reg()].definition, *emitter);
  const size_t countBefore = function.instructionCount();
  if (to.isSlot()) {
    addSpill(at, emitter->spillRow(to.type), to.slot(), from.machineRegister());
  } else if (from.isSlot()) {
    at.add(function.isa->opcodeOf(emitter->reloadRow(from.type)), {Operand::machine(reg)},
           {Operand::of(from.slot()), absentIndex});
  } else if (isVector(from.type)) {
    emitter->moveVector(at, reg, from.machineRegister(), from.type);
  } else {
    emitter->move(at, reg, from.machineRegister());
  }
  if (log != nullptr && function.instructionCount() != countBefore)
    log->push_back({InstructionId(function.instructionCount() - 1), to, from});
}

void MoveBuilder::expandCopy(Function& function, BlockId block, InstructionId copy, Type type) const {
  const Operand to = function.defs(copy)[0];
  const Operand from = function.uses(copy)[0];
  if (from.isImmediate() || from.id != to.id)
    add({&function, block, copy, function[copy].location}, to,
        from.isImmediate() ? from : from.withType(type));
  function.remove(block, copy);
}

}  // namespace usm
