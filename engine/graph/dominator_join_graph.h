#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "engine/graph/dominator_tree.h"
#include "engine/graph/sparse_joins.h"
#include "engine/support/list_pool.h"

namespace usm {

// The dominator tree together with the join edges: those of the control-flow graph that are not also
// edges of the tree. It answers one variable at a time: start, report, then ask for the joins.
class DominatorJoinGraph {
 public:
  void reset(const ControlFlowGraph& graph, const DominatorTree& dominators);

  bool isJoinEdge(BlockId from, BlockId to) const { return dominators_->immediateDominator(to) != from; }

  void startVariable();
  // All definitions come before any use.
  void addDefinition(BlockId block);
  void addUseAtStart(BlockId block);
  void addUseAtEnd(BlockId block);
  // The blocks of the definitions' iterated dominance frontier at which the variable is live.
  std::span<const BlockId> liveIteratedFrontier() { return *liveIteratedFrontier(SIZE_MAX); }
  // The same, or nothing if that takes more steps than the limit. A step is a visit to a block or an edge.
  std::optional<std::span<const BlockId>> liveIteratedFrontier(size_t stepLimit);
  // Roughly how many the last variable has taken.
  size_t stepCount() const { return stepCount_; }

 private:
  // Each holds the number of the last variable for which it was true, so nothing is ever cleared.
  struct Marks {
    uint32_t defines = 0;
    uint32_t liveIn = 0;
    uint32_t walked = 0;
    uint32_t inFrontier = 0;
  };

  bool soleDefinitionDominatesUses() const;
  bool propagateLiveness(size_t stepLimit);
  bool startSparseSearch();
  bool findJoins(size_t stepLimit);
  void addRoot(BlockId block);
  void walkSubtree(BlockId root);
  void walkFromRoots();

  const ControlFlowGraph* graph_ = nullptr;
  const DominatorTree* dominators_ = nullptr;
  uint32_t variable_ = 0;
  IdVector<BlockId, Marks> marks_;
  std::vector<std::pair<uint32_t, BlockId>> roots_;  // a heap, by level
  std::vector<BlockId> liveBlocks_;
  size_t nextLiveBlock_ = 0;
  ListPool<BlockId, BlockId> liveChildren_;
  std::vector<BlockId> subtreeToVisit_;
  std::vector<BlockId> frontier_;
  size_t walkSteps_ = 0;  // what the walk will take, as far as liveness is known
  size_t stepCount_ = 0;
  int64_t patience_ = 0;  // how many more steps the walks may take before the frontiers are listed
  std::optional<bool> hasFrontiers_;
  SparseJoins sparse_;
};

}  // namespace usm
