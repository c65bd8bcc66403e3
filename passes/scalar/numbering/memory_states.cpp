// Memory SSA (Novillo, "Memory SSA: A Unified Approach for Sparsely Representing Memory Operations") without
// its phis. Two reads of a place with the same last change see the same bytes if one dominates the other.
// Every search has a budget, so the cost of a read is bounded.
#include "passes/scalar/numbering/memory_states.h"

#include <algorithm>

namespace usm::passes {
namespace {

// These bound the work for one join and for one load, and so keep the pass linear.
constexpr int mostExploredInstructions = 200;
constexpr int mostWritesPassed = 40;

}  // namespace

void MemoryStates::reset(const Function& function, const Aliases& aliases, Workspace& workspace) {
  function_ = &function;
  aliases_ = &aliases;
  graph_ = &workspace.controlFlow(function);
  dominators_ = &workspace.dominators(function);
  states_.clear();
  writes_.clear();
  newest_.assign(function.blockCount());
  exploredFor_.assign(function.blockCount());
}

void MemoryStates::enter(BlockId block) {
  block_ = block;
  const BlockId above = dominators_->immediateDominator(block);
  if (!above) {
    newest_[block] = states_.push({.isExplored = true, .isOpaque = true});
  } else {
    newest_[block] =
        graph_->predecessors(block).size() == 1 ? newest_[above] : states_.push({newest_[above], {}, block});
  }
}

void MemoryStates::noteWrite(InstructionId id) {
  newest_[block_] =
      states_.push({newest_[block_], id, {}, true, false, static_cast<uint32_t>(writes_.size()), 1});
  writes_.push_back(id);
}

void MemoryStates::explore(MemoryStateId id) {
  State& state = states_[id];
  state.isExplored = true;
  state.firstWrite = static_cast<uint32_t>(writes_.size());
  exploredFor_[dominators_->immediateDominator(state.join)] = id;
  int budget = mostExploredInstructions;
  for (work_.assign(1, state.join); !work_.empty() && budget > 0;) {
    const BlockId block = work_.back();
    work_.pop_back();
    for (const BlockId predecessor : graph_->predecessors(block)) {
      if (--budget <= 0) break;
      if (std::exchange(exploredFor_[predecessor], id) == id) continue;
      work_.push_back(predecessor);
      for (InstructionId at = (*function_)[predecessor].first; at && --budget > 0;
           at = (*function_)[at].next) {
        if (aliases_->writesMemory(at)) writes_.push_back(at);
      }
    }
  }
  state.isOpaque = budget <= 0;
  if (state.isOpaque) writes_.resize(state.firstWrite);
  state.writeCount = static_cast<uint32_t>(writes_.size()) - state.firstWrite;
}

MemoryStateId MemoryStates::lastChangeOf(const Place& place) {
  if (aliases_->isConstant(place)) return MemoryStateId(0);
  MemoryStateId id = newest_[block_];
  for (int64_t budget = mostWritesPassed;; id = states_[id].previous) {
    if (!states_[id].isExplored) explore(id);
    const State& state = states_[id];
    budget -= std::max(state.writeCount, 1U);
    const auto changes = [&](InstructionId write) { return aliases_->mayWrite(write, place); };
    if (budget < 0 || state.isOpaque ||
        std::ranges::any_of(std::span(writes_).subspan(state.firstWrite, state.writeCount), changes))
      return id;
  }
}

}  // namespace usm::passes
