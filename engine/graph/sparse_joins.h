#pragma once

#include <span>
#include <vector>

#include "engine/graph/dominator_tree.h"
#include "engine/support/list_pool.h"

namespace usm {

// The same answers as DominatorJoinGraph's walk, at a cost that does not depend on the length of the live
// range.
class SparseJoins {
 public:
  // False if the frontiers are too large to list.
  bool reset(const ControlFlowGraph& graph, const DominatorTree& dominators);

  void startVariable();
  void addDefinition(BlockId block);
  // Works on the iterated frontier until the variable has taken so many steps. True once that is complete.
  bool advance(size_t stepLimit);
  // Then: adds those of its blocks that one of the uses, each at the start of its block, needs. False if they
  // have more than `edgeLimit` predecessors in all.
  bool collectLive(std::span<const BlockId> uses, size_t edgeLimit, std::vector<BlockId>& live);

 private:
  // Each holds the number of the last variable for which it was true.
  struct Marks {
    uint32_t defines = 0;
    uint32_t joins = 0;
    uint32_t isLive = 0;
  };
  // From this place in the tree's preorder on, the nearest site that dominates is this one, or none.
  struct Stretch {
    uint32_t start;
    BlockId site;
  };

  void mapSites();
  BlockId nearestSite(BlockId block) const;

  const ControlFlowGraph* graph_ = nullptr;
  const DominatorTree* dominators_ = nullptr;
  ListPool<BlockId, BlockId> frontiers_;
  IdVector<BlockId, uint32_t> frontierSizes_;
  uint32_t variable_ = 0;
  IdVector<BlockId, Marks> marks_;
  std::vector<BlockId> sites_;  // the blocks that define or join
  size_t nextSite_ = 0;
  size_t stepCount_ = 0;
  std::vector<Stretch> stretches_;
  std::vector<BlockId> openSites_;
};

}  // namespace usm
