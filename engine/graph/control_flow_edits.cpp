#include "engine/graph/control_flow_edits.h"

#include <algorithm>

namespace usm {
namespace {

struct PredecessorMarks : IdVector<BlockId, BlockId> {};

}  // namespace

void prunePhiInputs(Function& function, Workspace& workspace) {
  const ControlFlowGraph& graph = workspace.controlFlow(function);
  auto& isPredecessorOf = workspace.scratch<PredecessorMarks>();
  isPredecessorOf.assign(function.blockCount());
  for (const BlockId block : graph.preorder()) {
    if (!function.hasPhis(block)) continue;
    for (const BlockId predecessor : graph.predecessors(block)) isPredecessorOf[predecessor] = block;
    for (InstructionId phi = function[block].first; function.isPhi(phi); phi = function[phi].next) {
      const auto uses = function.uses(phi);
      uint32_t kept = 0;
      for (size_t i = 0; i < uses.size(); i += 2) {
        if (isPredecessorOf[uses[i].block()] != block) continue;
        uses[kept++] = uses[i];
        uses[kept++] = uses[i + 1];
      }
      function[phi].useCount = kept;
    }
  }
}

void relabelPhis(Function& function, std::span<ReroutedEdge> edges) {
  std::sort(edges.begin(), edges.end());
  BlockId block;
  for (const ReroutedEdge& edge : edges) {
    if (std::exchange(block, edge.block) == edge.block) continue;
    for (InstructionId phi = function[block].first; function.isPhi(phi); phi = function[phi].next) {
      for (Operand& label : function.uses(phi)) {
        if (!label.isBlock()) continue;
        const auto found =
            std::lower_bound(edges.begin(), edges.end(), ReroutedEdge{block, label.block(), BlockId(0)});
        if (found != edges.end() && found->block == block && found->oldPredecessor == label.block()) {
          label = Operand::of(found->newPredecessor);
        }
      }
    }
  }
}

void retargetEdges(Function& function, std::span<RetargetedEdge> edges) {
  std::sort(edges.begin(), edges.end());
  BlockId block;
  for (const RetargetedEdge& edge : edges) {
    if (std::exchange(block, edge.block) == edge.block) continue;
    for (Operand& label : function.uses(function[block].last)) {
      if (!label.isBlock()) continue;
      const auto found =
          std::lower_bound(edges.begin(), edges.end(), RetargetedEdge{block, label.block(), BlockId(0)});
      if (found != edges.end() && found->block == block && found->oldSuccessor == label.block())
        function.retarget(label, found->newSuccessor);
    }
  }
}

void normalizeControlFlow(Function& function, Workspace& workspace) {
  const ControlFlowGraph& graph = workspace.controlFlow(function);
  const bool entryIsTarget =
      !graph.predecessors(function.entry()).empty() || function.hasPhis(function.entry());
  if (graph.preorder().size() != function.layout().size()) {
    std::erase_if(function.editLayout(), [&](BlockId block) { return !graph.isReachable(block); });
    prunePhiInputs(function, workspace);
  }
  if (!entryIsTarget) return;
  const BlockId oldEntry = function.entry();
  const BlockId entry = function.addBlock();
  const InstructionId first = function[oldEntry].first;
  if (function[first].opcode == core::Entry) {
    function.remove(oldEntry, first);
    function.insertBefore(entry, {}, first);
  }
  function.appendJump(entry, oldEntry, function[first].location);
  function.editLayout().insert(function.layout().begin(), entry);
}

}  // namespace usm
