// The paths on which a function returns before it has called anything get a return of their own, so that the
// frame can be left to the others.
#include "passes/analysis/block_cloner.h"
#include "passes/analysis/instructions.h"
#include "passes/passes.h"

namespace usm::passes {

void splitReturns(Function& function, PassContext& context) {
  constexpr size_t largestBlock = 6;  // instructions, copied to save one jump
  if (!prepareToOptimize(function, context)) return;
  const ControlFlowGraph& graph = context.workspace.controlFlow(function);
  IdVector<BlockId, uint8_t> isEarly;
  isEarly.assign(function.blockCount());
  auto& cloner = context.workspace.scratch<BlockCloner>();
  cloner.start(function);
  std::vector<BlockId> early;
  for (const BlockId block : graph.reversePostorder()) {
    early.clear();
    std::ranges::copy_if(graph.predecessors(block), std::back_inserter(early),
                         [&](BlockId from) { return isEarly[from] != 0; });
    bool calls = false;
    for (const InstructionId id : function.instructionsOf(block))
      calls |= function[id].opcode == portable::Call;
    isEarly[block] = !calls && early.size() == graph.predecessors(block).size() ? 1 : 0;
    const InstructionId last = function[block].last;
    if (calls || isEarly[block] != 0 || early.empty() || function[last].opcode != portable::Ret ||
        clonedSizeOf(function, block, largestBlock) > largestBlock || !context.mayRewrite(function, last))
      continue;
    std::ranges::sort(early);
    cloner.redirect(early, block, cloner.clone(block, block));
  }
  if (cloner.finish(context.workspace)) cleanControlFlow(function, context);
}

}  // namespace usm::passes
