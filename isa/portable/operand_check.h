#pragma once

#include "engine/ir/function.h"
#include "isa/portable/opcodes.h"

namespace usm::portable {

// The words in which the type rules are written. Each fails with a message about the instruction.
class OperandCheck {
 public:
  // Without `knowsTypes`, it checks only the number of operands and where the labels are.
  OperandCheck(const Function& function, InstructionId id, bool knowsTypes = true)
      : function_(function),
        knowsTypes_(knowsTypes),
        id_(id),
        instruction_(function[id]),
        name_(instruction_.opcode == core::Copy ? "mov" : function.rowOf(id).name()),
        defs_(function.defs(id)),
        uses_(function.uses(id)) {}

 protected:
  std::string nameOf(Type type) const { return function_.module().types.nameOf(type); }
  void require(bool holds, std::string_view rule) const {
    if (!holds) fail(instruction_.location, "'{}' {}", name_, rule);
  }
  void counts(size_t defCount, size_t useCount) const {
    if (defs_.size() == defCount && uses_.size() == useCount) return;
    fail(instruction_.location, "'{}' takes {} target{} and {} operand{}, not {} and {}", name_, defCount,
         defCount == 1 ? "" : "s", useCount, useCount == 1 ? "" : "s", defs_.size(), uses_.size());
  }
  void expect(bool holds, const Operand& operand, std::string_view wanted) const {
    if (holds || (!knowsTypes_ && !operand.isBlock() && wanted != "a label")) return;
    fail(instruction_.location, "type mismatch: '{}' needs {} here, not {}", name_, wanted,
         operand.isBlock() ? "a label" : nameOf(operand.type));
  }
  void same(const Operand& operand, Type type) const {
    if (operand.type != type || operand.isBlock()) expect(false, operand, nameOf(type));
  }
  void integer(const Operand& operand) const { expect(isInteger(operand.type), operand, "an integer"); }
  void floating(const Operand& operand) const { expect(isFloat(operand.type), operand, "a float"); }
  void label(const Operand& operand) const { expect(operand.isBlock(), operand, "a label"); }
  void address(const Operand& operand) const { same(operand, Type::I64); }
  void count(const Operand& operand, std::string_view rule) const {
    same(operand, Type::I64);
    require(operand.isImmediate() && operand.value >= 0, rule);
  }
  void choice(const Operand& operand, int64_t lowest, int64_t highest) const {
    same(operand, Type::I64);
    if (!operand.isImmediate() || operand.value < lowest || operand.value > highest)
      fail(instruction_.location, "'{}' needs a constant from {} to {} here", name_, lowest, highest);
  }

  void integerLanes(const Operand& operand) const {
    expect(hasIntegerLanes(operand.type), operand, isVector(operand.type) ? "integer lanes" : "an integer");
  }
  void floatLanes(const Operand& operand) const {
    expect(hasFloatLanes(operand.type), operand, isVector(operand.type) ? "float lanes" : "a float");
  }
  // Of any conversion but a bitcast.
  void convertsLanes(const Operand& to, const Operand& from) const {
    const Opcode opcode = instruction_.opcode;
    has(opcode, traits::ToFloat) ? floatLanes(to) : integerLanes(to);
    takesIntegers(opcode) ? integerLanes(from) : floatLanes(from);
    if (opcode == Trunc || opcode == FTrunc || isSaturatingTrunc(opcode)) {
      require(laneBitsOf(to.type) < laneBitsOf(from.type), "needs a target narrower than its operand");
    } else if (opcode == SExt || opcode == ZExt || opcode == FExt) {
      require(laneBitsOf(to.type) > laneBitsOf(from.type), "needs a target wider than its operand");
    } else if (opcode == FromHalf) {
      same(from, withLanesOf(from.type, Type::I16));
      same(to, withLanesOf(to.type, Type::F32));
    } else if (opcode == ToHalf) {
      same(to, withLanesOf(to.type, Type::I16));
    }
  }

  const Function& function_;
  const bool knowsTypes_;
  const InstructionId id_;
  const Instruction& instruction_;
  std::string_view name_;
  std::span<const Operand> defs_;
  std::span<const Operand> uses_;
};

void verifyInlineAssembly(const Function& function, InstructionId id, bool knowsTypes);

// The rules of an instruction that computes with vectors, and does not merely move one.
void verifyVectorInstruction(const Function& function, InstructionId id, bool knowsTypes);

}  // namespace usm::portable
