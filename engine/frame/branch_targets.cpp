#include "engine/frame/frame_options.h"

namespace usm {

void markBranchTargets(Function& function, size_t rowForCalls, size_t rowForJumps) {
  if (!function.symbol().options.marksBranchTargets) return;
  const auto mark = [&](size_t row, BlockId block, InstructionId before) {
    const Opcode opcode = function.isa->opcodeOf(row);
    if (function[before].opcode != opcode)
      Inserter{&function, block, before, function[before].location}.add(opcode, {}, {});
  };
  const bool returnsTwice = function.mayReturnTwice();
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      if (returnsTwice && function.rowOf(id).has(trait::Call) && function[id].next)
        mark(rowForJumps, block, function[id].next);
      // The unwinder jumps there, and the landing itself has no code.
      if (function[id].opcode == core::Landing) mark(rowForJumps, block, function[id].next);
    }
    const InstructionId last = function[block].last;
    for (size_t i = 0; function.rowOf(last).has(trait::MoreBlocks) && i < function[last].useCount; i++) {
      if (const Operand target = function.uses(last)[i]; target.isBlock())
        mark(rowForJumps, target.block(), function[target.block()].first);
    }
  }
  mark(rowForCalls, function.entry(), function[function.entry()].first);
}

}  // namespace usm
