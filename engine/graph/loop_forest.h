#pragma once

#include "engine/graph/dominator_tree.h"
#include "engine/support/union_find.h"

namespace usm {

using NaturalLoopId = Id<struct NaturalLoopTag>;

// The natural loops: one per block that dominates a predecessor of its own. A cycle with two entries is none.
class LoopForest {
 public:
  struct Loop {
    BlockId header;
    NaturalLoopId parent;
    uint32_t depth = 1;
    uint32_t first = 0;  // in order()
    uint32_t size = 0;   // with the loops inside it
    bool isInnermost = true;
  };

  void compute(const ControlFlowGraph& graph, const DominatorTree& dominators);

  // An inner loop has a lower id than those around it.
  size_t loopCount() const { return loops_.size(); }
  const Loop& operator[](NaturalLoopId loop) const { return loops_[loop]; }
  // The innermost one. A block that is newer than the forest is in none.
  NaturalLoopId loopOf(BlockId block) const {
    return block.index < nodes_.size() ? nodes_[block].loop : NaturalLoopId();
  }
  uint32_t depthOf(BlockId block) const { return loopOf(block) ? loops_[loopOf(block)].depth : 0; }
  bool isHeader(BlockId block) const { return loopOf(block) && loops_[loopOf(block)].header == block; }
  bool contains(NaturalLoopId loop, BlockId block) const {
    return loopOf(block) && nodes_[block].position - loops_[loop].first < loops_[loop].size;
  }

  // A reverse postorder in which each loop's blocks are together, the header first.
  std::span<const BlockId> order() const { return order_; }
  uint32_t positionOf(BlockId block) const { return nodes_[block].position; }
  std::span<const BlockId> blocksOf(NaturalLoopId loop) const {
    return order().subspan(loops_[loop].first, loops_[loop].size);
  }

 private:
  struct Node {
    NaturalLoopId loop;
    uint32_t position = 0;
  };

  void collect(const ControlFlowGraph& graph, BlockId header);
  void arrange(const ControlFlowGraph& graph);

  IdVector<BlockId, Node> nodes_;
  IdVector<NaturalLoopId, Loop> loops_;
  UnionFind<NaturalLoopId> nests_;  // each is represented by its outermost loop so far
  IdVector<NaturalLoopId, uint32_t> cursors_;
  std::vector<BlockId> order_;
  std::vector<BlockId> work_;
};

}  // namespace usm
