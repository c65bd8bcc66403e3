#include "schemes/stack_slot_scheme.h"

#include <algorithm>

#include "engine/ssa/reaching_definitions_set.h"
#include "engine/ssa/variable_accesses.h"

namespace usm {

void StackSlotScheme::noteUses(InstructionId id) {
  const Instruction& instruction = (*function_)[id];
  auto uses = function_->uses(id);
  const bool isLoad = instruction.opcode == opcodes_.load;
  if ((isLoad || instruction.opcode == opcodes_.store) && uses[0].isRegister() &&
      (instruction.flags & Instruction::Volatile) == 0) {
    Address& address = addresses_[uses[0].reg()];
    const Type type = isLoad ? function_->defs(id)[0].type : uses[1].type;
    address.escapes |= address.content != Type::None && address.content != type;
    address.content = type;
    uses = uses.subspan(1);
  }
  for (const Operand& use : uses) {
    if (use.isRegister()) addresses_[use.reg()].escapes = true;
  }
}

bool StackSlotScheme::findPromotableSlots(Function& function, Opcodes opcodes) {
  function_ = &function;
  opcodes_ = opcodes;
  addresses_.assign(function.registers.size());
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      if (function[id].opcode == opcodes.slot) {
        addresses_[function.defs(id)[0].reg()].slotSize =
            static_cast<uint8_t>(std::min<int64_t>(function.uses(id)[0].value, UINT8_MAX));
      } else {
        noteUses(id);
      }
    }
  }
  bool found = false;
  for (Address& address : addresses_) {
    if (address.slotSize == 0) continue;
    if (address.escapes || (address.content != Type::None && bytesOf(address.content) > address.slotSize)) {
      address.slotSize = 0;
    }
    found |= address.slotSize != 0;
  }
  return found;
}

void StackSlotScheme::listAccesses(BlockId block, VariableAccesses& accesses) {
  for (const InstructionId id : function_->instructionsOf(block)) {
    const Opcode opcode = (*function_)[id].opcode;
    if (opcode != opcodes_.load && opcode != opcodes_.store) continue;
    const Operand& address = function_->uses(id)[0];
    if (!isPromoted(address)) continue;
    opcode == opcodes_.load ? accesses.read(address.reg()) : accesses.write(address.reg());
  }
}

InstructionId StackSlotScheme::newPhiInstruction(BlockId block, RegisterId base, size_t predecessorCount) {
  return function_->addPhi(block, Operand::of(base, addresses_[base].content), predecessorCount);
}

RegisterId StackSlotScheme::newRenamedRegister(RegisterId base) {
  return function_->registers.push(
      {.name = function_->registers[base].name, .type = addresses_[base].content, .isVersion = true});
}

void StackSlotScheme::renameBasicBlock(BlockId block, ReachingDefinitionsSet& definitions) {
  for (const InstructionId id : function_->instructionsOf(block)) {
    Instruction& instruction = (*function_)[id];
    const auto operands = function_->operands(id);
    if (instruction.opcode == opcodes_.load && isPromoted(operands[1])) {
      instruction.opcode = core::Copy;
      operands[1].type = operands[0].type;
      definitions.renameUse(operands[1], operands[0].type);
    } else if (instruction.opcode == opcodes_.store && isPromoted(operands[0])) {
      // The address's place becomes the target's.
      instruction.opcode = core::Copy;
      instruction.defCount = instruction.useCount = 1;
      operands[0] = Operand::of(definitions.renameDefinitionRegister(operands[0].reg()), operands[1].type);
    } else if (instruction.opcode == core::Phi && isPromoted(operands[0])) {
      operands[0].id = definitions.renameDefinitionRegister(operands[0].reg()).index;
    } else if (instruction.opcode == opcodes_.slot && isPromoted(operands[0])) {
      function_->remove(block, id);
    }
  }
}

void StackSlotScheme::addForwardingRegister(InstructionId phi, BlockId predecessor, RegisterId value) {
  function_->addPhiInput(phi, predecessor, function_->operandFor(value));
}

}  // namespace usm
