// Identities of wrapping integers, and the few that floats have. Constants move to the right, and small
// addends of an address move outwards, where alias analysis and addressing modes find them. A rule looks at
// the definitions of its operands and no deeper, so sharing cannot make it slow.
//
// What a branch has shown holds only where the instruction stands. So it may decide a comparison, which then
// is a constant, but it never changes an instruction, which a later pass might move above that branch.
#include "passes/analysis/rounding.h"
#include "passes/scalar/numbering/value_table.h"

namespace usm::passes {
namespace {

using namespace portable;

// A constant this small is likely to be the offset of a field or an element, which an address can absorb.
constexpr unsigned displacementBits = 20;
// Of a factor that is distributed over such an offset. Their product still fits 32 bits.
constexpr unsigned strideBits = 12;

int64_t wrapped(uint64_t value) { return static_cast<int64_t>(value); }
bool isOffset(const Operand& value) {
  return value.isImmediate() && value.type == Type::I64 && fitsSigned(value.value, displacementBits);
}

class Algebra {
 public:
  Algebra(Expression& expression, ValueTable& table)
      : it_(expression),
        table_(table),
        type_(expression.type),
        a_(expression.operands[0]),
        b_(expression.operands[1]) {}

  Operand run() {
    bool isConstant = true;
    if (!isComputable(type_)) return {};
    for (Operand& operand : std::span(it_.operands).first(it_.operandCount())) {
      if (!isComputable(operand.type)) return {};
      if (operand.isUndefined()) operand = Operand::immediate(operand.type, 0);
      isConstant &= operand.isImmediate();
    }
    if (isConstant)
      return fold(table_.function(), it_.opcode, type_, std::span(it_.operands).first(it_.operandCount()));
    if (it_.opcode == Select) return select();
    orderOperands();
    left_ = table_.definitionOf(a_);
    if (isFloat(a_.type) || isFloat(type_)) return onFloats();
    if (table_.possibleBits(it_) == 0) return constant(0);
    width_ = bitsOf(type_);
    right_ = table_.definitionOf(b_);
    if (b_.isImmediate()) bits_ = zeroExtend(b_.value, bitsOf(b_.type));
    return onIntegers();
  }

 private:
  Operand constant(int64_t value) const { return Operand::constant(type_, value); }
  Operand make(Opcode opcode, const Operand& a, const Operand& b = {}) const {
    return table_.make({opcode, type_, {a, b}});
  }
  Operand make(Opcode opcode, const Operand& a, int64_t b) const { return make(opcode, a, constant(b)); }
  Operand resize(const Operand& value, Opcode extension = ZExt) const {
    return value.type == type_ ? value
                               : make(bitsOf(value.type) < bitsOf(type_) ? extension : Opcode{Trunc}, value);
  }
  bool isNatural(const Operand& value) const {
    return table_.possibleBits(value) >> (bitsOf(value.type) - 1) == 0;
  }

  void orderOperands() {
    const bool commutes = it_.opcode == Add || it_.opcode == Mul || isBitwise(it_.opcode) ||
                          isAnyOf(it_.opcode, Min, Max, UMin, UMax);
    const auto rank = [](const Operand& it) {
      return std::pair(it.isImmediate() ? 2 : it.isSymbol() ? 1 : 0, it.id);
    };
    if ((!commutes && !isComparison(it_.opcode)) || rank(a_) <= rank(b_)) return;
    std::swap(a_, b_);
    if (!commutes) it_.opcode = mirrorOf(it_.opcode);
  }

