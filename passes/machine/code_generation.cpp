// The passes that belong to the target. Each first does whatever earlier step the function still
// lacks, and leaves alone a function that is past it.
#include <optional>

#include "engine/ir/exceptions.h"
#include "engine/plugin/target.h"
#include "engine/regalloc/allocation_checker.h"
#include "engine/regalloc/pinned_registers.h"
#include "isa/portable/call_signatures.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

bool holdsAssembly(const Function& function) {
  for (InstructionId id(0); id.index < function.instructionCount(); id.index++) {
    if (core::isAssembly(function[id].opcode) && !function.assemblyOf(id).isTemplate) return true;
  }
  return false;
}

// Selection sees to portable code.
void refuseForbiddenCalls(const Function& function) {
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      const auto uses = function.uses(id);
      if (function.rowOf(id).has(trait::Call) && !uses.empty())
        portable::requireCallable(function, uses[0], function[id].location);
    }
  }
}

}  // namespace

void selectInstructions(Function& function, PassContext& context) {
  if (isMachineCode(function)) return;
  if (!isPortable(function)) {
    fail(function.symbol().location, "'{}' code cannot be compiled until a pass has made it portable",
         function.isa->name);
  }
  requireSsa(function, context);
  function.isa = &context.machine->isa();
  function.isa->target->select(function, context);
}

void assignRegisters(Function& function, PassContext& context) {
  selectInstructions(function, context);
  if (function.module().isa->target != nullptr && holdsAssembly(function)) {
    fail(function.symbol().location, "'asm' cannot be compiled: give -S or -c the file of assembly itself");
  }
  if (function.module().isa->target != nullptr) refuseForbiddenCalls(function);
  if (!function.isSsa && !isFinishedCode(function)) buildSsa(function, context);
  const Target& target = *function.isa->target;
  if (function.isSsa) releasePinnedRegisters(function, target.registerFile(), context.workspace);
  std::optional<Function> original;
  if (context.verifies && function.asksForFrame()) original = function;
  target.allocate(function, context);
  function.isSsa = false;
  function.isAllocated = true;
  if (original) checkAllocation(*original, function);
  if (function.mayHaveInvokes()) restoreInvokes(function);
}

void buildFrame(Function& function, PassContext& context) {
  if (!function.isAllocated) assignRegisters(function, context);
  if (function.asksForFrame()) function.isa->target->buildFrame(function, context);
}

}  // namespace usm::passes
