// The frontiers are listed once, after Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm", and
// iterated after Cytron et al. That gives a phi wherever definitions meet, live or not.
//
// Invariant: the value at any point comes from the nearest site that dominates it. So a use makes at most one
// phi live, which a binary search finds, and a live phi is a use at the end of each predecessor.
#include "engine/graph/sparse_joins.h"

#include <algorithm>
#include <utility>

namespace usm {

bool SparseJoins::reset(const ControlFlowGraph& graph, const DominatorTree& dominators) {
  constexpr size_t entriesPerBlock = 16;  // keeps memory linear; frontiers can be quadratic
  graph_ = &graph;
  dominators_ = &dominators;
  variable_ = 0;
  marks_.assign(graph.blockCount());
  frontiers_.reset(graph.blockCount());
  frontierSizes_.assign(graph.blockCount());
  size_t room = entriesPerBlock * graph.blockCount();
  for (const BlockId join : graph.reversePostorder()) {
    for (BlockId block : graph.predecessors(join)) {
      for (; block != dominators.immediateDominator(join); block = dominators.immediateDominator(block)) {
        if (!frontiers_[block].empty() && *frontiers_[block] == join) break;
        if (room-- == 0) return false;
        frontiers_.add(block, join);
        frontierSizes_[block]++;
      }
    }
  }
  return true;
}

void SparseJoins::startVariable() {
  variable_++;
  sites_.clear();
  nextSite_ = stepCount_ = 0;
}

void SparseJoins::addDefinition(BlockId block) {
  marks_[block].defines = variable_;
  sites_.push_back(block);
}

bool SparseJoins::advance(size_t stepLimit) {
  while (nextSite_ < sites_.size()) {
    const size_t steps = 1 + size_t{frontierSizes_[sites_[nextSite_]]};
    if (stepCount_ + steps > stepLimit) return false;
    stepCount_ += steps;
    for (const BlockId join : frontiers_[sites_[nextSite_++]]) {
      if (std::exchange(marks_[join].joins, variable_) != variable_ && marks_[join].defines != variable_)
        sites_.push_back(join);
    }
  }
  return true;
}

void SparseJoins::mapSites() {
  std::ranges::sort(sites_, {}, [&](BlockId site) { return dominators_->position(site); });
  stretches_.assign(1, {0, BlockId()});
  const auto closeUpTo = [&](uint32_t position) {
    while (!openSites_.empty()) {
      const uint32_t end =
          dominators_->position(openSites_.back()) + dominators_->subtreeSize(openSites_.back());
      if (end > position) return;
      openSites_.pop_back();
      stretches_.push_back({end, openSites_.empty() ? BlockId() : openSites_.back()});
    }
  };
  for (const BlockId site : sites_) {
    closeUpTo(dominators_->position(site));
    openSites_.push_back(site);
    stretches_.push_back({dominators_->position(site), site});
  }
  closeUpTo(UINT32_MAX);
}

BlockId SparseJoins::nearestSite(BlockId block) const {
  return std::prev(std::ranges::upper_bound(stretches_, dominators_->position(block), {}, &Stretch::start))
      ->site;
}

bool SparseJoins::collectLive(std::span<const BlockId> uses, size_t edgeLimit, std::vector<BlockId>& live) {
  mapSites();
  const auto usePhi = [&](BlockId join) {
    if (std::exchange(marks_[join].isLive, variable_) != variable_) live.push_back(join);
  };
  const auto useAtEnd = [&](BlockId block) {
    const BlockId site = block ? nearestSite(block) : BlockId();
    if (site && marks_[site].defines != variable_) usePhi(site);
  };
  for (const BlockId block : uses)
    marks_[block].joins == variable_ ? usePhi(block) : useAtEnd(dominators_->immediateDominator(block));
  for (size_t next = 0; next < live.size();) {
    const auto predecessors = graph_->predecessors(live[next++]);
    if (predecessors.size() > edgeLimit) return false;
    edgeLimit -= predecessors.size();
    for (const BlockId predecessor : predecessors) useAtEnd(predecessor);
  }
  return true;
}

}  // namespace usm