  Operand onFloats() {
    const bool undoes = (it_.opcode == left_.opcode && (it_.opcode == Bitcast || it_.opcode == Neg)) ||
                        (it_.opcode == FTrunc && left_.opcode == FExt &&
                         !table_.function().symbol().options.hasDynamicRounding);
    if (undoes && left_[0].type == type_) return left_[0];
    if (it_.opcode == UToF && isNatural(a_)) it_.opcode = SToF;
    if (it_.opcode != Div || !b_.isImmediate()) return {};
    // Only a normal power of two has an exact reciprocal.
    const Operand one = *evaluate(SToF, type_, std::array{Operand::immediate(Type::I32, 1)});
    const Operand reciprocal = *evaluate(Div, type_, std::array{one, b_});
    const auto isPowerOfTwo = [&](const Operand& it) {
      const unsigned fractionBits = type_ == Type::F32 ? 23 : 52;
      const uint64_t exponent = zeroExtend(it.value, bitsOf(type_) - 1) >> fractionBits;
      return zeroExtend(it.value, fractionBits) == 0 && exponent != 0 &&
             exponent != (type_ == Type::F32 ? 255 : 2047);
    };
    if (isPowerOfTwo(b_) && isPowerOfTwo(reciprocal)) std::tie(it_.opcode, b_) = std::pair(Mul, reciprocal);
    return {};
  }

  Operand onIntegers() {
    switch (it_.opcode) {
      case Add: return add();
      case Sub: return subtract();
      case Mul: return multiply();
      case Div:
      case UDiv:
      case Rem:
      case URem: return divide();
      case And: return conjoin();
      case Or:
      case Xor: return disjoin();
      case Shl:
      case Shr:
      case Sar:
      case Rotl: return shift();
      case Rotr:
        return b_.isImmediate()
                   ? table_.make(
                         {Rotl, type_, {a_, Operand::immediate(Type::I32, wrapped(width_ - bits_ % width_))}})
                   : Operand();
      case Neg:
        if (left_.opcode == Sub) return make(Sub, left_[1], left_[0]);
        [[fallthrough]];
      case BSwap: return left_.opcode == it_.opcode ? left_[0] : Operand();
      case SExt: return extendSign();
      case ZExt: return extendZero();
      case Trunc: return truncate();
      default: return isComparison(it_.opcode) ? compare() : Operand();
    }
  }

  // (x op c) op d, as x op (c op d).
  Operand joinConstants() const {
    const Operand joined = *evaluate(it_.opcode, type_, std::array{left_[1], b_});
    int64_t exact = 0;
    const bool overflows = it_.opcode == Add ? __builtin_add_overflow(left_[1].value, b_.value, &exact)
                                             : __builtin_mul_overflow(left_[1].value, b_.value, &exact);
    const bool keepsSign =
        it_.hasNoSignedWrap && left_.hasNoSignedWrap && !overflows && exact == joined.value;
    return table_.make({it_.opcode, type_, {left_[0], joined}, keepsSign});
  }

  Operand add() {
    if (b_.isImmediate()) {
      if (bits_ == 0) return a_;
      if (a_.isSymbol()) return a_.withValue(wrapped(static_cast<uint64_t>(a_.value) + bits_));
      return left_.isWithConstant(Add) ? joinConstants() : Operand();
    }
    if (b_.isSymbol() && b_.value != 0 && fitsSigned(b_.value, displacementBits))
      return make(Add, make(Add, a_, b_.withValue(0)), b_.value);
    for (const auto& [one, other] : {std::pair(&left_, b_), {&right_, a_}}) {
      if (one->opcode == Neg) return make(Sub, other, (*one)[0]);
      if (one->opcode == Sub && (*one)[1] == other) return (*one)[0];
      if (one->opcode == Add && isOffset((*one)[1])) return make(Add, make(Add, (*one)[0], other), (*one)[1]);
    }
    return rotation();
  }

  Operand subtract() {
    if (a_ == b_) return constant(0);
    if (b_.isImmediate()) {
      const Operand negated = constant(wrapped(-bits_));
      return table_.make({Add, type_, {a_, negated}, it_.hasNoSignedWrap && negated != b_});
    }
    if (a_.isImmediate() && a_.value == 0) return make(Neg, b_);
    if (a_.isSymbol() && b_.isSymbol() && a_.id == b_.id)
      return constant(wrapped(static_cast<uint64_t>(a_.value) - static_cast<uint64_t>(b_.value)));
    if (right_.opcode == Neg) return make(Add, a_, right_[0]);
    if (right_.opcode == Sub && right_[0] == a_) return right_[1];
    for (const size_t i : {0, 1}) {
      if (left_.opcode == Add && left_[i] == b_) return left_[1 - i];
      if (right_.opcode == Add && right_[i] == a_) return make(Neg, right_[1 - i]);
    }
    if (left_.opcode == Add && right_.opcode == Add && left_[0] == right_[0] && left_[1].isImmediate() &&
        right_[1].isImmediate())
      return make(Sub, left_[1], right_[1]);
    return {};
  }

