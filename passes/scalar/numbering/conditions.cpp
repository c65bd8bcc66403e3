#include "passes/scalar/numbering/conditions.h"

#include "passes/analysis/instructions.h"

namespace usm::passes {

using namespace portable;

Range Range::of(const Operand& constant) {
  const uint64_t bits = zeroExtend(constant.value, bitsOf(constant.type));
  return {constant.value, constant.value, bits, bits};
}

Range Range::within(uint64_t possibleBits, Type type) {
  const uint64_t all = zeroExtend(-1, bitsOf(type));
  const uint64_t bits = possibleBits & all;
  return {bits > all >> 1 ? ~static_cast<int64_t>(all >> 1) : 0, static_cast<int64_t>(bits & all >> 1), 0,
          bits};
}

Outcomes outcomesBetween(const Range& left, const Range& right) {
  Outcomes possible = anyOutcome;
  if (left.most <= right.least) possible &= outcomesOf(left.most < right.least ? Lt : Le);
  if (left.least >= right.most) possible &= outcomesOf(left.least > right.most ? Gt : Ge);
  if (left.highest <= right.lowest) possible &= outcomesOf(left.highest < right.lowest ? ULt : ULe);
  if (left.lowest >= right.highest) possible &= outcomesOf(left.lowest > right.highest ? UGt : UGe);
  return possible;
}

void Conditions::reset(const Function& function, const DominatorTree& dominators) {
  dominators_ = &dominators;
  newest_.assign(function.registers.size());
  facts_.clear();
}

Conditions::FactId Conditions::newestOf(const Operand& value, BlockId block) {
  if (!value.isRegister() || value.id >= newest_.size()) return {};
  FactId& id = newest_[value.reg()];
  while (id && !dominators_->dominates(facts_[id].block, block)) id = facts_[id].older;
  return id;
}

template <class Visit>
void Conditions::forEachFact(const Operand& value, BlockId block, Visit visit) {
  constexpr int mostConsulted = 6;  // the newest facts, so that a query takes constant time
  int count = 0;
  for (FactId id = newestOf(value, block); id && count++ < mostConsulted; id = facts_[id].older)
    visit(facts_[id]);
}

void Conditions::assume(Opcode comparison, const Operand& left, const Operand& right, BlockId block) {
  if (!isInteger(left.type) || !isComputable(left.type) || left.isUndefined() || right.isUndefined()) return;
  const auto add = [&](const Operand& value, Opcode how, const Operand& other) {
    if (!value.isRegister()) return;
    if (value.id >= newest_.size()) newest_.resize(size_t{value.id} + 1);
    newest_[value.reg()] = facts_.push({other, how, block, newestOf(value, block)});
  };
  add(left, comparison, right);
  add(right, mirrorOf(comparison), left);
}

Outcomes Conditions::outcomesBetween(const Operand& left, const Operand& right, BlockId block) {
  Outcomes possible = anyOutcome;
  forEachFact(left, block, [&](const Fact& fact) {
    if (isSameValue(fact.other, right)) possible &= outcomesOf(fact.comparison);
  });
  return possible;
}

Operand Conditions::constantOf(const Operand& value, BlockId block) {
  const FactId id = newestOf(value, block);
  return id && facts_[id].comparison == Eq && facts_[id].other.isImmediate() ? facts_[id].other : Operand();
}

void Conditions::narrow(Range& range, const Operand& value, BlockId block) {
  const Range whole = Range::within(UINT64_MAX, value.type);
  forEachFact(value, block, [&](const Fact& fact) {
    if (!fact.other.isImmediate()) return;
    const Range bound = Range::of(fact.other);
    const auto implies = [&](Opcode other) {
      return (outcomesOf(fact.comparison) & ~outcomesOf(other)) == 0;
    };
    if (implies(Le))
      range.most = std::min(range.most, bound.most - (implies(Lt) && bound.most != whole.least));
    if (implies(Ge))
      range.least = std::max(range.least, bound.least + (implies(Gt) && bound.least != whole.most));
    if (implies(ULe))
      range.highest = std::min(range.highest, bound.highest - (implies(ULt) && bound.highest != 0));
    if (implies(UGe) || (implies(Ne) && bound.lowest == 0))
      range.lowest = std::max(range.lowest, bound.lowest + (implies(Ne) && bound.lowest != whole.highest));
  });
  if (range.least < 0 && range.highest > static_cast<uint64_t>(whole.most)) return;
  // It is not negative, so both readings are the same number.
  range.lowest = std::max(range.lowest, static_cast<uint64_t>(std::max<int64_t>(range.least, 0)));
  range.highest = std::min(range.highest, static_cast<uint64_t>(std::max<int64_t>(range.most, 0)));
  range.least = static_cast<int64_t>(range.lowest);
  range.most = static_cast<int64_t>(range.highest);
}

}  // namespace usm::passes
