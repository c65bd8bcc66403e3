#pragma once

#include "engine/ir/function.h"

// What every target needs to write its instructions and to read their operands.
namespace usm {

// The second operand of an address that has only a base.
constexpr Operand noIndex;

// `row` counts from the first of the function's ISA.
inline void emitAt(const Inserter& at, size_t row, OperandList defs, OperandList uses) {
  at.add(at.function->isa->opcodeOf(row), defs, uses);
}

// The machine register that an operand names, or of which it is an SSA version, if any.
inline MachineRegister homeOf(const Function& function, const Operand& operand) {
  if (operand.isRegister()) return function.registers[operand.reg()].home;
  return operand.isMachine() ? operand.machineRegister() : noMachineRegister;
}

}  // namespace usm