  // (x + c) * k, as x * k + c * k.
  Operand distribute(uint64_t factor) const {
    if (left_.opcode != Add || !isOffset(left_[1]) || !fitsSigned(wrapped(factor), strideBits)) return {};
    return make(Add, make(it_.opcode, left_[0], b_), left_[1].value * wrapped(factor));
  }

  Operand multiply() {
    if (!b_.isImmediate()) return {};
    if (bits_ == 1) return a_;
    if (b_.value == -1) return make(Neg, a_);
    if (left_.isWithConstant(Mul)) return joinConstants();
    // A shift could not say that it does not wrap, which a later extension would like to know.
    if (std::has_single_bit(bits_) && (!it_.hasNoSignedWrap || type_ == Type::I64))
      return make(Shl, a_, std::countr_zero(bits_));
    return distribute(bits_);
  }

  Operand divide() {
    const bool isQuotient = it_.opcode == Div || it_.opcode == UDiv;
    if (isNatural(a_) && isNatural(b_)) it_.opcode = isQuotient ? UDiv : URem;
    const bool isUnsigned = it_.opcode == UDiv || it_.opcode == URem;
    if (b_.isImmediate() && b_.value == 1) return isQuotient ? a_ : constant(0);
    if (isUnsigned && std::has_single_bit(bits_))
      return isQuotient ? make(Shr, a_, std::countr_zero(bits_)) : make(And, a_, wrapped(bits_ - 1));
    if (isQuotient) return {};
    const Operand quotient = table_.find({isUnsigned ? UDiv : Div, type_, {a_, b_}});
    return quotient.isNone() ? quotient : make(Sub, a_, make(Mul, quotient, b_));
  }

  // The operand, or a simpler one with the same bits under the mask.
  Operand underMask(uint64_t mask) const {
    if (left_.isWithConstant(And) && (mask & ~static_cast<uint64_t>(left_[1].value)) == 0) return left_[0];
    for (const size_t i : {0, 1}) {
      if ((left_.opcode == Or || left_.opcode == Xor) && (table_.possibleBits(left_[i]) & mask) == 0)
        return left_[1 - i];
    }
    return a_;
  }

  Operand conjoin() {
    if (a_ == b_) return a_;
    if (!b_.isImmediate()) return {};
    if ((table_.possibleBits(a_) & ~bits_) == 0) return a_;
    if (left_.isWithConstant(And)) return joinConstants();
    if (left_.isWithConstant(Or) && (b_.value & ~left_[1].value) == 0) return b_;
    const Operand simpler = underMask(bits_);
    return simpler == a_ ? Operand() : make(And, simpler, b_);
  }

  Operand negate(const Expression& comparison) const {
    if (!isComparison(comparison.opcode)) return {};
    if (isFloat(comparison[0].type) && !isEquality(comparison.opcode)) return {};
    return table_.make({negationOf(comparison.opcode), type_, comparison.operands});
  }

  Operand disjoin() {
    if (a_ == b_) return it_.opcode == Or ? a_ : constant(0);
    if (!b_.isImmediate()) return rotation();
    if (bits_ == 0) return a_;
    if (it_.opcode == Or && (table_.possibleBits(a_) & ~bits_) == 0) return b_;
    if (left_.isWithConstant(it_.opcode)) return joinConstants();
    return it_.opcode == Xor && bits_ == 1 ? negate(left_) : Operand();
  }

