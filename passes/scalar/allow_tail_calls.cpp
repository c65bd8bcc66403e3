// Gives each call in a tail position a return of its own, and marks it. Only selection knows whether its
// arguments fit, and so it has the last word.
#include "engine/graph/control_flow_edits.h"
#include "isa/portable/builder.h"
#include "passes/analysis/tail_positions.h"
#include "passes/passes.h"

namespace usm::passes {

void allowTailCalls(Function& function, PassContext& context) {
  if (!prepareToOptimize(function, context)) return;
  const std::vector<TailPosition> positions = findTailPositions(function, context.workspace);
  if (positions.empty() || !isFrameUnseen(function, context.workspace)) return;
  bool hasCutEdge = false;
  std::vector<Operand> results;
  for (const TailPosition& position : positions) {
    const auto [block, call] = position;
    if (!context.mayRewrite(function, call)) continue;
    CallSite site = function.callSiteOf(call);
    site.tail = TailPolicy::Allowed;
    function.setRecord(call, site);
    const Location location = function[function[block].last].location;
    hasCutEdge |= function[function[block].last].opcode != portable::Ret;
    results.clear();
    for (const Operand& def : function.defs(call).first(function.signature().results.size()))
      results.push_back(portable::plain(def));
    cutAfter(function, position);
    function.append(block, portable::Ret, {}, results, location);
  }
  if (!hasCutEdge) return;
  prunePhiInputs(function, context.workspace);
  normalizeControlFlow(function, context.workspace);
  cleanControlFlow(function, context);
}

}  // namespace usm::passes
