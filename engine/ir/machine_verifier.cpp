#include <algorithm>

#include "engine/ir/inline_assembly.h"
#include "engine/ir/verifier.h"
#include "engine/plugin/target.h"

namespace usm {
namespace {

[[noreturn]] void refuseType(const Function& function, Type type, Location location) {
  fail(location, "no machine register can hold {}", function.module().types.nameOf(type));
}

using Accepts = OperandRole::Accepts;

const RegisterFile& registersOf(const Function& function) { return function.isa->target->registerFile(); }

Type typeOf(const Function& function, const Operand& operand) {
  if (operand.isMachine()) return registersOf(function).registers[operand.id].type;
  return operand.isRegister() ? function.registers[operand.reg()].type : operand.type;
}

bool isAnyRegister(const Operand& operand) {
  return operand.isRegister() || operand.isMachine() || operand.isUndefined();
}

// Where the operand says that it is, if it does.
MachineRegister placeOf(const Function& function, const Operand& operand) {
  if (operand.isMachine()) return operand.machineRegister();
  if (!operand.isRegister()) return noMachineRegister;
  return operand.detail != Operand::noDetail ? operand.detail : function.registers[operand.reg()].home;
}

bool conflict(MachineRegister a, MachineRegister b) {
  return a != noMachineRegister && b != noMachineRegister && a != b;
}

bool suits(const Function& function, const Operand& operand, const OperandRole& role, bool isDef) {
  const Type type = typeOf(function, operand);
  const bool isIntegerRegister = isAnyRegister(operand) && isInteger(type);
  switch (role.accepts) {
    case Accepts::Register:
      // A float register is spilled at the width of its type, which must not lose part of a result.
      if (isDef && role.bank == Bank::Float && role.bits > std::max(64U, bitsOf(type)) &&
          operand.isRegister() && function.registers[operand.reg()].home == noMachineRegister)
        return false;
      return isAnyRegister(operand) && operand.value == 0 && bankOf(type) == role.bank &&
             !conflict(placeOf(function, operand), role.fixed);
    case Accepts::Immediate: return operand.isImmediate();
    case Accepts::Symbol: return operand.isSymbol();
    case Accepts::Block: return operand.isBlock();
    case Accepts::Base: return isIntegerRegister || (!isAnyRegister(operand) && !operand.isBlock());
    case Accepts::Index: return operand.isNone() || (isAnyRegister(operand) && bankOf(type) == role.bank);
  }
  return false;
}

bool suitAll(const Function& function, std::span<const Operand> operands, const OpcodeRow& row,
             bool areDefs) {
  const std::span<const OperandRole> roles(row.roles.data() + (areDefs ? 0 : row.defCount),
                                           areDefs ? row.defCount : row.useCount);
  if (operands.size() < roles.size() && !roles[operands.size()].isImplicit) return false;
  for (size_t i = 0; i < operands.size(); i++) {
    const Operand& operand = operands[i];
    if (i < roles.size()) {
      if (!suits(function, operand, roles[i], areDefs)) return false;
    } else if (row.has(trait::MoreBlocks)) {
      if (!operand.isBlock()) return false;
    } else if (!row.has(trait::Call | trait::MoreRegisters | (areDefs ? 0U : trait::Return)) ||
               !isAnyRegister(operand)) {
      return false;
    }
  }
  return true;
}

void verifyPlaces(const Function& function, InstructionId id) {
  const RegisterFile& file = registersOf(function);
  const Location location = function[id].location;
  for (const Operand& operand : function.operands(id)) {
    if (operand.isMachine() && conflict(operand.machineRegister(), operand.detail)) {
      fail(location, "%{} is a machine register, and cannot be placed in another",
           file.registers[operand.id].name);
    }
    if (!operand.isRegister()) continue;
    const Register& reg = function.registers[operand.reg()];
    if (reg.home != noMachineRegister) {
      if (conflict(reg.home, operand.detail) && (maskOf(reg.home) & file.allAllocatable()) == 0) {
        fail(location, "a version of %{} cannot be anywhere else", file.registers[reg.home].name);
      }
    } else if (!isIntegerUpTo(reg.type, 64) && !isFloat(reg.type) && !isVector(reg.type)) {
      refuseType(function, reg.type, location);
    }
    if (operand.detail == Operand::noDetail || operand.detail == reg.home) continue;
    if (bankOf(reg.type) == Bank::Special ||
        (maskOf(operand.detail) & file.allocatable[static_cast<size_t>(bankOf(reg.type))]) == 0) {
      fail(location, "%{} cannot be placed in %{}", function.nameOf(reg.name),
           file.registers[operand.detail].name);
    }
  }
}

// Moves and phis are the allocator's to carry out, so they stay within one bank.
void verifyMove(const Function& function, InstructionId id) {
  const Type type = typeOf(function, function.defs(id)[0]);
  for (const Operand& source : function.uses(id)) {
    if (source.isBlock()) continue;
    const bool isCarried = isAnyRegister(source) || (source.isImmediate() && isInteger(source.type));
    if (!isCarried || (!source.isImmediate() && source.value != 0) ||
        bankOf(typeOf(function, source)) != bankOf(type) || (type == Type::Flags && !function.isPhi(id))) {
      fail(function[id].location,
           "in machine code a move or phi takes a register of its own bank or an integer");
    }
  }
}

}  // namespace

bool matchesRow(const Function& function, InstructionId id, const OpcodeRow& row) {
  const auto defs = function.defs(id);
  const auto uses = function.uses(id);
  if (!suitAll(function, defs, row, true) || !suitAll(function, uses, row, false)) return false;
  for (size_t i = 0; i < std::min<size_t>(defs.size(), row.defCount); i++) {
    const uint8_t tied = row.def(i).tiedUse;
    if (tied != OperandRole::untied && tied < uses.size() &&
        conflict(placeOf(function, defs[i]), placeOf(function, uses[tied])))
      return false;
  }
  return function.isa->target->canEncode(function, id, row);
}

void verifyMachineSignature(const Function& function) {
  for (const Operand& named : function.parameters) {
    if (isWide(named.type)) refuseType(function, named.type, function.symbol().location);
  }
}

void verifyMachineInstruction(const Function& function, InstructionId id) {
  const Instruction& instruction = function[id];
  verifyPlaces(function, id);
  if (instruction.opcode == core::Entry) {
    for (const Operand& def : function.defs(id)) {
      if (placeOf(function, def) == noMachineRegister) {
        fail(instruction.location, "each target of 'entry' names the register in which it arrives");
      }
    }
  } else if (core::isAssembly(instruction.opcode)) {
    if (function.assemblyOf(id).isTemplate) return verifyMachineAssembly(function, id);
    for (const Operand& use : function.uses(id)) {
      if (!use.isBlock() && (!isAnyRegister(use) || use.value != 0))
        fail(instruction.location, "the operands of '{}' are registers", function.rowOf(id).name());
    }
  } else if (core::owns(instruction.opcode)) {
    verifyMove(function, id);
  } else if (!function.isa->owns(instruction.opcode) || !matchesRow(function, id, function.rowOf(id))) {
    fail(instruction.location, "'{}' cannot take these operands on {}", function.rowOf(id).name(),
         function.isa->name);
  }
}

}  // namespace usm
