// Comparisons, and the instructions that combine masks and choose by them.
#include <algorithm>

#include "isa/aarch64/vector/selector.h"

namespace usm::aarch64 {

using namespace portable;

// Whether the inverse of the value takes one instruction fewer than the value.
bool VectorSelector::isInversion(const Operand& value) const {
  const Node node = selector_.definitionOf(value);
  if (!isVector(node.result.type)) return false;
  if (node.opcode == Xor) return uniformOf(node[1]) == -1;
  const bool isTest = node.opcode == Ne && hasIntegerLanes(node[0].type) && uniformOf(node[1]) == 0;
  return isAnyOf(node.opcode, Ne, Unordered) && !isTest && foldableOfAnyLanes(value);
}

Operand VectorSelector::useInverse(const Operand& value) {
  const Node node = selector_.definitionOf(value);
  return node.opcode == Xor ? use(node[0]) : compare(node, true);
}

Operand VectorSelector::compare(const Node& node, bool isNegated) {
  const bool isMirrored = uniformOf(node[0]) == 0;
  const Opcode comparison = isMirrored ? mirrorOf(node.opcode) : node.opcode;
  const Operand& left = node[isMirrored ? 1 : 0];
  const Operand& right = node[isMirrored ? 0 : 1];
  if (hasIntegerLanes(left.type))
    return compareIntegers(isNegated ? portable::negationOf(comparison) : comparison, left, right);
  const Opcode direct = comparison == Ne          ? Opcode{Eq}
                        : comparison == Unordered ? Opcode{Ordered}
                                                  : comparison;
  const Operand mask = compareFloats(direct, left, right);
  return (direct != comparison) == isNegated ? mask
                                             : compute(Simd::Mvn, bytesArrangementOf(left.type), {mask});
}

Operand VectorSelector::compareIntegers(Opcode comparison, const Operand& left, const Operand& right) {
  static constexpr ByOpcode<Simd> instructions{{Eq, Simd::Cmeq}, {Gt, Simd::Cmgt}, {Ge, Simd::Cmge},
                                               {Lt, Simd::Cmlt}, {Le, Simd::Cmle}, {UGt, Simd::Cmhi},
                                               {UGe, Simd::Cmhs}};
  const Arrangement lanes = arrangementOf(left.type);
  std::optional<int64_t> constant = uniformOf(right);
  if ((comparison == Gt && constant == -1) || (comparison == Lt && constant == 1)) {
    comparison = comparison == Gt ? Ge : Le;
    constant = 0;
  }
  if (constant == 0 && comparison == Ne) {
    if (const Node both = foldableOfAnyLanes(left); both.opcode == And)
      return compute(Simd::Cmtst, lanes, {use(both[0]), use(both[1])});
    const Operand value = use(left);
    return compute(Simd::Cmtst, lanes, {value, value});
  }
  if (constant == 0 && (comparison == Eq || isSignedOperation(comparison))) {
    return compute(instructions[comparison], lanes, {use(left), number(0)},
                   comparison == Lt || comparison == Le ? SimdForm::Plain : SimdForm::Zero);
  }
  if (comparison == Ne)
    return compute(Simd::Mvn, bytesArrangementOf(left.type), {compareIntegers(Eq, left, right)});
  return isAnyOf(comparison, Lt, Le, ULt, ULe)
             ? compute(instructions[mirrorOf(comparison)], lanes, {use(right), use(left)})
             : compute(instructions[comparison], lanes, {use(left), use(right)});
}

// Any comparison that is false for a NaN.
Operand VectorSelector::compareFloats(Opcode comparison, const Operand& left, const Operand& right) {
  static constexpr ByOpcode<Simd> instructions{
      {Eq, Simd::Fcmeq}, {Gt, Simd::Fcmgt}, {Ge, Simd::Fcmge}, {Lt, Simd::Fcmlt}, {Le, Simd::Fcmle}};
  const Arrangement lanes = arrangementOf(left.type);
  const bool isWithZero = uniformOf(right) == 0;
  if (comparison == Ordered) {
    if (isWithZero || left == right) return compareFloats(Eq, left, left);
    return compute(Simd::And, bytesArrangementOf(left.type),
                   {compareFloats(Eq, left, left), compareFloats(Eq, right, right)});
  }
  const bool isLess = comparison == Lt || comparison == Le;
  if (isWithZero)
    return compute(instructions[comparison], lanes, {use(left), number(0)},
                   isLess ? SimdForm::Plain : SimdForm::Zero);
  return isLess ? compute(instructions[mirrorOf(comparison)], lanes, {use(right), use(left)})
                : compute(instructions[comparison], lanes, {use(left), use(right)});
}

Operand VectorSelector::bitwise(const Node& node) {
  const Arrangement bytes = bytesArrangementOf(node.result.type);
  if (const Operand merged = mergeBits(node); !merged.isNone()) return merged;
  for (const size_t i : {1, 0}) {
    const Operand& other = node[1 - i];
    if (node.opcode == Xor) {
      if (uniformOf(node[i]) != -1) continue;
      const Node inner = foldableOfAnyLanes(other);
      return isComparison(inner.opcode) && isVector(inner.result.type)
                 ? compare(inner, true)
                 : compute(Simd::Mvn, bytes, {use(other)});
    }
    if (isInversion(node[i]))
      return compute(node.opcode == And ? Simd::Bic : Simd::Orn, bytes, {use(other), useInverse(node[i])});
    const Operand result = withImmediate(node.opcode == And ? Simd::Bic : Simd::Orr, other, node[i]);
    if (!result.isNone()) return result;
  }
  const Simd mnemonic = node.opcode == And ? Simd::And : node.opcode == Or ? Simd::Orr : Simd::Eor;
  return compute(mnemonic, bytes, {use(node[0]), use(node[1])});
}

// The ways to take some bits from one vector and the rest from another. None if it is none of them.
Operand VectorSelector::mergeBits(const Node& node) {
  if (node.opcode == And) return {};
  const auto isSame = [](const Operand& a, const Operand& b) {
    return a.isRegister() && b.isRegister() && a.id == b.id;
  };
  for (const size_t side : {0, 1}) {
    const Node first = foldableOfAnyLanes(node[side]);
    const Operand& rest = node[1 - side];
    const Node second = selector_.definitionOf(rest);
    // a << n | b >> m, where the two have no bit in common
    if (first.opcode == Shr && second.opcode == Shl && isVector(first.result.type) &&
        first.result.type == second.result.type &&
        countOf(first).value_or(0) + countOf(second).value_or(0) >= laneBitsOf(first.result.type)) {
      return compute(Simd::Usra, arrangementOf(first.result.type),
                     {use(first[0]), number(*countOf(first)), use(rest)});
    }
    if (first.opcode != And) continue;
    for (const size_t i : {0, 1}) {
      const Operand& mask = first[i];
      for (const size_t j : {0, 1}) {
        // (a ^ b) & mask ^ b
        if (const Node both = foldableOfAnyLanes(first[1 - i]);
            node.opcode == Xor && both.opcode == Xor && isSame(both[j], rest))
          return blend(mask, both[1 - j], rest);
        // a & mask | b & ~mask
        if (second.opcode != And || !foldableOfAnyLanes(rest)) continue;
        if (const Node inverse = selector_.definitionOf(second[j]);
            inverse.opcode == Xor && isSame(inverse[0], mask) && uniformOf(inverse[1]) == -1)
          return blend(mask, first[1 - i], second[1 - j]);
      }
    }
  }
  return {};
}

// It goes bit by bit. Its three instructions differ in the operand that they overwrite, which should be one
// that nothing else needs. A loop's own variable is the best, since the result will take its place.
Operand VectorSelector::blend(Operand mask, Operand ifSet, Operand otherwise) {
  const Arrangement bytes = bytesArrangementOf(mask.type);
  const bool isInverted = isInversion(mask);
  if (isInverted) std::swap(ifSet, otherwise);
  const Operand bits = isInverted ? useInverse(mask) : use(mask);
  if (uniformOf(otherwise) == 0) return compute(Simd::And, bytes, {use(ifSet), bits});
  if (uniformOf(ifSet) == 0) return compute(Simd::Bic, bytes, {use(otherwise), bits});
  if (uniformOf(ifSet) == -1) return compute(Simd::Orr, bytes, {use(otherwise), bits});
  if (uniformOf(otherwise) == -1) return compute(Simd::Orn, bytes, {use(ifSet), bits});

  const auto rankOf = [&](const Operand& value) {
    if (selector_.localDefinitionOf(value).opcode == core::Phi) return 2;
    return foldableOfAnyLanes(value) && !selector_.constantOf(value) ? 1 : 0;
  };
  const int best = std::max(rankOf(ifSet), rankOf(otherwise));
  if (best == 0 || (best == 1 && rankOf(mask) != 0))
    return compute(Simd::Bsl, bytes, {use(ifSet), use(otherwise), bits});
  return rankOf(otherwise) == best ? compute(Simd::Bit, bytes, {use(ifSet), bits, use(otherwise)})
                                   : compute(Simd::Bif, bytes, {use(otherwise), bits, use(ifSet)});
}

// By one scalar.
Operand VectorSelector::choose(const Node& node) {
  const Type type = node.result.type;
  const Operand ifSet = use(node[1]);
  const Operand otherwise = use(node[2]);
  const Cc cc = selector_.compare(selector_.conditionOf(node[0], Ne));
  if (bitsOf(type) <= 64)
    return compute(rowFor(Op::Fcsel, Size::X, Form::Plain, cc), Type::F64, {ifSet, otherwise});
  const Operand truth = compute(rowFor(Op::Cset, Size::W, Form::Plain, cc), Type::I32, {});
  const Operand mask =
      compute(Simd::Dup, Arrangement::S4, {compute(rowFor(Op::Neg, Size::W), Type::I32, {truth})});
  return compute(Simd::Bsl, Arrangement::B16, {ifSet, otherwise, mask});
}

}  // namespace usm::aarch64
