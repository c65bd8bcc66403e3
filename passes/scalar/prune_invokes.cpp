// An invoke becomes a call if its callee cannot throw, or if its pad would do nothing but resume. The second
// kind is found backwards from each `resume`, through blocks that only jump, so each block is visited once.
#include "engine/graph/control_flow_edits.h"
#include "passes/analysis/unwinding.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

bool doesNothing(const Function& function, BlockId block) {
  for (InstructionId id = function.firstAfterPhis(block); id != function[block].last;
       id = function[id].next) {
    if (function[id].opcode != core::Landing && !portable::isLifetimeMarker(function[id].opcode))
      return false;
  }
  return true;
}

bool onlyCleansUp(const Function& function, InstructionId landing) {
  for (const Clause clause : Clauses(function, landing)) {
    if (clause.kind != Clause::Kind::Cleanup) return false;
  }
  return true;
}

// Gives the blocks of their invokes.
std::vector<BlockId> findIdlePads(const Function& function, const ControlFlowGraph& graph) {
  std::vector<BlockId> invokes;
  std::vector<std::pair<BlockId, Operand>>
      work;  // with the exception that the block's end leads on to resume
  for (const BlockId block : graph.preorder()) {
    const InstructionId last = function[block].last;
    if (function[last].opcode == portable::Resume) work.emplace_back(block, function.uses(last)[0]);
  }
  const auto follow = [&](BlockId from, const Operand& exception) {
    if (function[function[from].last].opcode == portable::Jump) work.emplace_back(from, exception);
  };
  while (!work.empty()) {
    const auto [block, exception] = work.back();
    work.pop_back();
    if (!doesNothing(function, block)) continue;
    InstructionId id = function[block].first;
    if (function[id].opcode == core::Landing) {
      if (function.defs(id)[0] == exception && onlyCleansUp(function, id) && graph.isReachable(block))
        invokes.push_back(graph.predecessors(block)[0]);
      continue;
    }
    while (function.isPhi(id) && function.defs(id)[0] != exception) id = function[id].next;
    if (!function.isPhi(id)) {
      for (const BlockId from : graph.predecessors(block)) follow(from, exception);
      continue;
    }
    for (size_t i = 0; i < function[id].useCount; i += 2)
      follow(function.uses(id)[i].block(), function.uses(id)[i + 1]);
  }
  return invokes;
}

}  // namespace

void pruneInvokes(Function& function, PassContext& context) {
  if (!function.mayHaveInvokes() || !prepareToOptimize(function, context)) return;
  std::vector<BlockId> needless = findIdlePads(function, context.workspace.controlFlow(function));
  for (const BlockId block : function.layout()) {
    if (endsWithInvoke(function, block) && !calleeMayUnwind(function, invokeOf(function, block)))
      needless.push_back(block);
  }
  if (needless.empty()) return;
  for (const BlockId block : needless) {
    if (endsWithInvoke(function, block) && context.mayRewrite(function, invokeOf(function, block)))
      dropUnwindEdge(function, block);
  }
  cleanControlFlow(function, context);
  function.isRewritten = true;
}

}  // namespace usm::passes
