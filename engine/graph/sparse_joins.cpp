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
  constexpr size_t entriesPerBlock = 16;
  graph_ = &graph;
  dominators_ = &dominators;
  variable_ = 0;
  marks_.assign(graph.blockCount());
  frontiers_.reset(graph.blockCount());
  size_t room = entriesPerBlock * graph.blockCount();
  for (const BlockId join : graph.reversePostorder()) {
    for (BlockId block : graph.predecessors(join)) {
      for (; block != dominators.immediateDominator(join); block = dominators.immediateDominator(block)) {
        if (!frontiers_[block].empty() && *frontiers_[block] == join) break;
        if (room-- == 0) return false;
        frontiers_.add(block, join);
      }
    }
  }
  return true;
}

void SparseJoins::startVariable() {
  variable_++;
  sites_.clear();
  nextSite_ = 0;
}

void SparseJoins::addDefinition(BlockId block) {
  marks_[block].defines = variable_;
  sites_.push_back(block);
}

bool SparseJoins::advance(size_t stepCount) {
  for (size_t step = 0; step < stepCount && nextSite_ < sites_.size(); step++) {
    for (const BlockId join : frontiers_[sites_[nextSite_++]]) {
      step++;
      if (std::exchange(marks_[join].joins, variable_) != variable_ && marks_[join].defines != variable_)
        sites_.push_back(join);
    }
  }
  return nextSite_ == sites_.size();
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

void SparseJoins::collectLive(std::span<const BlockId> uses, std::vector<BlockId>& live) {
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
    for (const BlockId predecessor : graph_->predecessors(live[next++])) useAtEnd(predecessor);
  }
}

}  // namespace usm
