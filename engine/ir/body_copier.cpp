#include "engine/ir/body_copier.h"

#include "engine/debug/note_edits.h"

namespace usm {

Operand BodyCopier::copyOf(Operand operand) {
  if (!operand.isRegister()) {
    if (operand.isBlock()) operand.id = blocks_[operand.block()].index;
    if (!operand.isImmediate() || !isVector(operand.type)) return operand;
    return to_->addConstant(operand.type, from_->bytesOfConstant(operand));
  }
  RegisterId& copy = registers_[operand.reg()];
  if (!copy) {
    Register reg = from_->registers[operand.reg()];
    reg.name = copyOf(reg.name);
    copy = to_->registers.push(reg);
  }
  operand.id = copy.index;
  return operand;
}

[[gnu::flatten]] void BodyCopier::copyBlocks(const Function& from, Function& to) {
  from_ = &from;
  to_ = &to;
  to.mayHaveWideIntegers |= from.mayHaveWideIntegers;
  to.mayHaveVectors |= from.mayHaveVectors;
  registers_.assign(from.registers.size());
  blocks_.assign(from.blockCount());
  for (const Operand& parameter : from.parameters) copyOf(parameter);
  for (const BlockId block : from.layout()) blocks_[block] = to.addBlock(copyOf(from[block].name));
  for (const BlockId block : from.layout()) {
    for (InstructionId id = from[block].first; id; id = from[id].next) {
      const InstructionId copy = to.clone(from, id);
      to.insertBefore(blocks_[block], {}, copy);
      for (Operand& operand : to.operands(copy)) {
        const RegisterId known = operand.isRegister() ? registers_[operand.reg()] : RegisterId();
        known ? void(operand.id = known.index) : void(operand = copyOf(operand));
      }
    }
  }
  if (!from.variables.isEmpty()) copyVariables();
}

// A note makes no register, so that registers have the same numbers without it.
[[gnu::noinline]] void BodyCopier::copyVariables() {
  const auto adapt = [&](VariableNote& note) {
    if (!note.value.isRegister()) return;
    const RegisterId copy = registers_[note.value.reg()];
    copy ? void(note.value.id = copy.index) : void(note = note.unknown());
  };
  for (const BlockId block : from_->layout()) copyNotes(*from_, block, *to_, blocks_[block], adapt);
  for (const VariableNote& home : from_->variables.homes) adapt(to_->variables.homes.emplace_back(home));
}

Function BodyCopier::compacted(const Function& from) {
  size_t instructions = 0;
  size_t defs = 0;
  size_t uses = 0;
  for (const BlockId block : from.layout()) {
    for (InstructionId id = from[block].first; id; id = from[id].next) {
      instructions++;
      defs += from[id].defCount;
      uses += from[id].useCount;
    }
  }
  Function copy;
  copy.reserve(from.layout().size(), instructions, defs + uses);
  copy.registers.reserve(from.parameters.size() + defs);
  compact(from, copy);
  return copy;
}

void BodyCopier::compact(const Function& from, Function& to) {
  to.reset(from.module(), from.symbolId());
  copyBlocks(from, to);
  for (const BlockId block : from.layout()) to.editLayout().push_back(blocks_[block]);
  for (const Operand& parameter : from.parameters) to.parameters.push_back(copyOf(parameter));
  for (const RegisterId value : from.entryValues)
    to.entryValues.push_back(copyOf(from.operandFor(value)).reg());
  to.isa = from.isa;
  to.slots = from.slots;
  to.variables.arePinned = from.variables.arePinned;
  to.readsFramePointer = from.readsFramePointer;
  to.isSsa = from.isSsa;
  to.isRewritten = from.isRewritten;
  to.mayHaveWideIntegers = from.mayHaveWideIntegers;
  to.mayHaveVectors = from.mayHaveVectors;
  to.isAllocated = from.isAllocated;
}

}  // namespace usm
