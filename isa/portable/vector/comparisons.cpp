#include "isa/portable/expansion/expansion.h"
#include "isa/portable/vector/rules.h"

namespace usm::portable {
namespace {

struct ComparisonSubstitute {
  Operand compare(Opcode opcode, const Operand& first, const Operand& second) const {
    return out.compute(opcode, type, {first, second});
  }
  Operand negated(Opcode opcode) const { return out.binary(Xor, compare(opcode, left, right), -1); }
  bool hasEitherWay(Opcode opcode) const {
    return out.has(opcode, left.type) || out.has(mirrorOf(opcode), left.type);
  }

  Operand ofFloats(Opcode opcode) const {
    if (opcode == Ne || opcode == Unordered) return negated(opcode == Ne ? Eq : Ordered);
    if (opcode != Ordered) return {};
    const Operand isNumber = compare(Eq, left, left);
    return left == right ? isNumber : out.binary(And, isNumber, compare(Eq, right, right));
  }

  Operand equalInBothHalves() const {
    const Operand low = out.withLaneBits(left, 32);
    const Operand halves = out.compute(Eq, low.type, {low, out.withLaneBits(right, 32)});
    return out.reinterpret(out.binary(And, halves, out.permute(halves, [](unsigned i) { return i ^ 1; })),
                           type);
  }

  // The sign of the difference, corrected for overflow (Warren, "Hacker's Delight", section 2-12).
  Operand lessBySign(const Operand& first, const Operand& second) const {
    Operand sign = first;
    if (!out.isSplatOf(second, 0)) {
      const Operand difference = out.binary(Sub, first, second);
      const Operand signsDiffer = out.binary(Xor, first, second);
      sign = out.binary(Xor, difference, out.binary(And, signsDiffer, out.binary(Xor, difference, first)));
    }
    return out.binary(Sar, sign, laneBitsOf(type) - 1);
  }

  Operand ofIntegers(Opcode opcode) const {
    if (opcode == Eq) return laneBitsOf(type) == 64 ? equalInBothHalves() : Operand();
    if (opcode == Ne) return negated(Eq);
    const bool isStrict = isAnyOf(opcode, Lt, Gt, ULt, UGt);
    if (!isStrict) {
      static constexpr ByOpcode<Opcode> extremes{{Le, Min}, {Ge, Max}, {ULe, UMin}, {UGe, UMax}};
      if (!out.has(extremes[opcode], type) || !out.has(Eq, type)) return negated(negationOf(opcode));
      return compare(Eq, out.binary(extremes[opcode], left, right), left);
    }
    if (hasEitherWay(negationOf(opcode))) return negated(negationOf(opcode));
    if (opcode == Lt) return lessBySign(left, right);
    if (opcode == Gt) return lessBySign(right, left);
    const Operand sign = allButLowBits(out, type, laneBitsOf(type) - 1);
    const Operand biased = out.binary(Xor, left, sign);
    return compare(opcode == ULt ? Lt : Gt, biased, out.binary(Xor, right, sign));
  }

  VectorBuilder& out;
  Type type;
  Operand left;
  Operand right;
};

}  // namespace

Operand substituteComparison(VectorBuilder& out, const Operation& operation) {
  const Opcode opcode = operation.opcode;
  const ComparisonSubstitute substitute{out, operation.type, operation[0], operation[1]};
  if (mirrorOf(opcode) != opcode && out.has(mirrorOf(opcode), operation[0].type))
    return substitute.compare(mirrorOf(opcode), operation[1], operation[0]);
  return hasFloatLanes(operation[0].type) ? substitute.ofFloats(opcode) : substitute.ofIntegers(opcode);
}

}  // namespace usm::portable
