#include "engine/graph/control_flow_edits.h"
#include "engine/ir/verifier.h"
#include "engine/ssa/function_ssa_info.h"
#include "passes/analysis/bounded_ssa.h"
#include "passes/passes.h"

namespace usm::passes {

void buildSsa(Function& function, PassContext& context) {
  normalizeControlFlow(function, context.workspace);
  // Most front ends hand over registers that are assigned once, and those need only their new names.
  if (std::exchange(function.isReadAsSsa, false) ||
      (isPortable(function) && !findSsaViolation(function, context.workspace))) {
    for (Register& reg : function.registers) reg.isVersion = true;
    for (const Operand& parameter : function.parameters)
      function.registers[parameter.reg()].isVersion = false;
  } else if (isPortable(function) && context.passName != "ssa") {
    // Only whoever asks for the pass by its name needs every register in pruned SSA.
    constructBoundedSsa(function, context.workspace);
  } else {
    constructSsa(function, *function.isa->newScheme(function), context.workspace);
  }
  function.isSsa = true;
  function.isAllocated = false;
}

}  // namespace usm::passes
