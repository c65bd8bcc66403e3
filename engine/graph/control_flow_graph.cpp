#include "engine/graph/control_flow_graph.h"

#include <algorithm>

namespace usm {

void ControlFlowGraph::visit(const Function& function, BlockId block, BlockId parent) {
  Node& node = nodes_[block];
  node.preorder = static_cast<uint32_t>(preorder_.size());
  node.parent = parent;
  node.firstSuccessor = static_cast<uint32_t>(successors_.size());
  preorder_.push_back(block);
  for (const Operand& operand : function.uses(function[block].last)) {
    if (!operand.isBlock()) continue;
    Node& successor = nodes_[operand.block()];
    if (successor.lastSeenFrom == block) continue;
    successor.lastSeenFrom = block;
    successor.predecessorCount++;
    node.successorCount++;
    successors_.push_back(operand.block());
  }
}

[[gnu::flatten]] void ControlFlowGraph::compute(const Function& function) {
  nodes_.assign(function.blockCount());
  successors_.clear();
  preorder_.clear();
  reversePostorder_.clear();

  // The parent links are the search's stack.
  visit(function, function.entry(), {});
  for (BlockId block = function.entry(); block;) {
    Node& node = nodes_[block];
    if (node.postorder < node.successorCount) {
      const BlockId successor = successors_[node.firstSuccessor + node.postorder++];
      if (isReachable(successor)) continue;
      visit(function, successor, block);
      block = successor;
    } else {
      node.postorder = static_cast<uint32_t>(reversePostorder_.size());
      reversePostorder_.push_back(block);
      block = node.parent;
    }
  }
  std::reverse(reversePostorder_.begin(), reversePostorder_.end());
  collectPredecessors();
}

void ControlFlowGraph::collectPredecessors() {
  predecessors_.resize(successors_.size());
  uint32_t start = 0;
  for (const BlockId block : preorder_) {
    nodes_[block].firstPredecessor = start;
    start += std::exchange(nodes_[block].predecessorCount, 0);
  }
  for (const BlockId block : reversePostorder_) {
    for (const BlockId successor : successors(block)) {
      Node& node = nodes_[successor];
      predecessors_[node.firstPredecessor + node.predecessorCount++] = block;
    }
  }
}

}  // namespace usm
