#include "engine/ir/function.h"

#include <algorithm>

namespace usm {

void Function::reset(const Module& owner, SymbolId name) {
  module_ = &owner;
  rows_ = owner.rows.data();
  symbol_ = name;
  isa = owner.isa;
  isSsa = isReadAsSsa = isAllocated = hasMarkedCall = false;
  isRewritten = true;
  registers.clear();
  parameters.clear();
  entryValues.clear();
  slots.assign(fixedSlotCount);
  instructions_.clear();
  operands_.clear();
  blocks_.clear();
  names_.clear();
  editLayout().clear();
}

void Function::splice(BlockId to, BlockId from) {
  Block& source = blocks_[from];
  Block& destination = blocks_[to];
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
  analysisStamp_ = 0;
  return rest;
}

void Function::reservePhiUses(InstructionId phi, size_t useCount) {
  Instruction& instruction = instructions_[phi];
  const size_t start = operands_.size();
  operands_.resize(start + 1 + useCount);
  std::copy_n(&operands_[instruction.firstOperand], 1 + instruction.useCount, &operands_[start]);
  instruction.firstOperand = static_cast<uint32_t>(start);
  instruction.extra = static_cast<uint32_t>(useCount);
}

InstructionId Function::addPhi(BlockId block, Operand result, size_t inputCount) {
  const InstructionId first = blocks_[block].first;
  const InstructionId phi = create(core::Phi, {result}, {}, instructions_[first].location);
  operands_.resize(operands_.size() + 2 * inputCount);
  instructions_[phi].extra = static_cast<uint32_t>(2 * inputCount);
  insertBefore(block, first, phi);
  return phi;
}

void Function::addPhiInput(InstructionId phi, BlockId predecessor, Operand value) {
  Instruction& instruction = instructions_[phi];
  if (instruction.useCount + 2 > instruction.extra) reservePhiUses(phi, 2 * size_t{instruction.useCount} + 2);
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
  if (hasMarkedCall) return true;
  if (!module_->namesSetjmpFamily()) return false;
  return std::any_of(operands_.begin(), operands_.end(), [&](const Operand& operand) {
    return operand.isSymbol() && module_->symbols[operand.symbol()].returnsTwice;
  });
}

}  // namespace usm
