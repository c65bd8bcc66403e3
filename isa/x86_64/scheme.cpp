#include "engine/plugin/target_parts.h"
#include "isa/x86_64/vector/instructions.h"
#include "schemes/machine_register_scheme.h"

namespace usm::x86_64 {
namespace {

// Adds to the rows what depends on the operands: whether an instruction really reads what it names.
class X86Scheme final : public MachineRegisterScheme {
 public:
  using MachineRegisterScheme::MachineRegisterScheme;

 protected:
  void completeInstruction(const OpcodeRow& row, std::vector<Operand>& defs,
                           std::vector<Operand>& uses) override {
    const Op op = Encoding::of(row).op;
    // A whole register minus, or xor, itself is zero whatever it held.
    const bool cancels = (op == Op::Xor || op == Op::Sub) && row.useCount == 2 && row.def(0).bits >= 32;
    if (cancels && uses[0] == uses[1] && uses[0] != Operand::machine(Rsp)) {
      uses[0] = uses[1] = Operand::undefined(Type::I64);
    }
    if (op == Op::Vector && row.useCount == 2 && uses[0] == uses[1] &&
        cancelsItself(mnemonicOfRow(static_cast<size_t>(&row - rows().data()))))
      uses[0] = uses[1] = Operand::undefined(Type::V128);
    // They change every vector register, and one of them keeps the lower halves.
    if (row.has(trait::MoreRegisters) && defs.empty() && uses.empty()) {
      for (const MachineRegister reg : RegistersIn{registerFile().allocatable[1]}) {
        defs.push_back(Operand::machine(reg));
        if (op == Op::VZeroUpper) uses.push_back(Operand::machine(reg));
      }
    }
    // A shift sets all the flags, unless its count is zero. A rotation keeps most of them.
    constexpr int64_t countMask = 31;
    if (isPlainShift(op) && uses[1].isImmediate() && (uses[1].value & countMask) != 0) {
      uses[2] = Operand::undefined(Type::Flags).withDetail(Flags);
    }
  }
};

}  // namespace

std::unique_ptr<SsaConstructionScheme> newScheme(Function& function) {
  return newMachineScheme<X86Scheme>(function);
}

}  // namespace usm::x86_64
