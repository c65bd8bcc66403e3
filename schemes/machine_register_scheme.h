#pragma once

#include <vector>

#include "engine/ir/register_file.h"
#include "schemes/register_scheme.h"

namespace usm {

// SSA over machine code, whose variables are the virtual registers and the machine's own. It first
// writes out what instructions leave unsaid: implicit operands such as the flags, the old value under a
// partial write, and the registers of parameters, calls and returns. Each definition of %rax then
// becomes a version that lives in %rax; the plain name stays for the value on entry. A call leaves the
// registers that its convention clobbers undefined.
class MachineRegisterScheme : public RegisterScheme {
 public:
  explicit MachineRegisterScheme(Function& function);

  void listAccesses(BlockId block, VariableAccesses& accesses) override;
  void renameBasicBlock(BlockId block, ReachingDefinitionsSet& definitions) override;
  void finish() override;

  // Must run before the engine does.
  void makeOperandsExplicit();

 protected:
  // For what the roles of a row cannot say. May append to or change the operands.
  virtual void completeInstruction(const OpcodeRow& /*row*/, std::vector<Operand>& /*defs*/,
                                   std::vector<Operand>& /*uses*/) {}
  // Where a call leaves the address to return to, if its row cannot say so.
  virtual MachineRegister linkWrittenByCalls() const { return noMachineRegister; }
  // Where a return finds its address, if not on the stack.
  virtual MachineRegister linkRegister() const { return noMachineRegister; }

 private:
  const Convention& ownConvention() const { return file_.conventions[function_.signature().convention]; }
  const Convention& conventionOf(InstructionId call) const {
    return file_.conventions[function_.callSiteOf(call).convention];
  }
  template <class Visit>
  void forEachClobbered(InstructionId call, Visit visit) const;

  void bindParameters();
  void addImplicitOperands(const OpcodeRow& row);
  void followConvention(std::span<Operand> operands, const Convention& convention,
                        const Convention::Registers& lists, Location location,
                        RegisterMask alsoNamed = 0) const;
  void addConventionOperands(InstructionId id);
  RegisterMask resultRegisters() const;
  void makeVariable(Operand& operand);

  const RegisterFile& file_;
  std::vector<RegisterId> variables_;  // by machine register

  std::vector<Operand> defs_;
  std::vector<Operand> uses_;
};

// For Isa::newScheme.
template <class Scheme>
std::unique_ptr<SsaConstructionScheme> newMachineScheme(Function& function) {
  auto scheme = std::make_unique<Scheme>(function);
  scheme->makeOperandsExplicit();
  return scheme;
}

}  // namespace usm
