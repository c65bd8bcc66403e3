// One unit of flow enters the function and is split at each branch, by Ball and Larus's loop heuristic, by
// the program's own hints, and away from traps. A header multiplies what enters it, and the flow that leaves
// the loop is scaled back to that, so that what follows a loop is as frequent as what precedes it.
#include "engine/graph/block_frequency.h"

#include <algorithm>

namespace usm {
namespace {

constexpr uint32_t deepestMultiplied = 8;  // which also bounds how often an exit is passed outwards
constexpr float coldWeight = 1.0F / 2048;  // of an unlikely edge: it stays rare even inside a loop
constexpr float leastFrequency = 1e-9F;    // above zero, so that ratios are defined

BlockId unlikelyTargetOf(const Function& function, InstructionId branch) {
  if (function[branch].opcode == core::Unwind) return function.uses(branch)[1].block();
  const uint16_t hint = function[branch].flags & Instruction::hints;
  if (hint == 0 || !function.rowOf(branch).has(trait::Conditional)) return {};
  const auto uses = function.uses(branch);
  return std::ranges::find_if(uses, &Operand::isBlock)[hint == Instruction::Likely ? 1 : 0].block();
}

}  // namespace

void BlockFrequency::weighEdges(const Function& function, const ControlFlowGraph& graph,
                                const LoopForest& loops, BlockId block) {
  const auto successors = graph.successors(block);
  const BlockId unlikely =
      successors.size() == 2 ? unlikelyTargetOf(function, function[block].last) : BlockId();
  const bool isInvoke = function[function[block].last].opcode == core::Unwind;
  const NaturalLoopId loop = loops.loopOf(block);
  const size_t first = nodes_[block].firstEdge = static_cast<uint32_t>(probabilities_.size());
  float total = 0;
  for (const BlockId successor : successors) {
    float weight = loop && !loops.contains(loop, successor) ? 1 / tripCount : 1;
    // The check before a jump table gives the default as much as each case.
    if (successors.size() == 2 && graph.predecessors(successor).size() == 1 &&
        function.rowOf(function[successor].last).has(trait::MoreBlocks))
      weight *= static_cast<float>(graph.successors(successor).size());
    if (successor == unlikely || (nodes_[successor].isDoomed && !isInvoke)) weight *= coldWeight;
    nodes_[successor].isWarm |= nodes_[block].isWarm && successor != unlikely;
    total += probabilities_.emplace_back(weight);
  }
  for (size_t i = first; i < probabilities_.size(); i++) probabilities_[i] /= total;
}

void BlockFrequency::closeLoop(const LoopForest& loops) {
  const OpenLoop loop = open_.back();
  open_.pop_back();
  float total = 0;
  for (size_t i = loop.firstExit; i < exits_.size(); i++) total += exits_[i].flow;
  size_t kept = loop.firstExit;
  for (size_t i = loop.firstExit; i < exits_.size(); i++) {
    const Exit exit{exits_[i].to, exits_[i].flow / total * loop.inflow};
    if (!open_.empty() && !loops.contains(open_.back().id, exit.to)) {
      exits_[kept++] = exit;
    } else if (loops.positionOf(exit.to) > loops[loop.id].first) {
      nodes_[exit.to].frequency += exit.flow;
    }
  }
  exits_.resize(kept);
}

void BlockFrequency::compute(const Function& function, const ControlFlowGraph& graph,
                             const LoopForest& loops) {
  nodes_.assign(function.blockCount());
  probabilities_.clear();
  exits_.clear();
  open_.clear();
  const auto order = loops.order();
  for (auto block = order.rbegin(); block != order.rend(); ++block) {
    // A call that throws is rare even if a handler goes on.
    const InstructionId last = function[*block].last;
    const auto successors = graph.successors(*block);
    nodes_[*block].isDoomed =
        !function.rowOf(last).has(trait::Return) &&
        std::ranges::all_of(function[last].opcode == core::Unwind ? successors.first(1) : successors,
                            [&](BlockId next) { return nodes_[next].isDoomed; });
  }
  nodes_[order[0]].frequency = 1;
  nodes_[order[0]].isWarm = true;
  for (const BlockId block : order) {
    while (!open_.empty() && !loops.contains(open_.back().id, block)) closeLoop(loops);
    float& frequency = nodes_[block].frequency;
    frequency = std::max(frequency, leastFrequency);
    if (loops.isHeader(block) && loops.depthOf(block) <= deepestMultiplied) {
      open_.push_back({loops.loopOf(block), frequency, exits_.size()});
      frequency *= tripCount;
    }
    weighEdges(function, graph, loops, block);
    const auto successors = graph.successors(block);
    for (size_t i = 0; i < successors.size(); i++) {
      const float flow = frequency * probability(block, i);
      if (!open_.empty() && !loops.contains(open_.back().id, successors[i])) {
        exits_.push_back({successors[i], flow});
      } else if (loops.positionOf(successors[i]) > loops.positionOf(block)) {
        nodes_[successors[i]].frequency += flow;
      }
    }
  }
}

}  // namespace usm
