#pragma once

#include "engine/graph/dominator_tree.h"
#include "isa/portable/opcodes.h"

namespace usm::passes {

// The five ways in which two integers can compare, a bit each: equal, or less or greater as signed numbers
// and as unsigned ones.
using Outcomes = unsigned;
constexpr Outcomes anyOutcome = 0b11111;

constexpr Outcomes outcomesOf(Opcode comparison) {
  constexpr Outcomes equal = 0b00001;
  constexpr Outcomes less = 0b00110;
  constexpr Outcomes greater = 0b11000;
  constexpr Outcomes below = 0b01010;
  constexpr Outcomes above = 0b10100;
  switch (comparison) {
    case portable::Eq: return equal;
    case portable::Lt: return less;
    case portable::Le: return less | equal;
    case portable::Gt: return greater;
    case portable::Ge: return greater | equal;
    case portable::ULt: return below;
    case portable::ULe: return below | equal;
    case portable::UGt: return above;
    case portable::UGe: return above | equal;
    default: return less | greater;
  }
}

// Bounds of an integer, as a signed and as an unsigned number.
struct Range {
  static Range of(const Operand& constant);
  static Range within(uint64_t possibleBits, Type type);

  int64_t least = 0;
  int64_t most = 0;
  uint64_t lowest = 0;
  uint64_t highest = 0;
};

Outcomes outcomesBetween(const Range& left, const Range& right);

// What the branches that lead to a block have shown of integers. Blocks come in dominator preorder.
class Conditions {
 public:
  void reset(const Function& function, const DominatorTree& dominators);
  // It holds in all that `block` dominates.
  void assume(Opcode comparison, const Operand& left, const Operand& right, BlockId block);

  Outcomes outcomesBetween(const Operand& left, const Operand& right, BlockId block);
  void narrow(Range& range, const Operand& value, BlockId block);
  // The constant that a register equals, or none.
  Operand constantOf(const Operand& value, BlockId block);

 private:
  using FactId = Id<struct FactTag>;
  struct Fact {
    Operand other;
    Opcode comparison = 0;
    BlockId block;
    FactId older;
  };

  FactId newestOf(const Operand& value, BlockId block);
  template <class Visit>
  void forEachFact(const Operand& value, BlockId block, Visit visit);

  const DominatorTree* dominators_ = nullptr;
  IdVector<RegisterId, FactId> newest_;
  IdVector<FactId, Fact> facts_;
};

}  // namespace usm::passes
