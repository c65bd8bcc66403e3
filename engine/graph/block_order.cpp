#include "engine/graph/block_order.h"

#include <algorithm>

namespace usm {

void BlockOrder::compute(const Function& function, const ControlFlowGraph& graph) {
  nodes_.assign(function.blockCount());
  sortBlocks(function, graph);
  findLoops(graph);
}

// A topological sort that always takes the ready block that is first in the layout.
void BlockOrder::sortBlocks(const Function& function, const ControlFlowGraph& graph) {
  const auto& layout = function.layout();
  for (uint32_t rank = 0; rank < layout.size(); rank++) {
    const BlockId block = layout[rank];
    nodes_[block].rank = rank;
    for (const BlockId successor : graph.successors(block)) {
      if (!graph.isRetreating(block, successor)) nodes_[successor].awaitedEdges++;
    }
  }
  blocks_.clear();
  for (ready_.assign(1, 0); !ready_.empty();) {
    std::pop_heap(ready_.begin(), ready_.end(), std::greater());
    const BlockId block = layout[ready_.back()];
    ready_.pop_back();
    nodes_[block].rank = static_cast<uint32_t>(blocks_.size());
    blocks_.push_back(block);
    for (const BlockId successor : graph.successors(block)) {
      if (graph.isRetreating(block, successor) || --nodes_[successor].awaitedEdges != 0) continue;
      ready_.push_back(nodes_[successor].rank);
      std::push_heap(ready_.begin(), ready_.end(), std::greater());
    }
  }
}

// From the last block to the first, so that a loop takes in those that start inside it.
void BlockOrder::findLoops(const ControlFlowGraph& graph) {
  loops_.clear();
  outermost_.clear();
  for (auto rank = static_cast<uint32_t>(blocks_.size()); rank-- > 0;) {
    uint32_t end = 0;
    for (const BlockId predecessor : graph.predecessors(blocks_[rank]))
      end = std::max(end, rankOf(predecessor) + 1);
    if (end <= rank) continue;
    const LoopId loop = loops_.push({rank, end - 1});
    for (; !outermost_.empty() && loops_[outermost_.back()].first < end; outermost_.pop_back()) {
      Loop& inner = loops_[outermost_.back()];
      inner.parent = loop;
      loops_[loop].last = std::max(loops_[loop].last, inner.last);
      loops_[loop].isInnermost = false;
    }
    outermost_.push_back(loop);
    nodes_[blocks_[rank]].loop = loop;
  }
  LoopId current;
  for (uint32_t rank = 0; rank < blocks_.size(); rank++) {
    while (current && loops_[current].last < rank) current = loops_[current].parent;
    LoopId& loop = nodes_[blocks_[rank]].loop;
    if (!loop) loop = current;
    current = loop;
  }
}

}  // namespace usm
