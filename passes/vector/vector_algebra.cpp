// Identities of arithmetic on vectors. As for scalars, constants move to the right, and a rule looks at the
// definitions of its operands and no deeper.
#include "isa/portable/builder.h"
#include "passes/vector/vector_table.h"

namespace usm::passes {
namespace {

using namespace portable;

class VectorAlgebra {
 public:
  VectorAlgebra(const VectorExpression& expression, VectorTable& table)
      : it_(expression),
        table_(table),
        type_(expression.type),
        a_(expression.uses[0]),
        b_(expression.uses.back()),
        left_(table.definitionOf(a_)) {}

  Operand run() const {
    if (it_.opcode == Bitcast) return reinterpret();
    if (it_.opcode == Select) return select();
    if (!hasIntegerLanes(a_.type) || !hasIntegerLanes(type_)) return {};
    if (isResize(it_.opcode)) return resize();
    if (it_.uses.size() != 2) return {};
    if (isShift(it_.opcode) || isRotation(it_.opcode)) return shift();
    if (table_.uniformValueOf(a_) && !table_.uniformValueOf(b_) &&
        (isComparison(it_.opcode) || has(it_.opcode, trait::Commutative)))
      return make(mirrorOf(it_.opcode), b_, a_);
    if (a_ == b_ && isAnyOf(it_.opcode, Sub, Xor)) return table_.splat(type_, 0);
    if (a_ == b_ && isAnyOf(it_.opcode, And, Or, Min, Max, UMin, UMax)) return a_;
    const std::optional<int64_t> constant = table_.uniformValueOf(b_);
    return constant ? withConstant(*constant) : Operand();
  }

 private:
  Operand make(Opcode opcode, const Operand& a, const Operand& b) const {
    return table_.make({opcode, type_, {a, b}});
  }

  Operand reinterpret() const {
    if (a_.type == type_) return a_;
    if (left_.opcode != Bitcast) return {};
    if (left_[0].type == type_) return left_[0];
    const Expression scalar{Bitcast, type_, {left_[0]}};
    return isVector(type_) || isVector(left_[0].type) ? table_.make({Bitcast, type_, {left_[0]}})
                                                      : table_.scalars->make(scalar);
  }

  Operand resize() const {
    const bool followsExtension = left_.opcode == SExt || left_.opcode == ZExt;
    if (it_.opcode != Trunc)
      return left_.opcode == ZExt || left_.opcode == it_.opcode
                 ? table_.make({left_.opcode, type_, {left_[0]}})
                 : Operand();
    if (!followsExtension) return simplifyNarrowing(a_, type_, table_);
    if (left_[0].type == type_) return left_[0];
    return table_.make(
        {laneBitsOf(left_[0].type) < laneBitsOf(type_) ? left_.opcode : Opcode{Trunc}, type_, {left_[0]}});
  }

  Operand shift() const {
    if (const VectorTable::Definition count = table_.definitionOf(b_); count.opcode == Splat)
      return make(it_.opcode, a_, count[0]);
    if (!b_.isImmediate()) return {};
    const Operand count =
        laneIndex(static_cast<int64_t>(zeroExtend(b_.value, bitsOf(b_.type)) % laneBitsOf(type_)));
    return count.value == 0 ? a_ : count == b_ ? Operand() : make(it_.opcode, a_, count);
  }

  Operand withConstant(int64_t value) const {
    const uint64_t bits = zeroExtend(value, laneBitsOf(a_.type));
    if (isComparison(it_.opcode)) {
      // A mask that was widened only to be tested again.
      const bool asks = (left_.opcode == SExt && it_.opcode == Lt) ||
                        (it_.opcode == Ne && (left_.opcode == SExt || left_.opcode == ZExt));
      return asks && bits == 0 && isMask(type_) && left_[0].type == type_ ? left_[0] : Operand();
    }
    if (bits == 0 && isAnyOf(it_.opcode, Add, Sub, Or, Xor)) return a_;
    if (bits == 0 && isAnyOf(it_.opcode, Mul, And)) return b_;
    if (value == -1 && isAnyOf(it_.opcode, And, Or)) return it_.opcode == And ? a_ : b_;
    if (value == -1 && it_.opcode == Xor) {
      if (left_.opcode == Xor && left_[1] == b_) return left_[0];
      if (isComparison(left_.opcode) && hasIntegerLanes(left_[0].type))
        return make(negationOf(left_.opcode), left_[0], left_[1]);
    }
    if (!std::has_single_bit(bits)) return {};
    if (it_.opcode == URem) return make(And, a_, table_.splat(type_, static_cast<int64_t>(bits - 1)));
    if (it_.opcode != Mul && it_.opcode != UDiv) return {};
    return make(it_.opcode == Mul ? Shl : Shr, a_, laneIndex(std::countr_zero(bits)));
  }

  Operand select() const {
    const Operand& ifSet = it_.uses[1];
    const Operand& otherwise = it_.uses[2];
    if (ifSet == otherwise) return ifSet;
    if (const std::optional<int64_t> known = table_.uniformValueOf(a_))
      return *known != 0 ? ifSet : otherwise;
    if (!isVector(a_.type)) return {};
    if (left_.opcode == Build) return selectByConstant();
    if (left_.opcode == Xor && table_.uniformValueOf(left_[1]) == -1)
      return table_.make({Select, type_, {left_[0], otherwise, ifSet}});
    if (!isComparison(left_.opcode) || isEquality(left_.opcode) || !hasIntegerLanes(type_)) return {};
    const bool isInOrder = left_[0] == ifSet && left_[1] == otherwise;
    if (!isInOrder && (left_[0] != otherwise || left_[1] != ifSet)) return {};
    const bool takesLesser = isAnyOf(withoutSign(left_.opcode), ULt, ULe) == isInOrder;
    return make(isSignedOperation(left_.opcode) ? (takesLesser ? Min : Max)
                : takesLesser                   ? UMin
                                                : UMax,
                ifSet, otherwise);
  }

  Operand selectByConstant() const {
    const unsigned count = laneCountOf(type_);
    if (count > mostFollowedLanes) return {};
    VectorExpression made{Shuffle, type_, {it_.uses[1], it_.uses[2]}};
    for (unsigned i = 0; i < count; i++) {
      if (!left_[i].isImmediate()) return {};
      made.uses.push_back(laneIndex(left_[i].value != 0 ? i : count + i));
    }
    return table_.make(made);
  }

  const VectorExpression& it_;
  VectorTable& table_;
  const Type type_;
  const Operand& a_;
  const Operand& b_;
  const VectorTable::Definition left_;
};

}  // namespace

Operand simplifyVectorArithmetic(const VectorExpression& expression, VectorTable& table) {
  return VectorAlgebra(expression, table).run();
}

}  // namespace usm::passes
