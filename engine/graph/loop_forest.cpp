// From the innermost header outwards, walk backwards from the back edges. A loop that is met on the way is
// passed in one step, by union-find, so each block is visited once (Tarjan, "Testing flow graph
// reducibility").
#include "engine/graph/loop_forest.h"

namespace usm {

// `work_` holds the sources of the header's back edges.
void LoopForest::collect(const ControlFlowGraph& graph, BlockId header) {
  const NaturalLoopId loop = loops_.push({.header = header, .size = 1});
  nests_.add();
  nodes_[header].loop = loop;
  while (!work_.empty()) {
    BlockId block = work_.back();
    work_.pop_back();
    if (!nodes_[block].loop) {
      nodes_[block].loop = loop;
      loops_[loop].size++;
    } else if (const NaturalLoopId inner = nests_.find(nodes_[block].loop); inner != loop) {
      loops_[inner].parent = loop;
      nests_.unite(loop, inner);
      loops_[loop].size += loops_[inner].size;
      loops_[loop].isInnermost = false;
      block = loops_[inner].header;
    } else {
      continue;
    }
    const auto predecessors = graph.predecessors(block);
    work_.insert(work_.end(), predecessors.begin(), predecessors.end());
  }
}

// A header reserves room for its whole loop in the one around it.
void LoopForest::arrange(const ControlFlowGraph& graph) {
  order_.resize(graph.reversePostorder().size());
  cursors_.assign(loops_.size());
  uint32_t outside = 0;
  for (const BlockId block : graph.reversePostorder()) {
    const NaturalLoopId id = nodes_[block].loop;
    if (isHeader(block)) {
      Loop& loop = loops_[id];
      uint32_t& around = loop.parent ? cursors_[loop.parent] : outside;
      loop.first = cursors_[id] = std::exchange(around, around + loop.size);
      if (loop.parent) loop.depth = loops_[loop.parent].depth + 1;
    }
    order_[nodes_[block].position = (id ? cursors_[id] : outside)++] = block;
  }
}

void LoopForest::compute(const ControlFlowGraph& graph, const DominatorTree& dominators) {
  nodes_.assign(graph.blockCount());
  loops_.clear();
  nests_.reset(0);
  const auto preorder = dominators.preorder();
  for (auto header = preorder.rbegin(); header != preorder.rend(); ++header) {
    for (const BlockId predecessor : graph.predecessors(*header)) {
      if (dominators.dominates(*header, predecessor)) work_.push_back(predecessor);
    }
    if (!work_.empty()) collect(graph, *header);
  }
  arrange(graph);
}

}  // namespace usm
