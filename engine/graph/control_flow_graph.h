#pragma once

#include <span>

#include "engine/ir/function.h"

namespace usm {

// The edges among the blocks that the entry reaches. Several branches from one block to another are
// one edge, as they are one input of a phi.
class ControlFlowGraph {
 public:
  void compute(const Function& function);

  std::span<const BlockId> successors(BlockId block) const {
    return {successors_.begin() + nodes_[block].firstSuccessor, nodes_[block].successorCount};
  }
  std::span<const BlockId> predecessors(BlockId block) const {
    return {predecessors_.begin() + nodes_[block].firstPredecessor, nodes_[block].predecessorCount};
  }
  bool isReachable(BlockId block) const { return nodes_[block].preorder != unvisited; }
  size_t blockCount() const { return nodes_.size(); }  // the function's, reachable or not

  // All of one depth-first search.
  std::span<const BlockId> preorder() const { return preorder_; }
  std::span<const BlockId> reversePostorder() const { return reversePostorder_; }
  uint32_t preorderNumber(BlockId block) const { return nodes_[block].preorder; }
  BlockId searchParent(BlockId block) const { return nodes_[block].parent; }
  // Every cycle has such an edge, in an irreducible graph too.
  bool isRetreating(BlockId from, BlockId to) const { return nodes_[to].postorder >= nodes_[from].postorder; }

 private:
  static constexpr uint32_t unvisited = UINT32_MAX;
  struct Node {
    uint32_t firstSuccessor = 0;
    uint32_t successorCount = 0;
    uint32_t firstPredecessor = 0;
    uint32_t predecessorCount = 0;
    uint32_t preorder = unvisited;
    uint32_t postorder = 0;  // during the search: the number of successors taken
    BlockId parent;
    BlockId lastSeenFrom;
  };

  void visit(const Function& function, BlockId block, BlockId parent);
  void collectPredecessors();

  IdVector<BlockId, Node> nodes_;
  FlatArray<BlockId> successors_;
  FlatArray<BlockId> predecessors_;
  FlatArray<BlockId> preorder_;
  FlatArray<BlockId> reversePostorder_;
};

}  // namespace usm
