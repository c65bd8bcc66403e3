// A closure gets a slot of its maker's frame unless it outlives the call, or the next use of that slot.
#include <algorithm>

#include "dialects/clos/escapes.h"

namespace usm::clos {
namespace {

// A cycle through a block has a retreating edge that starts at or after it, and ends at or before it.
IdVector<BlockId, uint8_t> findRepeatable(Editor& editor, const Function& function) {
  bool returnsTwice = function.mayReturnTwice();
  forEachInstruction(function, [&](BlockId, InstructionId id) {
    returnsTwice |= editor.clos.opOf(function, id) == Op::SetJump;
  });
  const ControlFlowGraph& graph = editor.workspace.controlFlow(function);
  IdVector<BlockId, uint8_t> isRepeatable;
  isRepeatable.assign(function.blockCount());
  size_t openEdges = 0;
  for (const BlockId block : graph.reversePostorder()) {
    openEdges += std::ranges::count_if(graph.predecessors(block),
                                       [&](BlockId from) { return graph.isRetreating(from, block); });
    isRepeatable[block] = returnsTwice || openEdges != 0;
    openEdges -= std::ranges::count_if(graph.successors(block),
                                       [&](BlockId to) { return graph.isRetreating(block, to); });
  }
  return isRepeatable;
}

}  // namespace

void placeClosures(Editor& editor) {
  const Escapes outlivesCall(editor, Escapes::Past::Return);
  const Escapes outlivesIteration(editor, Escapes::Past::Iteration);
  for (Function& function : editor.bodies) {
    const auto isRepeatable = findRepeatable(editor, function);
    forEachInstruction(function, [&](BlockId block, InstructionId id) {
      if (editor.clos.opOf(function, id) != Op::Pack) return;
      const Operand& closure = function.defs(id)[0];
      const bool lasts = outlivesCall(function, closure) ||
                         (isRepeatable[block] != 0 && outlivesIteration(function, closure));
      function[id].opcode = editor.clos[lasts ? Op::Heap : Op::Stack];
    });
  }
}

}  // namespace usm::clos
