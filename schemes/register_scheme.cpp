#include "schemes/register_scheme.h"

#include "engine/ssa/reaching_definitions_set.h"
#include "engine/ssa/variable_accesses.h"

namespace usm {

void RegisterScheme::listUses(InstructionId id, VariableAccesses& accesses) const {
  const auto uses = function_.uses(id);
  for (uint32_t i = 0; i < uses.size(); i++) {
    if (!uses[i].isRegister()) continue;
    if (function_.isPhi(id)) {
      accesses.readOnEdge(uses[i].reg(), uses[i - 1].block(), id, i);
    } else {
      accesses.read(uses[i].reg());
    }
  }
}

void RegisterScheme::listDefs(InstructionId id, VariableAccesses& accesses) const {
  for (const Operand& def : function_.defs(id)) {
    if (def.isRegister()) accesses.write(def.reg());
  }
}

void RegisterScheme::listAccesses(BlockId block, VariableAccesses& accesses) {
  if (block == function_.entry()) {
    for (const Operand& parameter : function_.parameters) {
      if (parameter.isRegister()) accesses.write(parameter.reg());
    }
  }
  for (const InstructionId id : function_.instructionsOf(block)) {
    listUses(id, accesses);
    listDefs(id, accesses);
  }
}

InstructionId RegisterScheme::newPhiInstruction(BlockId block, RegisterId base, size_t predecessorCount) {
  return function_.addPhi(block, function_.operandFor(base), predecessorCount);
}

RegisterId RegisterScheme::newRenamedRegister(RegisterId base) {
  Register version = function_.registers[base];
  version.isVersion = true;
  return function_.registers.push(version);
}

void RegisterScheme::renameUses(InstructionId id, ReachingDefinitionsSet& definitions) const {
  if (function_.isPhi(id)) return;
  for (Operand& use : function_.uses(id)) {
    if (use.isRegister()) definitions.renameUse(use, function_.registers[use.reg()].type);
  }
}

void RegisterScheme::renameDefs(InstructionId id, ReachingDefinitionsSet& definitions) const {
  for (Operand& def : function_.defs(id)) {
    if (def.isRegister()) def.id = definitions.renameDefinitionRegister(def.reg()).index;
  }
}

void RegisterScheme::renameBasicBlock(BlockId block, ReachingDefinitionsSet& definitions) {
  if (block == function_.entry()) {
    for (const Operand& parameter : function_.parameters) {
      if (parameter.isRegister()) definitions.setReachingDefinition(parameter.reg(), parameter.reg());
    }
  }
  for (const InstructionId id : function_.instructionsOf(block)) {
    renameUses(id, definitions);
    renameDefs(id, definitions);
  }
}

void RegisterScheme::addForwardingRegister(InstructionId phi, BlockId predecessor, RegisterId value) {
  function_.addPhiInput(phi, predecessor, function_.operandFor(value));
}

}  // namespace usm
