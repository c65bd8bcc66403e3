#include "engine/ir/inline_assembly.h"
#include "isa/portable/operand_check.h"

namespace usm::portable {
namespace {

class AssemblyCheck : OperandCheck {
 public:
  using OperandCheck::OperandCheck;

  void run() const {
    const InlineAssembly assembly = function_.assemblyOf(id_);
    const Constraints constraints(assembly.constraints, instruction_.location);
    counts(constraints.defCount, constraints.useCount);
    for (const Operand& operand : function_.operands(id_))
      expect(!operand.isBlock() && !isWide(operand.type), operand, "a vector, or at most 64 bits");
    if (constraints.labelCount != 0) same(defs_.back(), Type::I32);
    for (const Constraint& each : constraints) {
      if (each.isIndirect && each.isUse()) address(uses_[each.position]);
      require(!each.isTied() || !(each.isIndirect || constraints[each.tie].isIndirect),
              "cannot tie an operand that is in memory");
      require(each.bits == 0, "takes the widths of its operands from their types");
      const bool hasEffect =
          each.isIndirect || each.kind == Constraint::Kind::Label || each.name() == "memory";
      require(!hasEffect || instruction_.opcode != PureAssembly,
              "can have no label, and cannot touch memory");
    }
  }
};

}  // namespace

void verifyInlineAssembly(const Function& function, InstructionId id, bool knowsTypes) {
  AssemblyCheck(function, id, knowsTypes).run();
}

}  // namespace usm::portable
