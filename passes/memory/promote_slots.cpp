#include "engine/ssa/function_ssa_info.h"
#include "isa/portable/slot_opcodes.h"
#include "passes/passes.h"

namespace usm::passes {

void promoteSlots(Function& function, PassContext& context) {
  if (!isPortable(function)) return;
  requireSsa(function, context);
  // After a longjmp a slot must hold what was stored last, along an edge that the graph does not show.
  if (function.mayReturnTwice()) return;
  auto& scheme = context.workspace.scratch<StackSlotScheme>();
  if (!scheme.findPromotableSlots(function, portable::slotOpcodes)) return;
  if (const auto costly = tryConstructSsa(function, scheme, context.workspace); !costly.empty()) {
    scheme.keepInMemory(costly);
    constructSsa(function, scheme, context.workspace);
  }
}

}  // namespace usm::passes
