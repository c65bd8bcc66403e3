#pragma once

#include "engine/ssa/ssa_construction_scheme.h"

namespace usm {

// Every virtual register is a variable, read and written by the operands that name it. A parameter is
// defined on entry and keeps its register.
class RegisterScheme : public SsaConstructionScheme {
 public:
  explicit RegisterScheme(Function& function) : function_(function) {}

  void listAccesses(BlockId block, VariableAccesses& accesses) override;
  InstructionId newPhiInstruction(BlockId block, RegisterId base, size_t predecessorCount) override;
  RegisterId newRenamedRegister(RegisterId base) override;
  void renameBasicBlock(BlockId block, ReachingDefinitionsSet& definitions) override;
  void addForwardingRegister(InstructionId phi, BlockId predecessor, RegisterId value) override;

 protected:
  void listUses(InstructionId id, VariableAccesses& accesses) const;
  void listDefs(InstructionId id, VariableAccesses& accesses) const;
  void renameUses(InstructionId id, ReachingDefinitionsSet& definitions) const;
  void renameDefs(InstructionId id, ReachingDefinitionsSet& definitions) const;

  Function& function_;
};

}  // namespace usm
