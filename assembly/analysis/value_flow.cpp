// A forward analysis over blocks in reverse postorder. A state only loses knowledge where paths meet, and
// each register can lose little, so a block is visited a bounded number of times.
#include "assembly/analysis/value_flow.h"

#include <algorithm>

#include "assembly/analysis/code_map.h"

namespace usm::assembly {

bool ValueFlow::leaves(const CodeBlock& block, const MachineState& state) const {
  const MachineRegister stack = listing_.registers->stackPointer;
  return block.exit == CodeBlock::Exit::TailCall ||
         (block.exit == CodeBlock::Exit::MaybeTailCall && state.registers[stack].is(Value::entryOf(stack)));
}

bool ValueFlow::finish(BlockId block, MachineState& state) {
  const auto instructions = routine_->instructionsOf(block);
  if (instructions.empty() || !isCall(listing_.statements[instructions.back()].control.flow)) return true;
  const RoutineId callee = routine_->blocks[block].callee;
  return machine_.call(instructions.back(), callee ? &summaries_[callee] : nullptr, state);
}

void ValueFlow::flowTo(BlockId block, const MachineState& state) {
  if (std::exchange(isReached_[block], 1) == 0 || predecessorCounts_[block] == 1) {
    states_[block] = state;
  } else if (!states_[block].merge(state, listing_.registers->stackPointer, routine_->blocks[block].start)) {
    return;
  }
  if (std::exchange(isQueued_[block], 1) != 0) return;
  queue_.push_back(block);
  std::ranges::push_heap(queue_, std::greater());
}

void ValueFlow::visit(BlockId block, Edges edges) {
  const auto successors = routine_->successorsOf(block);
  if (successors.empty()) return;
  const auto instructions = routine_->instructionsOf(block);
  state_ = states_[block];
  for (const StatementId id : instructions) machine_.execute(id, state_);
  const Control control = instructions.empty() ? Control() : listing_.statements[instructions.back()].control;
  const bool returns = finish(block, state_);
  const bool staysInside = control.flow == Flow::IndirectJump && !leaves(routine_->blocks[block], state_);
  for (const CodeBlock::Edge edge : successors) {
    if (!returns && !edge.isTaken) continue;
    if (edge.isDoubtful && trustsDoubts_[block] == 0 && !staysInside) {
      if (edges == Edges::Sure) {
        doubted_.push_back(block);
        continue;
      }
      // Whatever it might define there is not undefined on every path.
      refined_ = states_[edge.to];
      for (size_t i = 0; i < refined_.registers.size(); i++) {
        refined_.registers[i].undefined.must &= state_.registers[i].undefined.may;
      }
      flowTo(edge.to, refined_);
    } else if (control.flow == Flow::Branch && control.condition != Control::Condition::Other &&
               edge.isTaken == (control.condition == Control::Condition::Equal)) {
      refined_ = state_;
      for (const StatementId id : instructions.last(std::min<size_t>(instructions.size(), 2))) {
        machine_.assumeEqual(id, refined_);
      }
      flowTo(edge.to, refined_);
    } else {
      flowTo(edge.to, state_);
    }
  }
}

void ValueFlow::iterateToFixedPoint() {
  while (!queue_.empty()) {
    std::ranges::pop_heap(queue_, std::greater());
    const BlockId block = queue_.back();
    queue_.pop_back();
    isQueued_[block] = 0;
    visit(block, Edges::Sure);
  }
}

void ValueFlow::solve(const Routine& routine) {
  routine_ = &routine;
  const size_t count = routine.blocks.size();
  if (states_.size() < count) states_.resize(count);
  predecessorCounts_.assign(count);
  for (auto* marks : {&isReached_, &isQueued_, &trustsDoubts_}) marks->assign(count);
  predecessorCounts_[BlockId(0)] = 1;
  for (const CodeBlock::Edge edge : routine.edges) predecessorCounts_[edge.to]++;
  doubted_.clear();
  flowTo(BlockId(0), machine_.start(routine));
  iterateToFixedPoint();

  // A doubtful edge is followed if there is no other way to where it leads.
  for (size_t i = 0; i < doubted_.size(); i++) {
    const BlockId block = doubted_[i];
    const auto isOnlyWay = [&](CodeBlock::Edge edge) { return edge.isDoubtful && !isReached(edge.to); };
    if (std::ranges::none_of(routine.successorsOf(block), isOnlyWay)) continue;
    trustsDoubts_[block] = 1;
    visit(block, Edges::Sure);
    iterateToFixedPoint();
  }
  std::vector<BlockId> doubted = std::move(doubted_);
  std::ranges::sort(doubted);
  doubted.erase(std::unique(doubted.begin(), doubted.end()), doubted.end());
  for (const BlockId block : doubted) visit(block, Edges::Doubtful);
  iterateToFixedPoint();
}

}  // namespace usm::assembly
