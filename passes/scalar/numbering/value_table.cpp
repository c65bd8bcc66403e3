#include "passes/scalar/numbering/value_table.h"

namespace usm::passes {

using namespace portable;

// Near the newest operand's own number, because a large function's table would not stay in the cache
// otherwise.
ValueTable::EntryId& ValueTable::bucketOf(const Expression& expression) {
  uint64_t hash = uint64_t{expression.opcode} << typeCodeBits | codeOf(expression.type);
  uint32_t newest = 0;
  for (const Operand& operand : expression.operands) {
    hash = (std::rotl(hash, 23) + operand.id + static_cast<uint64_t>(operand.value)) * 0x9E3779B97F4A7C15;
    if (operand.isRegister()) newest = std::max(newest, operand.id);
  }
  // An entry that does not dominate this block dominates no later one.
  EntryId& first = buckets_[(newest + (hash >> 54)) & (buckets_.size() - 1)];
  while (first && !dominators_->dominates(entries_[first].block, at_.block)) first = entries_[first].older;
  return first;
}

void ValueTable::reset(Function& function, Workspace& workspace) {
  function_ = &function;
  dominators_ = &workspace.dominators(function);
  definitions.compute(function);
  aliases.compute(function, workspace);
  conditions.reset(function, *dominators_);
  entries_.clear();
  buckets_.assign(std::bit_ceil(function.registers.size() + 16), {});
  possibleBits_.assign(function.registers.size(), UINT64_MAX);
}

Expression ValueTable::expressionOf(InstructionId id) const {
  const Instruction& instruction = (*function_)[id];
  Expression expression{instruction.opcode,
                        function_->defs(id)[0].type,
                        {},
                        (instruction.flags & Instruction::NoSignedWrap) != 0};
  std::ranges::copy(function_->uses(id), expression.operands.begin());
  return expression;
}

Operand ValueTable::find(const Expression& expression) {
  constexpr int mostCompared = 24;  // so that a crowded bucket cannot make the pass quadratic
  int count = 0;
  for (EntryId at = bucketOf(expression); at && count++ < mostCompared; at = entries_[at].older) {
    if (entries_[at].expression != expression) continue;
    const Operand value = Operand::of(entries_[at].value, expression.type);
    if (!expression.hasNoSignedWrap) (*function_)[definitions.of(value)].flags &= ~Instruction::NoSignedWrap;
    return value;
  }
  return {};
}

void ValueTable::add(const Expression& expression, const Operand& value) {
  EntryId& newest = bucketOf(expression);
  newest = entries_.push({expression, value.reg(), at_.block, newest});
  if (isArithmetic(expression.opcode)) setPossibleBits(value, possibleBits(expression));
}

InstructionId ValueTable::insert(Opcode opcode, OperandList defs, OperandList uses) {
  const InstructionId id = at_.add(opcode, defs, uses);
  definitions.note(*function_, at_.block, id);
  aliases.note(id);
  possibleBits_.resize(function_->registers.size(), UINT64_MAX);
  return id;
}

Operand ValueTable::make(Expression expression) {
  constexpr unsigned deepest = 8;  // simplifications may make expressions in turn, and must end
  depth_++;
  Operand value = depth_ <= deepest ? simplify(expression, *this) : Operand();
  depth_--;
  if (value.isNone()) value = find(expression);
  if (!value.isNone()) return value;
  value = function_->addTemporary(expression.type);
  const InstructionId id =
      insert(expression.opcode, {value},
             std::span<const Operand>(expression.operands).first(expression.operandCount()));
  if (expression.hasNoSignedWrap) (*function_)[id].flags = Instruction::NoSignedWrap;
  add(expression, value);
  return value;
}

uint64_t ValueTable::possibleBits(const Expression& expression) const {
  if (!isIntegerUpTo(expression.type, 64) || bitsOf(expression.type) == 0) return UINT64_MAX;
  const unsigned width = bitsOf(expression.type);
  const uint64_t all = zeroExtend(-1, width);
  if (isComparison(expression.opcode)) return 1;
  if (!isInteger(expression[0].type) || !isComputable(expression[0].type)) return all;
  const uint64_t a = possibleBits(expression[0]);
  const uint64_t b = expression[1].isNone() ? 0 : possibleBits(expression[1]);
  const auto between = [&](int low, int high) {
    return low >= 64 || high <= 0 ? 0 : zeroExtend(-1, std::min(high, 64)) >> low << low & all;
  };
  const auto top = [](uint64_t bits) { return static_cast<int>(std::bit_width(bits)); };
  const bool isByConstant = expression[1].isImmediate();
  switch (expression.opcode) {
    case And: return a & b;
    case Or:
    case Xor: return a | b;
    case Add: return (a & b) == 0 ? a | b : between(std::countr_zero(a | b), top(a | b) + 1);
    case Sub: return between(std::countr_zero(a | b), 64);
    case Mul: return between(std::countr_zero(a) + std::countr_zero(b), top(a) + top(b));
    case UDiv: return between(0, top(a));
    case URem: return between(0, std::min(top(a), top(b)));
    case Shl: return isByConstant ? a << b % width & all : between(std::countr_zero(a), 64);
    case Shr: return isByConstant ? a >> b % width : between(0, top(a));
    case SExt:
      return static_cast<uint64_t>(signExtend(static_cast<int64_t>(a), bitsOf(expression[0].type))) & all;
    case ZExt:
    case Trunc: return a & all;
    case UMin: return between(0, std::min(top(a), top(b)));
    case Min:
    case Max:
    case UMax: return a | b;
    case Select: return b | possibleBits(expression[2]);
    case Clz:
    case Ctz:
    case Popcount: return between(0, top(width));
    default: return all;
  }
}

Range ValueTable::rangeOf(const Operand& value) {
  if (value.isImmediate()) return Range::of(value);
  Range range = Range::within(possibleBits(value), value.type);
  if (const InstructionId id = definitions.of(value); id && (*function_)[id].opcode == SExt) {
    const Range narrow = Range::within(UINT64_MAX, function_->uses(id)[0].type);
    range.least = std::max(range.least, narrow.least);
    range.most = std::min(range.most, narrow.most);
  }
  if (value.isRegister()) conditions.narrow(range, value, at_.block);
  return range;
}

bool ValueTable::isNeverNull(const Operand& value) const {
  if (value.isSymbol()) {
    const Symbol& symbol = function_->module().symbols[value.symbol()];
    return value.value == 0 && value.type == Type::I64 &&
           (symbol.isDefined || symbol.linkage != Linkage::Weak);
  }
  const InstructionId id = definitions.of(value);
  return id && (*function_)[id].opcode == StackSlot;
}

std::optional<bool> ValueTable::decide(Opcode comparison, const Operand& left, const Operand& right) {
  Outcomes possible = isSameValue(left, right) && !left.isUndefined() ? outcomesOf(Eq) : anyOutcome;
  if (right.isImmediate() && right.value == 0 && isNeverNull(left)) possible &= outcomesOf(Ne);
  possible &=
      conditions.outcomesBetween(left, right, at_.block) & outcomesBetween(rangeOf(left), rangeOf(right));
  if ((possible & outcomesOf(comparison)) == 0) return false;
  if ((possible & ~outcomesOf(comparison)) == 0) return true;
  return std::nullopt;
}

}  // namespace usm::passes
