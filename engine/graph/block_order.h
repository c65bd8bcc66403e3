#pragma once

#include <span>
#include <vector>

#include "engine/graph/control_flow_graph.h"

namespace usm {

using LoopId = Id<struct LoopTag>;

// A linear order of the reachable blocks, as close to the layout as it can be while every edge that
// closes no cycle points forward; so dominators come first. Its loops are ranges of that order: each
// runs from the target of a backward edge to that edge's source, widened until the ranges nest. Control
// can return to an earlier block only within a loop, even in an irreducible graph.
class BlockOrder {
 public:
  struct Loop {
    uint32_t first;  // ranks, both included
    uint32_t last;
    LoopId parent;
    bool isInnermost = true;
  };

  void compute(const Function& function, const ControlFlowGraph& graph);

  std::span<const BlockId> blocks() const { return blocks_; }
  uint32_t rankOf(BlockId block) const { return nodes_[block].rank; }
  LoopId innermostLoopOf(BlockId block) const { return nodes_[block].loop; }
  const Loop& operator[](LoopId loop) const { return loops_[loop]; }
  size_t loopCount() const { return loops_.size(); }

 private:
  struct Node {
    uint32_t rank = 0;  // at first, in the layout
    uint32_t awaitedEdges = 0;
    LoopId loop;
  };

  void sortBlocks(const Function& function, const ControlFlowGraph& graph);
  void findLoops(const ControlFlowGraph& graph);

  IdVector<BlockId, Node> nodes_;
  std::vector<BlockId> blocks_;
  IdVector<LoopId, Loop> loops_;
  std::vector<uint32_t> ready_;
  std::vector<LoopId> outermost_;
};

}  // namespace usm