  // Two opposite shifts of one value. By a count of zero only `or` gives that value.
  Operand rotation() const {
    const auto& [up, down] = left_.opcode == Shl ? std::tie(left_, right_) : std::tie(right_, left_);
    if (up.opcode != Shl || down.opcode != Shr || up[0] != down[0]) return {};
    const auto isOpposite = [&](const Operand& one, const Operand& other) {
      const Expression count = table_.definitionOf(one);
      if (isIntegerBelow(one.type, 8) || !std::has_single_bit(width_)) return false;
      return (count.opcode == Neg && count[0] == other) ||
             (count.opcode == Sub && count[1] == other && count[0].isImmediate() &&
              count[0].value % width_ == 0);
    };
    const auto countOf = [&](const Expression& it) {
      return zeroExtend(it[1].value, bitsOf(it[1].type)) % width_;
    };
    const bool rotates = up[1].isImmediate() && down[1].isImmediate()
                             ? countOf(up) + countOf(down) == width_
                             : it_.opcode == Or && (isOpposite(up[1], down[1]) || isOpposite(down[1], up[1]));
    return rotates ? make(Rotl, up[0], up[1]) : Operand();
  }

  Operand shift() {
    if (!b_.isImmediate()) {
      const bool keepsLowBits = right_.opcode == SExt || right_.opcode == Trunc
                                    ? std::min(bitsOf(b_.type), bitsOf(right_[0].type)) >= 8
                                    : right_.isWithConstant(And) && (~right_[1].value & (width_ - 1)) == 0 &&
                                          !isIntegerBelow(b_.type, 8);
      const bool isSameCount = right_.opcode == ZExt || (std::has_single_bit(width_) && keepsLowBits);
      return isSameCount && isComputable(right_[0].type) ? make(it_.opcode, a_, right_[0]) : Operand();
    }
    const uint64_t count = bits_ % width_;
    if (count == 0) return a_;
    b_ = constant(wrapped(count));
    if (it_.opcode == Sar && isNatural(a_)) it_.opcode = Shr;
    if (isShift(left_.opcode) && left_[1].isImmediate() && it_.opcode != Rotl)
      return shiftAgain(zeroExtend(left_[1].value, bitsOf(left_[1].type)) % width_, count);
    if (it_.opcode == Shl) return distribute(uint64_t{1} << count);
    const Operand simpler = it_.opcode == Shr ? underMask(zeroExtend(-1, width_) >> count << count) : a_;
    return simpler == a_ ? Operand() : make(Shr, simpler, b_);
  }

  Operand shiftAgain(uint64_t first, uint64_t second) const {
    const uint64_t all = zeroExtend(-1, width_);
    if (left_.opcode == it_.opcode) {
      if (first + second >= width_ && it_.opcode != Sar) return constant(0);
      return make(it_.opcode, left_[0], wrapped(std::min<uint64_t>(first + second, width_ - 1)));
    }
    if (first != second) return {};
    if (it_.opcode == Shl) return make(And, left_[0], wrapped(all << first));
    if (left_.opcode != Shl) return {};
    if (it_.opcode == Shr) return make(And, left_[0], wrapped(all >> first));
    const auto kept = static_cast<unsigned>(width_ - first);
    if (kept != 8 && kept != 16 && kept != 32) return {};
    return make(SExt, table_.make({Trunc, integerType(kept), {left_[0]}}));
  }

  Operand extendSign() {
    if (left_.opcode == SExt || left_.opcode == ZExt) return make(left_.opcode, left_[0]);
    if (type_ == Type::I64 && left_.hasNoSignedWrap &&
        (left_.isWithConstant(Add) || left_.isWithConstant(Mul)))
      return make(left_.opcode, make(SExt, left_[0]), left_[1].value);
    return isNatural(a_) ? make(ZExt, a_) : Operand();
  }

  Operand extendZero() {
    if (left_.opcode == ZExt) return make(ZExt, left_[0]);
    if (isComparison(left_.opcode)) return table_.make({left_.opcode, type_, left_.operands});
    if (left_.opcode != Trunc || !isComputable(left_[0].type)) return {};
    return table_.possibleBits(left_[0]) >> bitsOf(a_.type) == 0 ? resize(left_[0]) : Operand();
  }

  Operand truncate() {
    if (isResize(left_.opcode)) return resize(left_[0], left_.opcode);
    if (isComparison(left_.opcode)) return table_.make({left_.opcode, type_, left_.operands});
    const Operand simpler = underMask(zeroExtend(-1, width_));
    return simpler == a_ ? Operand() : make(Trunc, simpler);
  }

