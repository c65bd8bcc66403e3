// A loop that tests at its top becomes a guard and a loop that tests at its bottom: the way in gets a copy of
// the header. That saves a jump in each iteration, and the body is then sure to run, so loads can leave it.
#include "passes/analysis/block_cloner.h"
#include "passes/analysis/instructions.h"
#include "passes/loops/loop_shape.h"
#include "passes/passes.h"

namespace usm::passes {

void rotateLoops(Function& function, PassContext& context) {
  constexpr size_t largestHeader = 16;      // instructions, since rotation copies them
  constexpr size_t widestSharedLatch = 64;  // a switch may be the latch of as many loops as it has cases
  if (!prepareToOptimize(function, context) || context.workspace.loops(function).loopCount() == 0) return;
  addPreheaders(function, context.workspace);
  const LoopForest& loops = context.workspace.loops(function);
  const ControlFlowGraph& graph = context.workspace.controlFlow(function);
  auto& cloner = context.workspace.scratch<BlockCloner>();
  cloner.start(function);
  for (NaturalLoopId loop(0); loop.index < loops.loopCount(); loop.index++) {
    const LoopShape shape(graph, loops, loop);
    const auto leaves = [&](BlockId block) {
      if (loops.loopOf(block) != loop && graph.successors(block).size() > widestSharedLatch) return true;
      return std::ranges::any_of(graph.successors(block),
                                 [&](BlockId next) { return !loops.contains(loop, next); });
    };
    const InstructionId test = function[shape.header].last;
    // Its successors' phis have to stay in their blocks until the end.
    const auto isHeader = [&](BlockId next) { return loops.isHeader(next); };
    if (!portable::isConditionalJump(function[test].opcode) || !leaves(shape.header) ||
        (shape.latch && leaves(shape.latch)) ||
        std::ranges::any_of(graph.successors(shape.header), isHeader) ||
        clonedSizeOf(function, shape.header, largestHeader) > largestHeader ||
        !context.mayRewrite(function, test))
      continue;
    const BlockId guard = cloner.clone(shape.header, shape.preheader);
    cloner.redirect({&shape.preheader, 1}, shape.header, guard);
    cloner.feedSuccessors(shape.header, guard);
  }
  if (cloner.finish(context.workspace)) cleanControlFlow(function, context);
}

}  // namespace usm::passes
