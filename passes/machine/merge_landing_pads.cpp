// Each invoke has a pad of its own for the allocator to put moves in. Most come out equal, and one will do.
#include <algorithm>

#include "engine/debug/note_edits.h"
#include "engine/ir/exceptions.h"
#include "engine/support/list_pool.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

constexpr int mostComparedPads = 8;  // for each one, which keeps the pass linear

bool areEqual(const Function& function, BlockId first, BlockId second) {
  InstructionId a = function[first].first;
  InstructionId b = function[second].first;
  for (; a && b; a = function[a].next, b = function[b].next) {
    if (function[a].opcode != function[b].opcode || function[a].record || function[b].record ||
        !std::ranges::equal(function.operands(a), function.operands(b)))
      return false;
  }
  return !a && !b;
}

}  // namespace

void mergeLandingPads(Function& function, PassContext& context) {
  buildFrame(function, context);
  if (!function.mayHaveInvokes() || function.module().isa->target != nullptr) return;
  const Opcode jump = function.isa->opcodeOf(function.isa->jumpRow);
  ListPool<BlockId, BlockId> padsBefore;  // by the block that they jump to
  padsBefore.reset(function.blockCount());
  for (const BlockId block : function.layout()) {
    if (!endsWithInvoke(function, block)) continue;
    const BlockId pad = landingPadOf(function, block);
    if (function[function[pad].last].opcode != jump) continue;
    const BlockId handler = function.uses(function[pad].last)[0].block();
    BlockId twin;
    for (int compared = 0; const BlockId other : padsBefore[handler]) {
      if (areEqual(function, pad, other)) twin = other;
      if (twin || ++compared == mostComparedPads) break;
    }
    if (twin && context.mayRewrite(function, function[block].last)) {
      noteBypass(function, pad, handler);
      for (const InstructionId id : function.instructionsOf(twin)) function.valueLocations.forget(id);
      function.retarget(function.uses(function[block].last)[1], twin);
    } else {
      padsBefore.add(handler, pad);
    }
  }
  const ControlFlowGraph& graph = context.workspace.controlFlow(function);
  if (graph.preorder().size() != function.layout().size())
    std::erase_if(function.editLayout(), [&](BlockId block) { return !graph.isReachable(block); });
}

}  // namespace usm::passes
