

#include "engine/plugin/target_parts.h"
#include "isa/aarch64/emit.h"
#include "schemes/machine_register_scheme.h"

namespace usm::aarch64 {
namespace {

constexpr Operand link = Operand::machine(Link);

// Writes out the link register. It cannot be a role of calls and returns, where it would take the place of
// the first result.
class ArmScheme final : public MachineRegisterScheme {
 public:
  explicit ArmScheme(Function& function) : MachineRegisterScheme(function) {
    for (const BlockId block : function.layout()) {
      const InstructionId last = function[block].last;
      if (function[last].opcode != function.isa->opcodeOf(rowFor(Op::RetResults))) continue;
      std::vector<Operand> uses{link};
      uses.insert(uses.end(), function.uses(last).begin(), function.uses(last).end());
      function.setOperands(last, {}, uses);
      function[last].opcode = function.isa->opcodeOf(rowFor(Op::Ret));
    }
  }

 protected:
  MachineRegister linkRegister() const override { return Link; }
  MachineRegister linkWrittenByCalls() const override { return Link; }
};

}  // namespace

std::unique_ptr<SsaConstructionScheme> newScheme(Function& function) {
  return newMachineScheme<ArmScheme>(function);
}

}  // namespace usm::aarch64
