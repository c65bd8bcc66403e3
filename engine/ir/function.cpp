#include "engine/ir/function.h"

#include <algorithm>

namespace usm {

void Function::reset(const Module& owner, SymbolId name) {
  module_ = &owner;
  rows_ = owner.rows.data();
  symbol_ = name;
  isa = owner.isa;
  isSsa = isReadAsSsa = isAllocated = hasCallThatReturnsTwice_ = mayHaveInvokes_ = false;
  readsFramePointer = false;
  isRewritten = true;
  mayHaveWideIntegers = owner.mayHaveWideIntegers;
  mayHaveVectors = owner.mayHaveVectors;
  registers.clear();
  parameters.clear();
  entryValues.clear();
  slots.assign(fixedSlotCount);
  builtFrame.reset();
  valueLocations.clear();
  if (!variables.isEmpty() || variables.arePinned) variables.clear();
  instructions_.clear();
  operands_.clear();
  blocks_.clear();
  names_.clear();
  accesses_.clear();
  callSites_.clear();
  assemblies_.clear();
  unwindStates_.clear();
  constants_.clear();
  constantIds_.clear();
  editLayout().clear();
}

Operand Function::addConstant(Type vector, std::string_view bytes) {
  assert(isVector(vector) && bytes.size() == accessedBytesOf(vector) && bytes.size() <= constantLimit);
  ConstantBytes padded{};
  std::ranges::copy(bytes, padded.begin());
  const auto [entry, isNew] = constantIds_.try_emplace(padded, static_cast<uint32_t>(constants_.size()));
  if (isNew) constants_.push_back(padded);
  return {0, entry->second, vector, Operand::noDetail, Operand::Kind::Immediate};
}

InstructionId Function::clone(const Function& from, InstructionId original) {
  const Instruction source = from[original];
  const auto first = static_cast<uint32_t>(operands_.size());
  const size_t count = source.defCount + source.useCount;
  Operand* const place = operands_.extend(count);  // first, because it may move the original's
  // A loop, since there are too few for a call to memmove to pay.
  for (size_t i = 0; i < count; i++) place[i] = from.operands_[source.firstOperand + i];
  const InstructionId copy = instructions_.push({.opcode = source.opcode,
                                                 .flags = source.flags,
                                                 .firstOperand = first,
                                                 .defCount = source.defCount,
                                                 .useCount = source.useCount,
                                                 .location = source.location});
  copyRecord(copy, from, original);
  if (&from == this) valueLocations.noteClone(copy, original);
  return copy;
}

void Function::copyRecordOf(InstructionId id, const Function& from, InstructionId original) {
  const RecordId record = from[original].record;
  if (&from == this) {
    instructions_[id].record = record;
  } else if (record.kind() == RecordId::Access) {
    setRecord(id, from.accessOf(original));
  } else if (record.kind() == RecordId::Call) {
    setRecord(id, from.callSiteOf(original));
  } else if (record.kind() == RecordId::Unwind) {
    setRecord(id, from.unwindStateOf(original));
  } else {
    setRecord(id, from.assemblyOf(original));
  }
}

void Function::splice(BlockId to, BlockId from) {
  Block& source = blocks_[from];
  Block& destination = blocks_[to];
  if (variables.hasNotes()) variables.move({from}, {to, destination.last});
  instructions_[source.first].previous = destination.last;
  (destination.last ? instructions_[destination.last].next : destination.first) = source.first;
  destination.last = source.last;
  source.first = source.last = {};
  analysisStamp_ = 0;
}

BlockId Function::splitAfter(BlockId block, InstructionId id) {
  const BlockId rest =
      blocks_.push({std::exchange(instructions_[id].next, {}), std::exchange(blocks_[block].last, id)});
  instructions_[blocks_[rest].first].previous = {};
  if (variables.hasNotes()) variables.move({block, id}, {rest});
  analysisStamp_ = 0;
  return rest;
}

void Function::reservePhiUses(InstructionId phi, size_t useCount) {
  Instruction& instruction = instructions_[phi];
  const size_t start = operands_.size();
  operands_.resize(start + 1 + useCount);
  std::copy_n(&operands_[instruction.firstOperand], 1 + instruction.useCount, &operands_[start]);
  instruction.firstOperand = static_cast<uint32_t>(start);
  instruction.record.set(RecordId::PhiCapacity, useCount);
}

InstructionId Function::addPhi(BlockId block, Operand result, size_t inputCount) {
  const InstructionId first = blocks_[block].first;
  const InstructionId phi = create(core::Phi, {result}, {}, instructions_[first].location);
  operands_.resize(operands_.size() + 2 * inputCount);
  instructions_[phi].record.set(RecordId::PhiCapacity, 2 * inputCount);
  insertBefore(block, first, phi);
  return phi;
}

void Function::addPhiInput(InstructionId phi, BlockId predecessor, Operand value) {
  Instruction& instruction = instructions_[phi];
  if (instruction.record || instruction.useCount + 2 > instruction.record.index())
    reservePhiUses(phi, 2 * size_t{instruction.useCount} + 2);
  Operand* pair = &operands_[instruction.firstOperand + 1 + instruction.useCount];
  pair[0] = Operand::of(predecessor);
  pair[1] = value;
  instruction.useCount += 2;
}

InstructionId Function::firstAfterPhis(BlockId block) const {
  InstructionId id = blocks_[block].first;
  while (isPhi(id)) id = instructions_[id].next;
  return id;
}

bool Function::mayReturnTwice() const {
  if (hasCallThatReturnsTwice_) return true;
  if (!module_->namesSetjmpFamily()) return false;
  return std::any_of(operands_.begin(), operands_.end(), [&](const Operand& operand) {
    return operand.isSymbol() && module_->symbols[operand.symbol()].returnsTwice;
  });
}

}  // namespace usm
