#include <algorithm>

#include "engine/graph/control_flow_edits.h"
#include "engine/ir/verifier.h"
#include "engine/ssa/function_ssa_info.h"
#include "engine/ssa/note_renaming.h"
#include "passes/analysis/bounded_ssa.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

std::vector<VariableNote> takeHomesInRegisters(VariableNotes& notes) {
  std::vector<VariableNote> taken;
  // A pinned one is as it should be: its register is the address of a slot.
  if (notes.homes.empty() || notes.arePinned) return taken;
  const auto isInRegister = [](const VariableNote& home) { return home.kind == VariableNote::Kind::Value; };
  std::ranges::copy_if(notes.homes, std::back_inserter(taken), isInRegister);
  std::erase_if(notes.homes, isInRegister);
  return taken;
}

}  // namespace

void buildSsa(Function& function, PassContext& context) {
  normalizeControlFlow(function, context.workspace);
  const std::vector<VariableNote> inRegisters = takeHomesInRegisters(function.variables);
  const BasesOfVersions none;
  const BasesOfVersions* bases = &lastBasesOfVersions(context.workspace);
  // Most front ends hand over registers that are assigned once, and those need only their new names.
  if (std::exchange(function.isReadAsSsa, false) ||
      (isPortable(function) && !findSsaViolation(function, context.workspace))) {
    bases = &none;
    for (Register& reg : function.registers) reg.isVersion = true;
    for (const Operand& parameter : function.parameters)
      function.registers[parameter.reg()].isVersion = false;
  } else if (isPortable(function) && context.passName != "ssa") {
    // Only whoever asks for the pass by its name needs every register in pruned SSA.
    constructBoundedSsa(function, context.workspace);
  } else {
    constructSsa(function, *function.isa->newScheme(function), context.workspace);
  }
  noteDefinitions(function, inRegisters, *bases);
  function.isSsa = true;
  function.isAllocated = false;
}

}  // namespace usm::passes
