#pragma once

#include "isa/portable/selection/selector.h"
#include "isa/portable/selection/sign_extensions.h"
#include "isa/riscv64/instructions.h"

namespace usm::riscv64 {

constexpr Operand zero = Operand::machine(Zero);

inline bool isZero(const Operand& operand) { return operand.isImmediate() && operand.value == 0; }

// What the files of patterns share. Every result of up to 32 bits has to be sign-extended from 32, unless it
// is that of a bitwise operation.
class RiscvSelector : public portable::Selector {
 public:
  using Selector::hasOneUse, Selector::localDefinitionOf, Selector::machine, Selector::use;

  void put(Op op, const Operand& target, OperandList uses) const { emit(rowFor(op), {target}, uses); }
  Operand compute(Op op, OperandList uses) const {
    const Operand result = temporary(Type::I64);
    put(op, result, uses);
    return result;
  }

  Operand read(const Operand& value) { return isZero(value) && isInteger(value.type) ? zero : use(value); }
  // Sign-extended, for an instruction that reads the whole register.
  Operand readWhole(const Operand& value) {
    const bool isWhole = value.type == Type::I64 || extensions_.isExtended(value);
    return isWhole ? read(value) : compute(Op::AddIW, {use(value), portable::word(0)});
  }

 protected:
  void prepare(Function& lowered) override { extensions_.removeNeedless(lowered); }

 private:
  portable::SignExtensions extensions_;
};

// In bit_manipulation.cpp. Each gives false if the machine has no extension that does better than the base.
bool selectBitManipulation(RiscvSelector& selector, const portable::Node& node);
// The low `bits` of the value, extended and then shifted left.
bool selectShortExtension(RiscvSelector& selector, const Operand& target, const Operand& value, int64_t bits,
                          bool isSigned, int64_t shift);

}  // namespace usm::riscv64
