#include "dialects/shared/flow_editor.h"

#include "engine/ssa/function_ssa_info.h"

namespace usm::portable {

Builder FlowEditor::onEdge(BlockId from, BlockId to) {
  const InstructionId last = function_[from].last;
  if (function_[last].opcode == Jump) return Builder::justBefore(function_, from, last);
  const auto [entry, isNew] = onEdges_.try_emplace({from, to});
  if (isNew) {
    const Builder between = Builder::inNewBlock(function_, function_[last].location);
    between.jump(to);
    entry->second = between.block;
  }
  return Builder::justBefore(function_, entry->second, function_[entry->second].last);
}

BlockId FlowEditor::cutAt(BlockId block, InstructionId id) {
  const BlockId tail = function_.splitAfter(block, id);
  function_.remove(block, id);
  function_.editLayout().push_back(tail);
  tails_.emplace(block, tail);
  return tail;
}

void FlowEditor::finish() {
  std::vector<ReroutedEdge> rerouted;
  BlockId done;
  for (const auto& [edge, between] : onEdges_) {
    rerouted.push_back({edge.second, edge.first, between});
    if (std::exchange(done, edge.first) == edge.first) continue;
    for (Operand& use : function_.uses(function_[edge.first].last)) {
      const auto found = use.isBlock() ? onEdges_.find({edge.first, use.block()}) : onEdges_.end();
      if (found != onEdges_.end()) function_.retarget(use, found->second);
    }
  }
  for (const auto& [head, tail] : tails_) {
    for (const Operand& use : function_.uses(function_[tail].last)) {
      if (use.isBlock()) rerouted.push_back({use.block(), head, tail});
    }
  }
  relabelPhis(function_, rerouted);
}

void ensureSsa(Function& function, Workspace& workspace) {
  if (function.isSsa) return;
  normalizeControlFlow(function, workspace);
  constructSsa(function, *function.isa->newScheme(function), workspace);
  function.isSsa = true;
}

}  // namespace usm::portable
