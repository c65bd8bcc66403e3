#pragma once

#include <span>
#include <vector>

#include "engine/graph/control_flow_graph.h"

namespace usm {

// Every query is about reachable blocks.
class DominatorTree {
 public:
  void compute(const ControlFlowGraph& graph);

  BlockId immediateDominator(BlockId block) const { return nodes_[block].parent; }  // invalid for the entry
  uint32_t level(BlockId block) const { return nodes_[block].level; }
  bool dominates(BlockId above, BlockId below) const {
    return nodes_[below].position - nodes_[above].position < nodes_[above].subtreeSize;
  }

  // The subtree of a block is the run of subtreeSize blocks that starts at its position in preorder.
  std::span<const BlockId> preorder() const { return preorder_; }
  uint32_t position(BlockId block) const { return nodes_[block].position; }
  uint32_t subtreeSize(BlockId block) const { return nodes_[block].subtreeSize; }

 private:
  struct Node {
    BlockId parent;
    uint32_t level = 0;
    uint32_t position = 0;
    uint32_t subtreeSize = 1;
    uint32_t nextChildPosition = 1;
  };
  // Indexed by, and holding, depth-first preorder numbers.
  struct Vertex {
    uint32_t ancestor;  // in the forest of the path compression
    uint32_t lowest;    // the least semidominator on the path to `ancestor`
    uint32_t semidominator;
    uint32_t dominator;
    uint32_t skip;  // a higher dominator
    uint32_t level;
  };

  void findSemidominators(const ControlFlowGraph& graph);
  uint32_t lowestAbove(uint32_t vertex, uint32_t lastUnlinked);
  void findDominators();
  void numberTree(const ControlFlowGraph& graph);

  IdVector<BlockId, Node> nodes_;
  std::vector<BlockId> preorder_;
  std::vector<Vertex> vertices_;
  std::vector<uint32_t> path_;
};

}  // namespace usm
