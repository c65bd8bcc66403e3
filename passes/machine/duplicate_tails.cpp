// An interpreter's cases all jump back to one dispatch. With a copy of it at the end of each, they save that
// jump, and the processor predicts each copy by the case that it follows.
#include <algorithm>

#include "engine/debug/note_edits.h"
#include "engine/plugin/target.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

constexpr size_t longestDispatch = 14;       // instructions, which every case gets a copy of
constexpr size_t fewestCases = 12;           // with fewer, it is unlikely to be an interpreter's loop
constexpr size_t mostCopiedCases = 100'000;  // in one function

void appendCopy(Function& function, BlockId from, BlockId to) {
  for (const InstructionId id : function.instructionsOf(from))
    function.insertBefore(to, {}, function.clone(function, id));
  copyNotes(function, from, to);
}

}  // namespace

void duplicateTails(Function& function, PassContext& context) {
  buildFrame(function, context);
  if (function.module().isa->target != nullptr) return;
  const ControlFlowGraph& graph = context.workspace.controlFlow(function);
  const BlockFrequency& frequencies = context.workspace.frequencies(function);
  const Opcode jump = function.isa->opcodeOf(function.isa->jumpRow);
  // For each block from which the layout runs into a jump table within a few instructions, that table's
  // block.
  IdVector<BlockId, BlockId> tables;
  tables.assign(function.blockCount());
  IdVector<BlockId, BlockId> followers;
  followers.assign(function.blockCount());
  BlockId next;
  size_t length = 0;
  for (auto block = function.layout().rbegin(); block != function.layout().rend(); next = *block++) {
    const auto successors = graph.successors(*block);
    if (successors.size() >= fewestCases && context.workspace.loops(function).loopOf(*block)) {
      tables[*block] = *block;
      length = 0;
    } else if (next && successors.size() <= 2 && std::ranges::count(successors, next) != 0) {
      tables[*block] = tables[followers[*block] = next];
    }
    for (InstructionId id = function[*block].first; id; id = function[id].next)
      length += function.rowOf(id).has(trait::Call) || function[id].opcode == core::Asm ? longestDispatch : 1;
    if (length > longestDispatch) tables[*block] = {};
  }

  std::vector<BlockId> layout;
  size_t copiedCases = 0;
  for (const BlockId block : function.layout()) {
    layout.push_back(block);
    const InstructionId last = function[block].last;
    BlockId from = function[last].opcode == jump ? function.uses(last)[0].block() : BlockId();
    if (!from || !tables[from] || followers[block] == from || tables[block] || frequencies.isCold(block) ||
        (copiedCases += function[function[tables[from]].last].useCount) > mostCopiedCases ||
        !context.mayRewrite(function, last))
      continue;
    for (const BlockId table = tables[from]; from; from = from == table ? BlockId() : followers[from]) {
      const BlockId copy = function.addBlock();
      for (Operand& use : function.uses(function[layout.back()].last)) {
        if (use == Operand::of(from)) function.retarget(use, copy);
      }
      appendCopy(function, from, layout.emplace_back(copy));
    }
  }
  function.editLayout() = std::move(layout);
}

}  // namespace usm::passes
