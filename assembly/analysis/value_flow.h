#pragma once

#include "assembly/analysis/abstract_machine.h"

namespace usm::assembly {

using Summaries = IdVector<RoutineId, Summary>;

// The state at the top of each block of a routine, over all paths.
class ValueFlow {
 public:
  ValueFlow(const Listing& listing, AbstractMachine& machine, const Summaries& summaries)
      : listing_(listing), machine_(machine), summaries_(summaries) {}

  void solve(const Routine& routine);

  bool isReached(BlockId block) const { return isReached_[block] != 0; }
  const MachineState& stateAt(BlockId block) const { return states_[block]; }
  // Makes the call with which the block may end. False if that never returns.
  bool finish(BlockId block, MachineState& state);
  // Whether an indirect jump, which is no return, leaves the routine from this state.
  bool leaves(const CodeBlock& block, const MachineState& state) const;

  // The shortest chain of blocks between two, through those that `suits` accepts if there is such a one.
  template <class Predicate>
  std::vector<BlockId> findPath(BlockId from, BlockId to, Predicate suits) const;

 private:
  enum class Edges { Sure, Doubtful };

  void visit(BlockId block, Edges edges);
  void flowTo(BlockId block, const MachineState& state);
  void iterateToFixedPoint();

  const Listing& listing_;
  AbstractMachine& machine_;
  const Summaries& summaries_;
  const Routine* routine_ = nullptr;
  IdVector<BlockId, MachineState> states_;
  IdVector<BlockId, uint32_t> predecessorCounts_;
  IdVector<BlockId, uint8_t> isReached_;
  IdVector<BlockId, uint8_t> isQueued_;
  IdVector<BlockId, uint8_t> trustsDoubts_;  // nothing else leads to its successors
  std::vector<BlockId> queue_;
  std::vector<BlockId> doubted_;
  MachineState state_;
  MachineState refined_;
};

template <class Predicate>
std::vector<BlockId> ValueFlow::findPath(BlockId from, BlockId to, Predicate suits) const {
  IdVector<BlockId, BlockId> previous;
  for (const bool isChoosy : {true, false}) {
    previous.assign(routine_->blocks.size());
    previous[from] = from;
    std::vector<BlockId> frontier{from};
    for (size_t i = 0; i < frontier.size() && !previous[to]; i++) {
      for (const CodeBlock::Edge edge : routine_->successorsOf(frontier[i])) {
        if (previous[edge.to] || !isReached(edge.to)) continue;
        if (isChoosy && (!suits(states_[edge.to]) || (edge.isDoubtful && trustsDoubts_[frontier[i]] == 0)))
          continue;
        previous[edge.to] = frontier[i];
        frontier.push_back(edge.to);
      }
    }
    if (previous[to]) break;
  }
  std::vector<BlockId> path{to};
  while (path.back() != from && previous[path.back()]) path.push_back(previous[path.back()]);
  return {path.rbegin(), path.rend()};
}

}  // namespace usm::assembly
