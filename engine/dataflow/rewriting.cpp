#include "engine/dataflow/rewriting.h"

#include <algorithm>

namespace usm::dataflow {

void Rewriter::reset(Function& function) {
  function_ = &function;
  if (!names_.empty()) names_ = {};
}

Node Rewriter::start(InstructionId id) {
  origin_ = id;
  ordinals_ = {};
  hasProposal_ = false;
  proposed_.clear();
  kept_.clear();
  storageUsed_ = 0;
  const Function& function = *function_;
  return {function[id].opcode, function[id].flags, function.defs(id), function.uses(id), id};
}

std::span<const Operand> Rewriter::store(OperandList operands) {
  if (storageUsed_ == storage_.size()) storage_.emplace_back();
  storage_[storageUsed_].assign(operands.begin(), operands.end());
  return storage_[storageUsed_++];
}

void Rewriter::add(Opcode opcode, OperandList defs, OperandList uses, uint16_t flags) {
  proposed_.push_back({opcode, flags, store(defs), store(uses), origin_});
}

Operand Rewriter::fresh(Type type) {
  const uint64_t place = uint64_t{origin_.index} << 32 | client_ << (typeCodeBits + 8) |
                         unsigned{ordinals_.at(client_)++} << typeCodeBits;
  RegisterId& name = names_[place | codeOf(type)];
  if (!name) name = function_->addRegister(type);
  return Operand::of(name, type);
}

void Rewriter::commit(BlockId block, bool isBackward) {
  const Instruction original = (*function_)[origin_];
  if (isBackward) std::ranges::reverse(kept_);
  for (const Node& node : kept_) {
    const InstructionId id =
        Inserter{function_, block, origin_, original.location}.add(node.opcode, node.defs, node.uses);
    (*function_)[id].flags = node.flags;
    if (node.opcode == original.opcode) function_->copyRecord(id, *function_, origin_);
  }
  function_->remove(block, origin_);
}

}  // namespace usm::dataflow
