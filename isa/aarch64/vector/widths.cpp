// Products, and the instructions whose lanes change their width. Portable code extends, computes and
// truncates in separate steps, and splits or joins the halves of a register by shuffles. One long, wide or
// narrow instruction does several of those.
#include "isa/aarch64/vector/selector.h"

namespace usm::aarch64 {

using namespace portable;

namespace {

constexpr unsigned upperHalf = 8;  // as the offset of a Part

Size halfLaneOf(Type wide) { return sizeOf(integerType(laneBitsOf(wide) / 2)); }

// For a product alone, and for one that is added or subtracted.
Simd bySum(Opcode sum, Simd alone, Simd added, Simd subtracted) {
  return sum == Mul ? alone : sum == Add ? added : subtracted;
}

}  // namespace

std::optional<VectorSelector::NarrowSource> VectorSelector::narrowSourceOf(const Operand& wide,
                                                                           bool isSigned) const {
  const Node node = definitionOf(wide);
  const Node extension = node.opcode == Splat ? selector_.definitionOf(node[0]) : node;
  if (extension.opcode == (isSigned ? SExt : ZExt) &&
      2 * laneBitsOf(extension[0].type) == laneBitsOf(wide.type) &&
      laneTypeOf(extension.result.type) == laneTypeOf(wide.type))
    return NarrowSource{extension[0], {}};
  const std::optional<VectorConstant> constant = selector_.constantOf(wide);
  const unsigned width = laneBitsOf(wide.type) / 2;
  if (!constant || width < 8) return {};
  VectorConstant narrow{.size = upperHalf};
  for (unsigned i = 0; i < laneCountOf(wide.type); i++) {
    const int64_t lane = constant->lane(2 * width, i);
    if (isSigned ? !fitsSigned(lane, width) : lane >> width != 0) return {};
    narrow.setLane(width, i, lane);
  }
  return NarrowSource{{}, narrow};
}

std::optional<VectorSelector::LongSources> VectorSelector::longSourcesOf(const Node& node) const {
  for (const bool isSigned : {false, true}) {
    const auto left = narrowSourceOf(node[0], isSigned);
    const auto right = left ? narrowSourceOf(node[1], isSigned) : std::nullopt;
    if (right) return LongSources{isSigned, *left, *right};
  }
  return {};
}

// The lane of a 16-bit factor would have to be in one of half of the registers, so only wider ones count.
Operand VectorSelector::computeProduct(Simd mnemonic, const Operand& left, const Operand& right,
                                       const Operand& old) {
  const Arrangement lanes = arrangementOf(left.type);
  if (laneBitsOf(left.type) >= 32 && hasRow(mnemonic, lanes, SimdForm::Element)) {
    for (const auto& [whole, repeated] : {std::pair(left, right), std::pair(right, left)}) {
      if (const std::optional<Lane> lane = isVector(repeated.type) ? laneOf(repeated) : std::nullopt)
        return compute(mnemonic, lanes, {use(whole), use(lane->vector), number(lane->index), old},
                       SimdForm::Element);
    }
  }
  return compute(mnemonic, lanes, {use(left), use(right), old});
}

Operand VectorSelector::computeLong(Simd mnemonic, const Operand& left, const Operand& right,
                                    const Operand& old) {
  return computeLong(mnemonic, laneSizeOf(left.type), {left, {}}, {right, {}}, old);
}

Operand VectorSelector::computeLong(Simd ifSigned, Simd ifUnsigned, const Node& node,
                                    const LongSources& sources, const Operand& old) {
  return computeLong(sources.isSigned ? ifSigned : ifUnsigned, halfLaneOf(node.result.type), sources.left,
                     sources.right, old);
}

// A whole register of the scalar, or of what all lanes of the vector repeat.
Operand VectorSelector::repeat(const Operand& value, Size lane) {
  const Arrangement lanes = vectorArrangement(lane, true);
  if (const std::optional<Lane> source = laneOf(value))
    return compute(Simd::Dup, lanes, {use(source->vector), number(source->index)}, SimdForm::Element);
  return compute(Simd::Dup, lanes, {selector_.use(isVector(value.type) ? definitionOf(value)[0] : value)});
}

Operand VectorSelector::computeLong(Simd mnemonic, Size lane, NarrowSource left, NarrowSource right,
                                    const Operand& old) {
  for (NarrowSource* source : {&left, &right}) {
    if (!isVector(source->value.type)) continue;
    if (const auto constant = selector_.constantOf(source->value)) *source = {{}, *constant};
  }
  const auto isUpper = [&](const NarrowSource& source) {
    return isVector(source.value.type) && partOf(source.value).offset == upperHalf;
  };
  // Such a source is built with the same lanes in both halves, so that they can share it.
  const auto suitsBoth = [&](const NarrowSource& source) {
    return !isVector(source.value.type) || laneOf(source.value) || definitionOf(source.value).opcode == Splat;
  };
  const auto useHalf = [&](NarrowSource source, bool inUpperHalf) {
    if (!source.value.isNone() && !isVector(source.value.type)) return repeat(source.value, lane);
    if (!source.value.isNone()) {
      return !inUpperHalf      ? use(source.value)
             : isUpper(source) ? use(partOf(source.value).whole)
                               : repeat(source.value, lane);
    }
    return materialize(inBothHalves(source.constant));
  };
  if (lane == Size::W && hasRow(mnemonic, Arrangement::S2, SimdForm::Element)) {
    for (const auto& [whole, repeated] : {std::pair(left, right), std::pair(right, left)}) {
      if (const std::optional<Lane> factor =
              isVector(repeated.value.type) ? laneOf(repeated.value) : std::nullopt) {
        return compute(mnemonic, vectorArrangement(lane, isUpper(whole)),
                       {useHalf(whole, isUpper(whole)), use(factor->vector), number(factor->index), old},
                       SimdForm::Element);
      }
    }
  }
  const bool takesUpper =
      (isUpper(left) && (isUpper(right) || suitsBoth(right))) || (isUpper(right) && suitsBoth(left));
  return compute(mnemonic, vectorArrangement(lane, takesUpper),
                 {useHalf(left, takesUpper), useHalf(right, takesUpper), old});
}

// An instruction with one narrow source, which is a portable value, between two optional operands.
Operand VectorSelector::widen(Simd mnemonic, const Operand& before, const Operand& narrow,
                              const Operand& after) {
  const Part part = partOf(narrow);
  const bool isUpper = part.offset == upperHalf;
  return compute(mnemonic, vectorArrangement(laneSizeOf(narrow.type), isUpper),
                 {before, use(isUpper ? part.whole : narrow), after});
}

// None if neither operand is extended.
Operand VectorSelector::wideningSum(const Node& node) {
  const bool adds = node.opcode == Add;
  const auto sources = longSourcesOf(node);
  if (sources && isVector(sources->left.value.type) && isVector(sources->right.value.type))
    return computeLong(adds ? Simd::Saddl : Simd::Ssubl, adds ? Simd::Uaddl : Simd::Usubl, node, *sources);
  for (size_t i = 2; i-- > (adds ? 0 : 1);) {
    const Node extension = definitionOf(node[i]);
    if (extension.opcode == SExt)
      return widen(adds ? Simd::Saddw : Simd::Ssubw, use(node[1 - i]), extension[0], {});
    if (extension.opcode == ZExt)
      return widen(adds ? Simd::Uaddw : Simd::Usubw, use(node[1 - i]), extension[0], {});
  }
  return {};
}

// `sum` is Add or Sub, or Mul if there is no addend.
Operand VectorSelector::multiply(const Node& product, Opcode sum, const Operand& addend) {
  const auto sources = longSourcesOf(product);
  if (!sources && laneBitsOf(product.result.type) == 64) return multiplyDoubleWords(product, sum, addend);
  const Operand old = sum == Mul ? Operand() : useAsTarget(addend);
  if (!sources)
    return computeProduct(bySum(sum, Simd::Mul, Simd::Mla, Simd::Mls), product[0], product[1], old);
  return computeLong(bySum(sum, Simd::Smull, Simd::Smlal, Simd::Smlsl),
                     bySum(sum, Simd::Umull, Simd::Umlal, Simd::Umlsl), product, *sources, old);
}

// No instruction multiplies such lanes. The product of the lower words is added to those of a lower and an
// upper word, which are not needed if both upper words are zero.
Operand VectorSelector::multiplyDoubleWords(const Node& product, Opcode sum, const Operand& addend) {
  const auto isWord = [&](const Operand& factor) {
    const Node node = definitionOf(factor);
    return narrowSourceOf(factor, false) || (node.opcode == Shr && countOf(node) >= 32) ||
           (node.opcode == And && narrowSourceOf(node[1], false));
  };
  const auto lowerWordsOf = [&](const Operand& factor) {
    if (const auto constant = selector_.constantOf(factor)) {
      VectorConstant words{.size = 8};
      for (const unsigned i : {0, 1}) words.setLane(32, i, constant->lane(64, i));
      return materialize(words);
    }
    const Node node = definitionOf(factor);
    if (node.opcode == ZExt || node.opcode == SExt) return use(node[0]);
    if (node.opcode == Shr && countOf(node) == 32)
      return compute(Simd::Shrn, Arrangement::S2, {use(node[0]), number(32)});
    const bool isMasked = node.opcode == And && uniformOf(node[1]) == int64_t{UINT32_MAX};
    return compute(Simd::Xtn, Arrangement::S2, {use(isMasked ? node[0] : factor)});
  };
  Operand old = sum == Mul ? Operand() : use(addend);
  if (!isWord(product[0]) || !isWord(product[1])) {
    const Operand swapped = compute(Simd::Rev64, Arrangement::S4, {use(product[1])});
    const Operand crossed = compute(Simd::Mul, Arrangement::S4, {use(product[0]), swapped});
    const Operand upper =
        compute(Simd::Shl, Arrangement::D2, {compute(Simd::Uaddlp, Arrangement::S4, {crossed}), number(32)});
    old = sum == Mul ? upper : compute(sum == Add ? Simd::Add : Simd::Sub, Arrangement::D2, {old, upper});
    if (sum == Mul) sum = Add;
  }
  return compute(bySum(sum, Simd::Umull, Simd::Umlal, Simd::Umlsl), Arrangement::S2,
                 {lowerWordsOf(product[0]), lowerWordsOf(product[1]), old});
}

Operand VectorSelector::multiplyHigh(const Node& node) {
  const Size lane = laneSizeOf(node.result.type);
  const Simd mnemonic = node.opcode == MulHigh ? Simd::Smull : Simd::Umull;
  const Operand left = use(node[0]);
  const Operand right = use(node[1]);
  const Operand lower = compute(mnemonic, vectorArrangement(lane, false), {left, right});
  if (bitsOf(node.result.type) <= 64)
    return compute(Simd::Shrn, vectorArrangement(lane, false), {lower, number(widthOf(lane))});
  const Arrangement lanes = vectorArrangement(lane, true);
  return compute(Simd::Uzp2, lanes, {lower, compute(mnemonic, lanes, {left, right})});
}

// The absolute difference of two vectors, plus any addend. None if the instruction computes something else.
Operand VectorSelector::difference(const Node& node, const Operand& addend) {
  const bool adds = !addend.isNone();
  const auto old = [&] { return adds ? useAsTarget(addend) : Operand(); };
  if (const Node inner = node.opcode == Abs ? foldable(node[0]) : Node(); inner.opcode == Sub) {
    const auto sources = longSourcesOf(inner);
    if (!sources) {
      if ((selector_.function()[inner.id].flags & Instruction::NoSignedWrap) == 0 ||
          laneBitsOf(node.result.type) == 64)
        return {};
      return compute(adds ? Simd::Saba : Simd::Sabd, arrangementOf(node.result.type),
                     {use(inner[0]), use(inner[1]), old()});
    }
    return computeLong(adds ? Simd::Sabal : Simd::Sabdl, adds ? Simd::Uabal : Simd::Uabdl, inner, *sources,
                       old());
  }
  if (node.opcode != Sub) return {};
  const Node greater = definitionOf(node[0]);
  const Node less = definitionOf(node[1]);
  const bool isSigned = greater.opcode == Max && less.opcode == Min;
  if (!isSigned && (greater.opcode != UMax || less.opcode != UMin)) return {};
  if ((greater[0] != less[0] || greater[1] != less[1]) && (greater[0] != less[1] || greater[1] != less[0]))
    return {};
  const Simd mnemonic = isSigned ? (adds ? Simd::Saba : Simd::Sabd) : (adds ? Simd::Uaba : Simd::Uabd);
  return compute(mnemonic, arrangementOf(node.result.type), {use(less[0]), use(less[1]), old()});
}

VectorSelector::Narrowing VectorSelector::narrowingOf(Opcode conversion, const Operand& wide) const {
  if (conversion == FTrunc || conversion == ToHalf) return {Simd::Fcvtn, wide, {}};
  if (conversion == TruncSat && isFullMask(wide)) return {Simd::Xtn, wide, {}};
  const int64_t width = laneBitsOf(wide.type) / 2;
  const Node shift = definitionOf(wide);
  int64_t count = shift.opcode == Shr || shift.opcode == Sar ? countOf(shift).value_or(0) : 0;
  if (count > width) count = 0;
  if (conversion != Trunc) {
    const bool shifts = count != 0 && (shift.opcode == Sar) == isSignedOperation(conversion);
    const auto pick = [&](Simd ofSigned, Simd ofUnsigned, Simd toUnsigned) {
      return conversion == TruncSat ? ofSigned : conversion == UTruncSat ? ofUnsigned : toUnsigned;
    };
    return shifts ? Narrowing{pick(Simd::Sqshrn, Simd::Uqshrn, Simd::Sqshrun), shift[0], number(count)}
                  : Narrowing{pick(Simd::Sqxtn, Simd::Uqxtn, Simd::Sqxtun), wide, {}};
  }
  if (count == 0) return {Simd::Xtn, wide, {}};
  const Node sum = foldable(wide) ? foldable(shift[0]) : Node();
  if (sum.opcode == Add && uniformOf(sum[1]) == int64_t{1} << (count - 1))
    return {Simd::Rshrn, sum[0], number(count)};
  // A sum that a product can accumulate costs nothing where it is.
  if (isAddOrSub(sum.opcode) && count == width && foldable(sum[0]).opcode != Mul &&
      foldable(sum[1]).opcode != Mul)
    return {sum.opcode == Add ? Simd::Addhn : Simd::Subhn, sum[0], sum[1]};
  return {Simd::Shrn, shift[0], number(count)};
}

// Into the upper half, if there is a lower one.
Operand VectorSelector::narrow(const Narrowing& narrowing, Size lane, const Operand& lowerHalf) {
  const Operand& second = narrowing.second;
  return compute(narrowing.mnemonic, vectorArrangement(lane, !lowerHalf.isNone()),
                 {use(narrowing.source), isVector(second.type) ? use(second) : second, lowerHalf});
}

// The instruction on narrow lanes that gives the truncation of this value, since it computes exactly.
std::optional<VectorSelector::Narrowing> VectorSelector::exactOperationOf(const Operand& wide) const {
  const Node outer = foldable(wide);
  const bool halves = (outer.opcode == Shr || outer.opcode == Sar) && countOf(outer) == 1;
  const Node inner = halves || outer.opcode == Abs ? foldable(outer[0]) : Node();
  const auto sources =
      inner.opcode == Sub || (halves && inner.opcode == Add) ? longSourcesOf(inner) : std::nullopt;
  if (!sources || !isVector(sources->left.value.type) || !isVector(sources->right.value.type)) return {};
  const auto [ifSigned, ifUnsigned] = !halves               ? std::pair(Simd::Sabd, Simd::Uabd)
                                      : inner.opcode == Add ? std::pair(Simd::Shadd, Simd::Uhadd)
                                                            : std::pair(Simd::Shsub, Simd::Uhsub);
  return Narrowing{sources->isSigned ? ifSigned : ifUnsigned, sources->left.value, sources->right.value};
}

Operand VectorSelector::truncate(const Node& node) {
  if (const auto exact = exactOperationOf(node[0]))
    return compute(exact->mnemonic, arrangementOf(node.result.type),
                   {use(exact->source), use(exact->second)});
  return narrow(narrowingOf(Trunc, node[0]), laneSizeOf(node.result.type), {});
}

// The truncations of two whole registers, side by side.
Operand VectorSelector::joinTruncated(const Operand& lower, const Operand& upper) {
  const Size lane = halfLaneOf(lower.type);
  const Arrangement lanes = vectorArrangement(lane, true);
  const auto first = exactOperationOf(lower);
  if (const auto second = first ? exactOperationOf(upper) : std::nullopt;
      second && first->mnemonic == second->mnemonic) {
    const auto wholeOf = [&](const Operand& low, const Operand& high) {
      const Part part = partOf(high);
      return part.offset == upperHalf && partOf(low).offset == 0 && partOf(low).whole == part.whole
                 ? part.whole
                 : Operand();
    };
    const Operand left = wholeOf(first->source, second->source);
    const Operand right = wholeOf(first->second, second->second);
    if (!left.isNone() && !right.isNone()) return compute(first->mnemonic, lanes, {use(left), use(right)});
  }
  const Narrowing low = narrowingOf(Trunc, lower);
  const Narrowing high = narrowingOf(Trunc, upper);
  const auto takesUpperBits = [&](const Narrowing& it) {
    return it.mnemonic == Simd::Shrn && it.second.value == widthOf(lane);
  };
  if (takesUpperBits(low) && takesUpperBits(high))
    return compute(Simd::Uzp2, lanes, {use(low.source), use(high.source)});
  if (low.mnemonic == Simd::Xtn || high.mnemonic == Simd::Xtn || !foldable(lower) || !foldable(upper))
    return compute(Simd::Uzp1, lanes, {use(lower), use(upper)});
  return narrow(high, lane, narrow(low, lane, {}));
}

// Two halves side by side. None unless the upper one can be narrowed into its place.
Operand VectorSelector::joinNarrowed(const Operand& lower, const Operand& upper) {
  const auto narrows = [](const Node& node) {
    return isVector(node.result.type) &&
           (isAnyOf(node.opcode, Trunc, FTrunc, ToHalf) || isSaturatingTrunc(node.opcode));
  };
  const auto truncates = [&](const Node& node) {
    return node.opcode == Trunc || (node.opcode == TruncSat && isFullMask(node[0]));
  };
  const Node first = selector_.definitionOf(lower);
  const Node second = foldableOfAnyLanes(upper);
  if (!narrows(second)) return {};
  if (first.result.type == second.result.type && truncates(first) && truncates(second))
    return joinTruncated(first[0], second[0]);
  return narrow(narrowingOf(second.opcode, second[0]), laneSizeOf(second.result.type), use(lower));
}

Operand VectorSelector::convert(const Node& node) {
  switch (node.opcode) {
    case SExt: return widen(Simd::Sshll, {}, node[0], number(0));
    case ZExt: return widen(Simd::Ushll, {}, node[0], number(0));
    case FExt:
    case FromHalf: return widen(Simd::Fcvtl, {}, node[0], {});
    case SToF: return apply(Simd::Scvtf, node);
    case UToF: return apply(Simd::Ucvtf, node);
    case FToS:
    case FToSSat: return apply(Simd::Fcvtzs, node);
    case FToU:
    case FToUSat: return apply(Simd::Fcvtzu, node);
    case Trunc: return truncate(node);
    default: return narrow(narrowingOf(node.opcode, node[0]), laneSizeOf(node.result.type), {});
  }
}

}  // namespace usm::aarch64
