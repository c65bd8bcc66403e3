// The passes that belong to the target. Each first does whatever earlier step the function still
// lacks, and leaves alone a function that is past it.
#include "engine/plugin/target.h"
#include "engine/regalloc/pinned_registers.h"
#include "passes/passes.h"

namespace usm::passes {

void selectInstructions(Function& function, PassContext& context) {
  if (isMachineCode(function)) return;
  requireSsa(function, context);
  function.isa = context.targetIsa;
  function.isa->target->select(function, context);
}

void assignRegisters(Function& function, PassContext& context) {
  selectInstructions(function, context);
  if (!function.isSsa && !isFinishedCode(function)) buildSsa(function, context);
  function.isa->target->allocate(function, context);
}

void buildFrame(Function& function, PassContext& context) {
  if (!function.isAllocated) assignRegisters(function, context);
  if (function[function[function.entry()].first].opcode == core::Entry) {
    function.isa->target->buildFrame(function, context);
  }
}

}  // namespace usm::passes
