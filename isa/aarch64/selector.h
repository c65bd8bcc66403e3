#pragma once

#include "isa/aarch64/emit.h"
#include "isa/portable/selection/selector.h"

namespace usm::aarch64 {

struct Address {
  Operand base;
  Operand index;
  Indexing indexing = Indexing::Whole;
};

// The selector, as the patterns in vector/ and intrinsics/ see it. selection.cpp has the scalar patterns.
class ArmSelector : public portable::Selector {
 public:
  using Selector::conditionOf, Selector::sumOf;
  using Selector::constantOf, Selector::maskOfShuffle, Selector::vectorDefinitionOf;
  using Selector::definitionOf, Selector::foldableLoad, Selector::hasOneUse, Selector::localDefinitionOf;
  using Selector::emit, Selector::emitCopy, Selector::refuse, Selector::temporary, Selector::use;
  using Selector::function, Selector::inserter, Selector::isDemanded, Selector::machine, Selector::optimizes;

  Operand compute(size_t row, Type type, OperandList uses) const {
    const Operand result = temporary(type);
    emit(row, {result}, uses);
    return result;
  }
  // For a field in which register 31 is the zero register.
  Operand useOrZero(const Operand& value) {
    const bool isZero = value.isImmediate() && value.value == 0 && isInteger(value.type);
    return isZero ? Operand::machine(Zero) : use(value);
  }

  // The operands with which a load or a store of this size reaches the address.
  virtual Address addressOf(const Operand& value, Size size) = 0;
  // Sets the flags, and gives the code under which the condition holds.
  virtual Cc compare(const portable::Condition& condition) = 0;
};

}  // namespace usm::aarch64
