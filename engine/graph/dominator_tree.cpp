// Semi-NCA (Georgiadis, Tarjan and Werneck, "Finding Dominators in Practice").
//
// Number the blocks in depth-first preorder and find semidominators as Lengauer and Tarjan do. A
// block's immediate dominator is then the nearest dominator of its search parent whose number is at
// most that of its semidominator. Climbing there one step at a time is quadratic on a ladder, so each
// vertex also has a skip pointer (Myers's skew-binary scheme), which makes the climb logarithmic.
#include "engine/graph/dominator_tree.h"

#include <algorithm>

namespace usm {

void DominatorTree::compute(const ControlFlowGraph& graph) {
  findSemidominators(graph);
  findDominators();
  numberTree(graph);
}

uint32_t DominatorTree::lowestAbove(uint32_t vertex, uint32_t lastUnlinked) {
  if (vertex <= lastUnlinked) return vertex;
  uint32_t top = vertex;
  for (; vertices_[top].ancestor > lastUnlinked; top = vertices_[top].ancestor) path_.push_back(top);
  for (; !path_.empty(); path_.pop_back()) {
    Vertex& below = vertices_[path_.back()];
    below.lowest = std::min(below.lowest, vertices_[top].lowest);
    below.ancestor = vertices_[top].ancestor;
    top = path_.back();
  }
  return vertices_[vertex].lowest;
}

void DominatorTree::findSemidominators(const ControlFlowGraph& graph) {
  const auto order = graph.preorder();
  vertices_.resize(order.size());
  vertices_[0] = {};
  for (auto number = static_cast<uint32_t>(order.size() - 1); number > 0; number--) {
    const uint32_t parent = graph.preorderNumber(graph.searchParent(order[number]));
    uint32_t semidominator = parent;
    for (const BlockId predecessor : graph.predecessors(order[number])) {
      semidominator = std::min(semidominator, lowestAbove(graph.preorderNumber(predecessor), number));
    }
    vertices_[number] = {parent, semidominator, semidominator, parent, 0, 0};
  }
}

void DominatorTree::findDominators() {
  for (size_t number = 1; number < vertices_.size(); number++) {
    Vertex& vertex = vertices_[number];
    while (vertex.dominator > vertex.semidominator) {
      const Vertex& above = vertices_[vertex.dominator];
      vertex.dominator = above.skip > vertex.semidominator ? above.skip : above.dominator;
    }
    const Vertex& parent = vertices_[vertex.dominator];
    const Vertex& skipped = vertices_[parent.skip];
    const bool equalSkips = parent.level - skipped.level == skipped.level - vertices_[skipped.skip].level;
    vertex.skip = equalSkips ? skipped.skip : vertex.dominator;
    vertex.level = parent.level + 1;
  }
}

// Children are placed in reverse postorder, so that a join comes after its branches.
void DominatorTree::numberTree(const ControlFlowGraph& graph) {
  const auto order = graph.preorder();
  nodes_.assign(graph.blockCount());
  for (size_t number = order.size() - 1; number > 0; number--) {
    Node& node = nodes_[order[number]];
    node.parent = order[vertices_[number].dominator];
    node.level = vertices_[number].level;
    nodes_[node.parent].subtreeSize += node.subtreeSize;
  }
  preorder_.resize(order.size());
  for (const BlockId block : graph.reversePostorder()) {
    Node& node = nodes_[block];
    if (node.parent) {
      node.position = nodes_[node.parent].nextChildPosition;
      nodes_[node.parent].nextChildPosition += node.subtreeSize;
      node.nextChildPosition = node.position + 1;
    }
    preorder_[node.position] = block;
  }
}

}  // namespace usm
