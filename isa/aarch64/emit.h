#pragma once

#include "engine/ir/function.h"
#include "isa/aarch64/instructions.h"

// What selection, the allocator and the frame share in writing instructions.
namespace usm::aarch64 {

constexpr Operand noIndex;

constexpr Operand number(int64_t value) { return Operand::immediate(Type::I64, value); }

inline void emitAt(const Inserter& at, size_t row, OperandList defs, OperandList uses) {
  at.add(at.function->isa->opcodeOf(row), defs, uses);
}

// Such a load stands for two instructions, of which the first puts the constant's page in Scratch.
inline bool loadsFromPool(const Function& function, InstructionId id, const Encoding& encoding) {
  return encoding.op == Op::LoadFloat && function.uses(id)[0].isImmediate();
}

// The machine register that an operand names or has to be in, if any.
inline MachineRegister placeOf(const Function& function, const Operand& operand) {
  if (operand.isMachine()) return operand.machineRegister();
  if (operand.isRegister() && operand.detail == Operand::noDetail)
    return function.registers[operand.reg()].home;
  return operand.isRegister() || operand.isUndefined() ? operand.detail : noMachineRegister;
}

}  // namespace usm::aarch64
