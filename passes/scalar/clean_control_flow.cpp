// What keeps simplify-cfg from merging blocks in SSA form is phis that have nothing to choose.
#include "engine/ir/replacements.h"
#include "passes/passes.h"

namespace usm::passes {

void cleanControlFlow(Function& function, PassContext& context) {
  if (!prepareToOptimize(function, context)) return;
  simplifyControlFlow(function, context);
  const ControlFlowGraph& graph = context.workspace.controlFlow(function);
  auto& replacements = context.workspace.scratch<Replacements>();
  replacements.reset(function);
  bool hasRemoved = false;
  for (const BlockId block : graph.reversePostorder()) {
    if (graph.predecessors(block).size() != 1) continue;
    for (InstructionId phi = function[block].first; function.isPhi(phi); phi = function[phi].next) {
      const Operand result = function.defs(phi)[0];
      replacements.add(result.reg(),
                       function[phi].useCount != 0 ? function.uses(phi)[1] : Operand::undefined(result.type));
      function.remove(block, phi);
      hasRemoved = true;
    }
  }
  replacements.applyTo(function);
  if (hasRemoved) simplifyControlFlow(function, context);
}

}  // namespace usm::passes
