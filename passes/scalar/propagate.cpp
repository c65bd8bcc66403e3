// The two clients run as one, so a constant can go through a slot, decide a branch, and thereby keep another
// store from reaching the load.
#include "isa/portable/opcodes.h"
#include "passes/analysis/bounded_ssa.h"
#include "passes/memory/slot_traffic.h"
#include "passes/passes.h"
#include "passes/scalar/constants.h"

namespace usm::passes {

void propagate(Function& function, PassContext& context) {
  if (!prepareToOptimize(function, context)) return;
  auto& cells = context.workspace.scratch<SlotCells>();
  const bool hasCells =
      valueOf(context.options, "only") != "constants" && cells.find(function, portable::Load, context);
  if (!hasCells && valueOf(context.options, "if") == "hot") return;
  if (!hasCells) {
    ConstantPropagation constants(function, context.workspace.controlFlow(function), {});
    if (valueOf(context.options, "only") != "slots" &&
        dataflow::rewriteForwards(function, constants, context))
      cleanControlFlow(function, context);
    return;
  }
  SlotTraffic traffic(function, cells);
  ConstantPropagation constants(function, context.workspace.controlFlow(function), traffic.variables());
  dataflow::Both<SlotTraffic, ConstantPropagation> both{traffic, constants};
  valueOf(context.options, "only") == "slots" ? dataflow::rewriteForwards(function, traffic, context)
                                              : dataflow::rewriteForwards(function, both, context);
  simplifyControlFlow(function, context);
  repairBoundedSsa(function, traffic.variables(), context.workspace);
}

}  // namespace usm::passes
