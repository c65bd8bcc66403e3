// Conversions between lanes of different types. Zero extensions and truncations are permutations.
#include <functional>

#include "isa/x86_64/vector/selection/known_bits.h"
#include "isa/x86_64/vector/selection/patterns.h"

namespace usm::x86_64 {
namespace {

using namespace portable;

Vec packOf(const Node& truncation) {
  const bool isOfWords = laneBitsOf(truncation[0].type) == 16;
  if (truncation.opcode == TruncSat) return isOfWords ? Vec::Packsswb : Vec::Packssdw;
  return isOfWords ? Vec::Packuswb : Vec::Packusdw;
}

Operand saturate(const VectorWriter& w, const Node& node) {
  const VectorWriter from = w.as(node[0].type);
  const Operand value = from.inRegister(node[0]);
  return w.binary(packOf(node), value, from.isWide() ? from.upperHalf(value) : value);
}

// The lanes of the first vector, each followed by that of the second, as lanes of twice the width.
Operand interleaveLanes(const VectorWriter& narrow, const Operand& lower, const Operand& upper) {
  const auto pairs = [](unsigned i) { return i % 2 * ShuffleMask::secondSource + i / 2; };
  return permute(narrow, ShuffleMask::of(2 * laneCountOf(narrow.type()), pairs), lower, upper);
}

Operand extendSigns(const VectorWriter& w, const Operand& value) {
  using enum Vec;
  const unsigned from = laneBitsOf(value.type);
  const unsigned to = w.laneBits();
  const VectorWriter narrow = w.as(value.type);
  const unsigned count = laneCountOf(value.type);
  if (w.has(w.isWide() ? feature::Avx2 : feature::Sse41)) {
    const ByLane family = from == 8    ? ByLane(noVec, Pmovsxbw, Pmovsxbd, Pmovsxbq)
                          : from == 16 ? ByLane(noVec, noVec, Pmovsxwd, Pmovsxwq)
                                       : ByLane(noVec, noVec, noVec, Pmovsxdq);
    return w.unary(family[to], value);
  }
  if (w.isWide()) {
    const Type half = withLaneCount(value.type, count / 2);
    const Operand whole = narrow.inRegister(value);
    const Operand upper = permuteBy(w.as(half), whole, {}, [&](unsigned i) { return count / 2 + i; });
    const Operand extendedUpper = extendSigns(w.halved(), upper.withType(half));
    return w.concatenate(extendSigns(w.halved(), whole.withType(half)), extendedUpper);
  }
  const bool isFullMask = upperBitsOf(narrow, value).equal == from;
  // Each lane at the top of a wider one, and a lane of a mask in all of it.
  const auto raised = [&](unsigned width) {
    const unsigned factor = width / from;
    const auto laneOf = [&](unsigned i) {
      return isFullMask || (i + 1) % factor == 0 ? static_cast<int>(i / factor) : anyLane;
    };
    return permute(narrow, ShuffleMask::of(count * factor, laneOf), value);
  };
  if (isFullMask) return raised(to);
  const unsigned middle = std::min(to, 32U);
  const Operand extended = from == middle
                               ? narrow.inRegister(value)
                               : w.shift(middle == 16 ? Psraw : Psrad, raised(middle), middle - from);
  if (to == middle) return extended;
  return interleaveLanes(w.as(vectorType(Type::I32, count)), extended, w.binary(Pcmpgtd, w.zero(), extended));
}

// From 2^31 on, the signed conversion gives just the highest bit. The rest is then that of the excess.
Operand convertToIntegers(const VectorWriter& w, const Node& node) {
  const VectorWriter from = w.as(node[0].type);
  const Vec mnemonic = from.ofFloats(Vec::Cvttps2dq, Vec::Cvttpd2dq);
  if (node.opcode == FToS) return from.unary(mnemonic, node[0]);
  const int64_t limit =
      from.laneBits() == 32 ? std::bit_cast<int32_t>(0x1p31F) : std::bit_cast<int64_t>(0x1p31);
  const Operand value = from.inRegister(node[0]);
  const Operand direct = from.unary(mnemonic, value);
  const Operand excess = from.unary(mnemonic, from.subtract(value, from.splat(limit)));
  return w.bitOr(w.bitAnd(excess, w.shift(Vec::Psrad, direct, 31)), direct);
}

}  // namespace

Operand selectConversion(const VectorWriter& w, const Node& node) {
  const VectorWriter from = w.as(node[0].type);
  constexpr unsigned toNearest = 0;
  switch (node.opcode) {
    case SExt: return extendSigns(w, node[0]);
    case TruncSat:
    case TruncUSat: return saturate(w, node);
    case FExt: return w.unary(Vec::Cvtps2pd, node[0]);
    case FTrunc: return from.unary(Vec::Cvtpd2ps, node[0]);
    case SToF: return w.unary(w.ofFloats(Vec::Cvtdq2ps, Vec::Cvtdq2pd), node[0]);
    case FToS:
    case FToU: return convertToIntegers(w, node);
    case FromHalf: return w.unary(Vec::Vcvtph2ps, node[0]);
    case ToHalf:
      return from.compute(Vec::Vcvtps2ph, Type::V128, {}, {Shape::RR, from.inRegister(node[0])},
                          {immediateByte(toNearest)});
    default: w.selector.refuse(node);
  }
}

Operand selectPack(const VectorWriter& w, const Node& shuffle) {
  const Node first = w.foldable(shuffle[0]);
  const Node second = w.foldable(shuffle[1]);
  if (!isSaturatingTrunc(first.opcode) || second.opcode != first.opcode || bitsOf(first[0].type) < 128 ||
      bitsOf(w.type()) != bitsOf(first[0].type))
    return {};
  // The instruction takes a quadword from each source in turn.
  const unsigned perQuad = 64 / w.laneBits();
  const ShuffleMask mask = w.selector.maskOfShuffle(shuffle).mapped([&](int lane) {
    const unsigned position = ShuffleMask::positionOf(lane);
    return (2 * (position / perQuad) + ShuffleMask::sideOf(lane)) * perQuad + position % perQuad;
  });
  return permute(w, mask, w.binary(packOf(first), first[0], second[0]));
}

}  // namespace usm::x86_64
