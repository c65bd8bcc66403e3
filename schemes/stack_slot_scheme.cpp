#include "schemes/stack_slot_scheme.h"

#include <algorithm>

#include "engine/ssa/reaching_definitions_set.h"
#include "engine/ssa/variable_accesses.h"

namespace usm {

inline void StackSlotScheme::survey(InstructionId id) {
  const Instruction& instruction = (*function_)[id];
  auto uses = function_->uses(id);
  const bool isLoad = instruction.opcode == opcodes_.load;
  if ((isLoad || instruction.opcode == opcodes_.store) && uses[0].isRegister() &&
      !function_->isVolatile(id)) {
    Address& address = addresses_[uses[0].reg()];
    const Type type = function_->operands(id)[isLoad ? 0 : 1].type;
    address.escapes |= address.content != Type::None && address.content != type;
    address.content = type;
    accesses_.push_back({id, uses[0].reg(), instruction.opcode});
    uses = uses.subspan(1);
  } else if (instruction.opcode == opcodes_.slot) {
    const RegisterId address = function_->defs(id)[0].reg();
    addresses_[address].slotSize = static_cast<uint16_t>(std::min<int64_t>(uses[0].value, UINT16_MAX));
    slots_.push_back(address);
    return accesses_.push_back({id, address, instruction.opcode});
  } else if ((instruction.opcode == opcodes_.lifetimeStart || instruction.opcode == opcodes_.lifetimeEnd) &&
             uses[0].isRegister()) {
    return accesses_.push_back({id, uses[0].reg(), instruction.opcode});
  }
  for (const Operand& use : uses) {
    if (use.isRegister()) addresses_[use.reg()].escapes = true;
  }
}

void StackSlotScheme::keepAccessesOfPromotedSlots() {
  uint32_t kept = 0;
  for (const BlockId block : function_->layout()) {
    const uint32_t first = kept;
    for (const Access access : accessesIn(block)) {
      accesses_[kept] = access;
      kept += addresses_[access.address].slotSize != 0 ? 1 : 0;
    }
    ranges_[block] = {first, kept};
  }
}

bool StackSlotScheme::findPromotableSlots(Function& function, Opcodes opcodes) {
  function_ = &function;
  opcodes_ = opcodes;
  addresses_.assign(function.registers.size());
  ranges_.resize(function.blockCount());
  accesses_.clear();
  slots_.clear();
  for (const BlockId block : function.layout()) {
    const auto first = static_cast<uint32_t>(accesses_.size());
    for (InstructionId id = function[block].first; id; id = function[id].next) survey(id);
    ranges_[block] = {first, static_cast<uint32_t>(accesses_.size())};
  }
  bool found = false;
  for (const RegisterId slot : slots_) {
    Address& address = addresses_[slot];
    if (address.escapes ||
        (address.content != Type::None && accessedBytesOf(address.content) > address.slotSize)) {
      address.slotSize = 0;
    }
    found |= address.slotSize != 0;
  }
  if (found) keepAccessesOfPromotedSlots();
  return found;
}

void StackSlotScheme::keepInMemory(std::span<const RegisterId> slots) {
  for (const RegisterId slot : slots) addresses_[slot].slotSize = 0;
  keepAccessesOfPromotedSlots();
}

void StackSlotScheme::listAccesses(BlockId block, VariableAccesses& accesses) {
  for (const Access& access : accessesIn(block)) {
    if (access.opcode == opcodes_.load) accesses.read(access.address);
    if (access.opcode == opcodes_.store) accesses.write(access.address);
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
  for (InstructionId phi = (*function_)[block].first; function_->isPhi(phi); phi = (*function_)[phi].next) {
    if (Operand& result = function_->defs(phi)[0]; isPromoted(result))
      result.id = definitions.renameDefinitionRegister(result.reg()).index;
  }
  for (const auto [id, address, opcode] : accessesIn(block)) {
    Instruction& instruction = (*function_)[id];
    const auto operands = function_->operands(id);
    if (opcode == opcodes_.load) {
      instruction.opcode = core::Copy;
      operands[1].type = operands[0].type;
      definitions.renameUse(operands[1], operands[0].type);
    } else if (opcode == opcodes_.store) {
      // The address's place becomes the target's.
      instruction.opcode = core::Copy;
      instruction.defCount = instruction.useCount = 1;
      operands[0] = Operand::of(definitions.renameDefinitionRegister(address), operands[1].type);
    } else {
      function_->remove(block, id);
    }
  }
}

void StackSlotScheme::addForwardingRegister(InstructionId phi, BlockId predecessor, RegisterId value) {
  function_->addPhiInput(phi, predecessor, function_->operandFor(value));
}

}  // namespace usm
