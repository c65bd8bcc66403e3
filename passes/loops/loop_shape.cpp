#include "passes/loops/loop_shape.h"

#include "engine/graph/control_flow_edits.h"
#include "passes/analysis/block_cloner.h"
#include "passes/analysis/instructions.h"

namespace usm::passes {
namespace {

void splitPhis(Function& function, const LoopForest& loops, BlockId header, BlockId preheader,
               size_t entryCount) {
  for (InstructionId phi = function[header].first; function.isPhi(phi); phi = function[phi].next) {
    const Operand outer = function.addTemporary(function.defs(phi)[0].type);
    const InstructionId outerPhi =
        entryCount > 1 ? function.addPhi(preheader, outer, entryCount) : InstructionId();
    uint32_t kept = 0;
    for (size_t i = 0; i < function[phi].useCount; i += 2) {
      const BlockId from = function.uses(phi)[i].block();
      const Operand input = function.uses(phi)[i + 1];
      const bool enters = !loops.contains(loops.loopOf(header), from);
      if (enters && outerPhi) {
        function.addPhiInput(outerPhi, from, input);
        continue;
      }
      function.uses(phi)[kept++] = Operand::of(enters ? preheader : from);
      function.uses(phi)[kept++] = input;
    }
    function[phi].useCount = kept;
    if (outerPhi) function.addPhiInput(phi, preheader, outer);
  }
}

}  // namespace

void addPreheaders(Function& function, Workspace& workspace) {
  const LoopForest& loops = workspace.loops(function);
  if (loops.loopCount() == 0) return;
  const ControlFlowGraph& graph = workspace.controlFlow(function);
  std::vector<BlockId> layout;
  std::vector<BlockId> entries;
  std::vector<RetargetedEdge> retargeted;
  for (const BlockId block : function.layout()) {
    entries.clear();
    for (const BlockId from :
         loops.isHeader(block) ? graph.predecessors(block) : std::span<const BlockId>()) {
      if (!loops.contains(loops.loopOf(block), from)) entries.push_back(from);
    }
    if (entries.size() > 1 ||
        (entries.size() == 1 && function[function[entries[0]].last].opcode != portable::Jump)) {
      const BlockId preheader = layout.emplace_back(function.addBlock());
      function.appendJump(preheader, block, function[function[block].first].location);
      for (const BlockId from : entries) retargeted.push_back({from, block, preheader});
      splitPhis(function, loops, block, preheader, entries.size());
    }
    layout.push_back(block);
  }
  retargetEdges(function, retargeted);
  if (layout.size() != function.layout().size()) function.editLayout() = std::move(layout);
}

LoopShape::LoopShape(const ControlFlowGraph& graph, const LoopForest& loops, NaturalLoopId loop)
    : header(loops[loop].header) {
  for (const BlockId from : graph.predecessors(header))
    (loops.contains(loop, from) ? latch : preheader) = from;
  if (graph.predecessors(header).size() != 2) latch = {};
}

std::optional<Counter> counterOf(const Function& function, const Definitions& definitions,
                                 const LoopShape& shape, InstructionId phi) {
  const Operand value = function.defs(phi)[0];
  if (!shape.latch || !isInteger(value.type) || !isComputable(value.type)) return std::nullopt;
  const Operand start = inputOf(function, phi, shape.preheader);
  const Operand next = inputOf(function, phi, shape.latch);
  const InstructionId sum = definitions.of(next);
  if (!sum || function[sum].opcode != portable::Add || function.uses(sum)[0] != value ||
      !function.uses(sum)[1].isImmediate() || start.isUndefined())
    return std::nullopt;
  return Counter{value, start, next, function.uses(sum)[1].value,
                 (function[sum].flags & Instruction::NoSignedWrap) != 0};
}

}  // namespace usm::passes