  Operand compare() {
    if (const std::optional<bool> holds = table_.decide(it_.opcode, a_, b_)) return constant(*holds ? 1 : 0);
    if (b_.isImmediate() && bits_ == 0 && (it_.opcode == UGt || it_.opcode == ULe))
      it_.opcode = it_.opcode == UGt ? Ne : Eq;
    const bool isEquality = portable::isEquality(it_.opcode);
    if (isEquality && b_.isImmediate() && bits_ <= 1 && table_.possibleBits(a_) == 1) {
      if ((it_.opcode == Eq) == (bits_ == 1)) return resize(a_);
      if (const Operand negated = negate(left_); !negated.isNone()) return negated;
    }
    if (isEquality && b_.isImmediate() && bits_ == 0 && left_.opcode == Xor)
      return make(it_.opcode, left_[0], left_[1]);
    if (isEquality && b_.isImmediate() && left_.opcode == Select && left_[1].isImmediate() &&
        left_[2].isImmediate()) {
      return table_.make(
          {Select, type_, {left_[0], make(it_.opcode, left_[1], b_), make(it_.opcode, left_[2], b_)}});
    }
    // Extending the sign keeps both orders, and extending with zeros the unsigned one.
    if ((left_.opcode != SExt && (left_.opcode != ZExt || isSignedOperation(it_.opcode))) ||
        left_[0].type != Type::I32)
      return {};
    if (right_.opcode == left_.opcode && right_[0].type == Type::I32)
      return make(it_.opcode, left_[0], right_[0]);
    const bool fits = b_.isImmediate() && fitsSigned(b_.value, 32) && (left_.opcode == SExt || b_.value >= 0);
    return fits ? make(it_.opcode, left_[0], b_.withType(Type::I32)) : Operand();
  }

  Operand select() {
    Operand& otherwise = it_.operands[2];
    if (const auto holds = table_.decide(Ne, a_, Operand::immediate(a_.type, 0)))
      return *holds ? b_ : otherwise;
    if (b_ == otherwise) return b_;
    const Test test = simplifyTest(a_, table_);
    a_ = test.value;
    if (test.isNegated) std::swap(b_, otherwise);
    if (!isInteger(type_) || table_.possibleBits(a_) != 1) return {};
    if (b_ == constant(1) && otherwise == constant(0)) return resize(a_);
    if (b_ == constant(0) && otherwise == constant(1)) return make(Xor, resize(a_), 1);
    if (otherwise == constant(0) && table_.possibleBits(b_) == 1) return make(And, resize(a_), b_);
    if (b_ == constant(1) && table_.possibleBits(otherwise) == 1) return make(Or, resize(a_), otherwise);
    return {};
  }

  Expression& it_;
  ValueTable& table_;
  const Type type_;
  Operand& a_;
  Operand& b_;
  Expression left_;  // the definitions of those two
  Expression right_;
  unsigned width_ = 0;
  uint64_t bits_ = 0;  // of a constant `b_`
};

}  // namespace

Operand simplify(Expression& expression, ValueTable& table) { return Algebra(expression, table).run(); }

Test simplifyTest(const Operand& value, ValueTable& table) {
  constexpr int deepest = 4;  // enough for the tests and extensions that front ends stack up
  Test test{value};
  for (int depth = 0; depth < deepest; depth++) {
    const Expression made = table.definitionOf(test.value);
    if (made.opcode == End || !isInteger(made[0].type) || !isComputable(made[0].type)) break;
    const bool isAgainstZero = (made.isWithConstant(Eq) || made.isWithConstant(Ne)) && made[1].value == 0;
    const bool flips =
        made.isWithConstant(Xor) && table.possibleBits(made[1]) == 1 && table.possibleBits(made[0]) == 1;
    if (!isAgainstZero && !flips && made.opcode != ZExt && made.opcode != SExt) break;
    test = {made[0], test.isNegated != (flips || made.opcode == Eq)};
  }
  return test;
}

}  // namespace usm::passes
