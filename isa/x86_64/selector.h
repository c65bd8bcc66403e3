#pragma once

#include "isa/portable/selection/selector.h"
#include "isa/x86_64/emit.h"
#include "isa/x86_64/features.h"

namespace usm::x86_64 {

// A second operand, ready to be emitted.
struct Source {
  Shape shape;
  Operand first;
  Operand index;
};

// The selector, as the patterns in other files see it. selection.cpp has the baseline's scalar patterns.
class X86Selector : public portable::Selector {
 public:
  using Selector::conditionOf, Selector::sumOf;
  using Selector::constantOf, Selector::maskOfShuffle, Selector::vectorDefinitionOf;
  using Selector::definitionOf, Selector::foldableLoad, Selector::hasOneUse, Selector::localDefinitionOf;
  using Selector::emitCopy, Selector::refuse, Selector::temporary, Selector::use;
  using Selector::firstTemporary, Selector::isInLoop, Selector::isOnlySummed, Selector::repeatableLoad,
      Selector::symbolOf;
  using Selector::function, Selector::inserter, Selector::isDemanded, Selector::machine, Selector::optimizes;

  // With AVX it takes an SSE row's VEX form, since processors are slow to change between the two.
  [[gnu::always_inline]] InstructionId emit(size_t row, OperandList defs, OperandList uses) const {
    return Selector::emit(machine().has(feature::Avx) ? vexRowOf(row) : row, defs, uses);
  }

  // `before` and `after` are the uses that stand around the source; either may be none.
  void emitWith(Op op, Size size, OperandList defs, const Operand& before, const Source& source,
                const Operand& after = {}) const {
    std::array<Operand, 4> uses;
    size_t count = 0;
    if (!before.isNone()) uses[count++] = before;
    uses[count++] = source.first;
    if (source.shape == Shape::RM) uses[count++] = source.index;
    if (!after.isNone()) uses[count++] = after;
    emit(rowFor(op, size, source.shape), defs, std::span<const Operand>(uses.data(), count));
  }

  // Whether the instruction that is being selected is the only one to read it.
  bool endsHere(const Operand& value) const { return hasOneUse(value) && localDefinitionOf(value); }

  virtual Address addressOf(const Operand& value) = 0;
  // Of a scalar. It is in memory if it is a float constant or a load that folds.
  virtual Source inRegisterOrMemory(const Operand& value) = 0;
  // Sets the flags, and gives the code under which the condition holds.
  virtual Cc compare(const portable::Condition& condition) = 0;
};

}  // namespace usm::x86_64
