#include "engine/dataflow/worklist.h"

#include <algorithm>

namespace usm::dataflow {

void Worklist::reset(const Function& function, const PassContext& context, bool isBackward) {
  function_ = &function;
  passName_ = context.passName;
  isBackward_ = isBackward;
  const auto order = context.workspace.controlFlow(function).reversePostorder();
  order_.assign(order.begin(), order.end());
  if (isBackward) std::ranges::reverse(order_);
  blocks_.assign(function.blockCount());
  for (uint32_t rank = 0; rank < order_.size(); rank++) blocks_[order_[rank]].rank = rank;
  registers_.clear();
  listedCount_ = 0;
  waiting_.clear();
  current_ = 0;
  block_ = {};
}

void Worklist::add(BlockId block) {
  if (std::exchange(blocks_[block].isWaiting, true)) return;
  const uint32_t rank = blocks_[block].rank;
  const bool isAhead = !block_ || rank > blocks_[block_].rank;
  waiting_.push_back(((current_ >> 32) + (isAhead ? 0 : 1)) << 32 | rank);
  std::ranges::push_heap(waiting_, std::greater());
}

BlockId Worklist::next() {
  if (waiting_.empty()) return {};
  std::ranges::pop_heap(waiting_, std::greater());
  current_ = waiting_.back();
  waiting_.pop_back();
  block_ = order_[static_cast<uint32_t>(current_)];
  blocks_[block_].isWaiting = false;
  blocks_[block_].visitCount++;
  return block_;
}

void Worklist::refuse(BlockId block) const {
  const std::string_view name = function_->nameOf((*function_)[block].name);
  fail((*function_)[(*function_)[block].first].location,
       "the pass '{}' is not monotone: its facts never settle at the block '{}' of '{}'", passName_,
       name.empty() ? fmt::format("number {}", block.index) : std::string(name), function_->symbol().name);
}

void Worklist::noteRise(BlockId block, uint32_t height) {
  if (++blocks_[block].riseCount > height) refuse(block);
  add(block);
}

Worklist::RegisterState& Worklist::stateOf(RegisterId reg) {
  if (reg.index >= registers_.size()) registers_.resize(function_->registers.size());
  return registers_[reg];
}

void Worklist::noteReader(RegisterId reg) {
  std::vector<BlockId>& readers = stateOf(reg).laterReaders;
  if (readers.empty() || readers.back() != block_) readers.push_back(block_);
}

void Worklist::noteRise(RegisterId reg, uint32_t height) {
  RegisterState& state = stateOf(reg);
  if (++state.riseCount > height) refuse(block_);
  if (listedCount_ == 0) {
    readers_.compute(*function_);
    listedCount_ = function_->registers.size();
  }
  for (const BlockId block : std::exchange(state.laterReaders, {})) add(block);
  if (reg.index >= listedCount_) return;
  for (const UseLists::Reader reader : readers_[reg]) {
    // In SSA form, the rest of this visit comes to the other readers in this block.
    const bool isAhead =
        reader.block == block_ && !isBackward_ && function_->isSsa && !function_->isPhi(reader.instruction);
    if (isReached(reader.block) && !isAhead) add(reader.block);
  }
}

}  // namespace usm::dataflow
