// Comparisons, and what reads their masks: bitwise operations, blends and tests.
#include "isa/x86_64/vector/selection/known_bits.h"
#include "isa/x86_64/vector/selection/patterns.h"
#include "isa/x86_64/vector/selection/selection.h"

namespace usm::x86_64 {
namespace {

using namespace portable;

// The value of which this is the complement, or none.
Operand complementedBy(const VectorWriter& w, const Operand& value) {
  const Node node = w.makerOf(value);
  if (node.opcode != Xor || !isVector(node.result.type) || !w.selector.localDefinitionOf(value)) return {};
  for (const size_t side : {1, 0}) {
    if (const auto known = w.constantOf(node[side]); known && known->isAllOnes()) return node[1 - side];
  }
  return {};
}

Operand compareFloatLanes(X86Selector& selector, const Node& node, bool isNegated) {
  static constexpr ByOpcode<uint8_t> predicates{{Eq, 0}, {Lt, 1},      {Le, 2},  {Unordered, 3},
                                                {Ne, 4}, {Ordered, 7}, {Ge, 13}, {Gt, 14}};
  constexpr unsigned negation = 4;
  const VectorWriter w(selector, node[0].type);
  const Vec mnemonic = w.ofFloats(Vec::Cmpps, Vec::Cmppd);
  // Only AVX has the last two predicates.
  const bool swaps = w.has(feature::Avx)
                         ? w.isInMemoryFor(mnemonic, node[0]) && !w.isInMemoryFor(mnemonic, node[1])
                         : node.opcode == Gt || node.opcode == Ge;
  return w.binary(mnemonic, node[swaps ? 1 : 0], node[swaps ? 0 : 1],
                  predicates[swaps ? mirrorOf(node.opcode) : node.opcode] ^ (isNegated ? negation : 0));
}

// Where the upper halves are equal, that of the difference is all ones if the lower half borrows.
Operand greaterQuads(const VectorWriter& w, const Operand& greater, const Operand& lesser) {
  Operand inUpperHalves;
  if (w.uniformValueOf(greater) == 0) {
    inUpperHalves = w.shift(Vec::Psrad, lesser, 31);
  } else {
    const Operand left = w.inRegister(greater);
    const Operand right = w.inRegister(lesser);
    const Operand areEqual = w.binary(Vec::Pcmpeqd, left, right);
    const Operand byLower = w.bitAnd(areEqual, w.subtract(right, left));
    inUpperHalves = w.bitOr(byLower, w.binary(Vec::Pcmpgtd, left, right));
  }
  return permuteBy(w.withLanes(32), inUpperHalves, {}, [](unsigned i) { return i | 1; });
}

// A choice between the operands of a comparison is a minimum or a maximum, NaNs and zeros included.
Operand extremeChosenBy(const VectorWriter& w, const Operand& mask, const Operand& ifSet,
                        const Operand& otherwise) {
  const Node test = w.definitionOf(mask);
  if ((test.opcode != Lt && test.opcode != Gt) || !hasFloatLanes(test[0].type) || test[0].type != w.type())
    return {};
  const auto isSame = [&](const Operand& a, const Operand& b) {
    return a == b || (w.uniformValueOf(a) && w.uniformValueOf(a) == w.uniformValueOf(b));
  };
  for (const size_t side : {0, 1}) {
    if (!isSame(test[side], ifSet) || !isSame(test[1 - side], otherwise)) continue;
    const bool isLeast = (test.opcode == Lt) == (side == 0);
    return w.binary(isLeast ? w.ofFloats(Vec::Minps, Vec::Minpd) : w.ofFloats(Vec::Maxps, Vec::Maxpd), ifSet,
                    otherwise);
  }
  return {};
}

// A choice between a value and what an operation makes of it, where an operand of zero changes nothing.
Operand changeWhereSet(const VectorWriter& w, const Operand& mask, const Operand& ifSet,
                       const Operand& otherwise) {
  for (const bool changesIfSet : {true, false}) {
    const Node change = w.foldable(changesIfSet ? ifSet : otherwise);
    const Operand& kept = changesIfSet ? otherwise : ifSet;
    if (!isAnyOf(change.opcode, Add, Sub, Or, Xor) || hasFloatLanes(w.type()) ||
        change.result.type != w.type())
      continue;
    const size_t side = change[0] == kept ? 0 : 1;
    if (change[side] != kept || (side == 1 && change.opcode == Sub)) continue;
    const Operand term = changesIfSet ? w.bitAnd(mask, change[1 - side]) : w.andNot(mask, change[1 - side]);
    if (isBitwise(change.opcode)) return change.opcode == Or ? w.bitOr(term, kept) : w.bitXor(term, kept);
    return change.opcode == Add ? w.add(term, kept) : w.subtract(kept, term);
  }
  return {};
}

// Bitwise operations on floats have integer types.
VectorWriter writerForBitsOf(const VectorWriter& w, const Node& node) {
  for (const size_t side : {0, 1}) {
    const Node made = w.makerOf(node[side]);
    const Type type = isComparison(made.opcode) ? made[0].type : made.result.type;
    if (made && hasFloatLanes(type))
      return w.as(w.isWide() ? vectorType(Type::F32, 8) : vectorType(Type::F32, 4));
  }
  return w;
}

}  // namespace

Operand selectComparison(const VectorWriter& w, const Node& node) {
  if (hasFloatLanes(node[0].type)) return compareFloatLanes(w.selector, node, false);
  if (!isAnyOf(node.opcode, Eq, Lt, Gt)) w.selector.refuse(node);
  const Vec mnemonic = mnemonicFor(node.opcode == Eq ? Eq : Gt, w.type());
  const Operand& left = node[node.opcode == Lt ? 1 : 0];
  const Operand& right = node[node.opcode == Lt ? 0 : 1];
  return w.has(mnemonic) ? w.binary(mnemonic, left, right) : greaterQuads(w, left, right);
}

Operand selectBitwise(const VectorWriter& writer, const Node& node) {
  const VectorWriter w = writerForBitsOf(writer, node);
  if (node.opcode == Or) return w.bitOr(node[0], node[1]);
  if (node.opcode == Xor) {
    const Operand operand = complementedBy(w, node.result);
    const Node test = w.endsHere(operand) ? w.makerOf(operand) : Node();
    if (isComparison(test.opcode) && hasFloatLanes(test[0].type))
      return compareFloatLanes(w.selector, test, true);
    return w.bitXor(node[0], node[1]);
  }
  for (const size_t side : {0, 1}) {
    if (const Operand operand = complementedBy(w, node[side]); !operand.isNone())
      return w.andNot(operand, node[1 - side]);
  }
  return w.bitAnd(node[0], node[1]);
}

Operand withSameSigns(const VectorWriter& w, const Operand& value) {
  const Node node = w.definitionOf(value);
  if (!hasIntegerLanes(node[0].type)) return value;
  if (node.opcode == Sar || (node.opcode == Lt && w.uniformValueOf(node[1]) == 0)) return node[0];
  return node.opcode == Gt && w.uniformValueOf(node[0]) == 0 ? node[1] : value;
}

Operand blend(const VectorWriter& w, Operand mask, Operand ifSet, Operand otherwise) {
  if (const Operand operand = complementedBy(w, mask); !operand.isNone()) {
    mask = operand;
    std::swap(ifSet, otherwise);
  }
  if (const Operand extreme = extremeChosenBy(w, mask, ifSet, otherwise); !extreme.isNone()) return extreme;
  if (otherwise.isUndefined()) return ifSet;
  if (w.uniformValueOf(otherwise) == 0) return w.bitAnd(mask, ifSet);
  if (w.uniformValueOf(ifSet) == 0) return w.andNot(mask, otherwise);
  if (w.uniformValueOf(ifSet) == -1) return w.bitOr(mask, otherwise);
  if (const Operand changed = changeWhereSet(w, mask, ifSet, otherwise); !changed.isNone()) return changed;
  if (w.laneBits() >= 32 && w.has(feature::Sse41))
    return w.blendv(w.ofFloats(Vec::Blendvps, Vec::Blendvpd), withSameSigns(w, mask), ifSet, otherwise);
  if (w.has(w.isWide() ? feature::Avx2 : feature::Sse41))
    return w.blendv(Vec::Pblendvb, w.laneBits() == 8 ? withSameSigns(w, mask) : mask, ifSet, otherwise);
  mask = w.inRegister(mask);
  const Operand chosen = w.bitAnd(ifSet, mask);
  return w.bitOr(chosen, w.andNot(mask, otherwise));
}

Operand selectSignBits(const VectorWriter& w, const Node& node) {
  const auto gather = [](const VectorWriter& from, Vec mnemonic, const Operand& value) {
    return from.compute(mnemonic, Type::I32, {}, {Shape::RR, from.inRegister(value)});
  };
  const auto operate = [&](Op op, const Operand& left, const Operand& right) {
    const Operand result = w.selector.temporary(Type::I32);
    w.selector.emit(rowFor(op, Size::L, right.isImmediate() ? Shape::RI : Shape::RR), {result},
                    {left, right});
    return result;
  };
  const VectorWriter narrow = w.as(Type::V128);
  const Operand complemented = complementedBy(w, node[0]);
  Operand value = withSameSigns(w, complemented.isNone() ? node[0] : complemented);
  Operand bits;
  if (w.laneBits() >= 32) {
    bits = gather(w, w.ofFloats(Vec::Movmskps, Vec::Movmskpd), value);
  } else if (w.laneBits() == 16) {
    value = w.inRegister(value);
    bits = gather(narrow, Vec::Pmovmskb,
                  narrow.binary(Vec::Packsswb, value, w.isWide() ? w.upperHalf(value) : value));
  } else if (w.isWide() && !w.has(feature::Avx2)) {
    const Operand upper =
        operate(Op::Shl, gather(narrow, Vec::Pmovmskb, w.upperHalf(value)), immediateByte(16));
    bits = operate(Op::Or, upper, gather(narrow, Vec::Pmovmskb, value));
  } else {
    bits = gather(w, Vec::Pmovmskb, value);
  }
  const Operand all = Operand::constant(Type::I32, (int64_t{1} << laneCountOf(w.type())) - 1);
  if (bitsOf(w.type()) < 128 || (w.laneBits() == 16 && !w.isWide())) bits = operate(Op::And, bits, all);
  return complemented.isNone() ? bits : operate(Op::Xor, bits, all);
}

// ptest finds whether two vectors have any bit in common. Clang asks that with a comparison of each lane with
// zero.
std::optional<Cc> testVector(X86Selector& selector, const Condition& condition) {
  if (!isEquality(condition.comparison) || !condition.right.isImmediate() ||
      !selector.machine().has(feature::Sse41))
    return std::nullopt;
  const VectorWriter any(selector, Type::V128);
  Node signs = any.endsHere(condition.left) ? any.makerOf(condition.left) : Node();
  // Lowering widens what is compared.
  uint64_t kept = zeroExtend(-1, bitsOf(condition.left.type));
  if (signs.opcode == ZExt || (signs.opcode == And && signs[1].isImmediate())) {
    kept &= zeroExtend(signs.opcode == And ? signs[1].value : -1, bitsOf(signs[0].type));
    signs = any.endsHere(signs[0]) ? any.makerOf(signs[0]) : Node();
  }
  if (signs.opcode != SignBits || bitsOf(signs[0].type) < 128 ||
      kept != (kept | zeroExtend(-1, laneCountOf(signs[0].type))))
    return std::nullopt;
  const VectorWriter w(selector, signs[0].type);
  const Operand complemented = w.endsHere(signs[0]) ? complementedBy(w, signs[0]) : Operand();
  const Node test = w.foldable(complemented.isNone() ? signs[0] : complemented);
  const uint64_t allEqual = complemented.isNone() ? zeroExtend(-1, laneCountOf(w.type())) : 0;
  if (test.opcode != Eq || hasFloatLanes(test[0].type) || w.uniformValueOf(test[1]) != 0 ||
      zeroExtend(condition.right.value, bitsOf(condition.left.type)) != allEqual)
    return std::nullopt;
  const Node both = w.endsHere(test[0]) ? w.makerOf(test[0]) : Node();
  const Operand left = w.inRegister(both.opcode == And ? both[0] : test[0]);
  const Operand right = both.opcode == And ? w.inRegister(both[1]) : left;
  selector.emit(rowFor(Vec::Ptest, w.form()), {}, {left, right});
  return condition.comparison == Eq ? Cc::E : Cc::NE;
}

}  // namespace usm::x86_64
