// Shifts of lanes of 16 bits or more. Every count is below the width of a lane.
#include "isa/x86_64/vector/selection/known_bits.h"
#include "isa/x86_64/vector/selection/patterns.h"

namespace usm::x86_64 {
namespace {

using namespace portable;

Vec shiftOf(Opcode opcode, unsigned width) {
  using enum Vec;
  if (opcode == Shl) return ByLane(noVec, Psllw, Pslld, Psllq)[width];
  return (opcode == Shr ? ByLane(noVec, Psrlw, Psrld, Psrlq) : ByLane(noVec, Psraw, Psrad, noVec))[width];
}

// The upper half of each lane is shifted as a lane of its own.
Operand shiftQuadsInSigns(const VectorWriter& w, const Operand& operand, unsigned count) {
  constexpr unsigned second = ShuffleMask::secondSource;
  const VectorWriter halves = w.withLanes(32);
  const Operand value = w.inRegister(operand);
  const Operand upper = w.shift(Vec::Psrad, value, std::min(count, 31U));
  if (count == 63) return permuteBy(halves, upper, {}, [](unsigned i) { return i | 1; });
  if (count < 32)
    return permuteBy(halves, w.shift(Vec::Psrlq, value, count), upper,
                     [](unsigned i) { return i % 2 * second + i; });
  return permuteBy(halves, w.shift(Vec::Psrad, value, count - 32), upper,
                   [](unsigned i) { return i % 2 * second + (i | 1); });
}

Operand powersOfTwo(const VectorWriter& w, VectorConstant counts) {
  for (unsigned i = 0; i < 8 * counts.size / w.laneBits(); i++)
    counts.setLane(w.laneBits(), i, int64_t{1} << counts.lane(w.laneBits(), i) % w.laneBits());
  return w.constant(counts);
}

Operand shiftEachOfAvx2(const VectorWriter& w, Opcode opcode, const Operand& value, const Operand& counts) {
  const bool isQuad = w.laneBits() == 64;
  if (opcode == Shl) return w.binary(isQuad ? Vec::Vpsllvq : Vec::Vpsllvd, value, counts);
  return w.binary(opcode == Sar ? Vec::Vpsravd : isQuad ? Vec::Vpsrlvq : Vec::Vpsrlvd, value, counts);
}

// The even and the odd words are shifted within their doublewords, each without the other.
Operand shiftEachWord(const VectorWriter& w, const Node& node) {
  const VectorWriter pairs = w.withLanes(32);
  const Operand value = w.inRegister(node[0]);
  const Operand counts = w.inRegister(node[1]);
  Operand even = value;
  Operand odd = value;
  if (node.opcode == Shl) odd = w.bitAnd(value, pairs.splat(~int64_t{UINT16_MAX}));
  if (node.opcode == Shr) even = w.bitAnd(value, pairs.splat(UINT16_MAX));
  if (node.opcode == Sar) even = w.shift(Vec::Psrad, w.shift(Vec::Pslld, value, 16), 16);
  even = shiftEachOfAvx2(pairs, node.opcode, even, w.bitAnd(counts, pairs.splat(UINT16_MAX)));
  odd = shiftEachOfAvx2(pairs, node.opcode, odd, w.shift(Vec::Psrld, counts, 16));
  return w.binary(Vec::Pblendw, even, odd, 0b1010'1010);
}

// Shifts the whole vector once for each count, and takes the lanes that have that count.
Operand shiftOnceForEach(const VectorWriter& w, const Node& node) {
  const unsigned count = laneCountOf(w.type());
  const Vec mnemonic = shiftOf(node.opcode, w.laneBits());
  const auto known = w.constantOf(node[1]);
  const Operand value = w.inRegister(node[0]);
  const Operand counts = known ? Operand() : w.inRegister(node[1]);
  const auto shiftedFor = [&](unsigned lane) {
    if (known) return w.shift(mnemonic, value, static_cast<unsigned>(known->lane(w.laneBits(), lane)));
    const unsigned words = w.laneBits() / 16;
    // Any other word of a count is zero.
    const auto mask = ShuffleMask::of(4, [&](unsigned i) { return lane * words + std::min(i, 1U); });
    const bool isFirstQuad = lane == 0 && words == 4;
    return w.shift(mnemonic, value,
                   w.inRegister(isFirstQuad ? counts : permute(w.withLanes(16), mask, counts)));
  };
  const auto merge = [&](const Operand& lower, const Operand& upper, unsigned first, unsigned half) {
    return permuteBy(w, lower, upper, [&](unsigned i) {
      if (i < first || i >= first + 2 * half) return anyLane;
      return static_cast<int>(i) + (i >= first + half ? ShuffleMask::secondSource : 0);
    });
  };
  std::array<Operand, 2> pairs;
  for (unsigned lane = 0; lane < count; lane += 2) {
    const Operand lower = shiftedFor(lane);
    const bool isSame = known && known->lane(w.laneBits(), lane) == known->lane(w.laneBits(), lane + 1);
    pairs[lane / 2] = isSame ? lower : merge(lower, shiftedFor(lane + 1), lane, 1);
  }
  return count == 2 ? pairs[0] : merge(pairs[0], pairs[1], 0, 2);
}

}  // namespace

Operand selectShift(const VectorWriter& w, const Node& node) {
  const unsigned width = w.laneBits();
  const Vec mnemonic = shiftOf(node.opcode, width);
  if (node[1].isImmediate()) {
    const auto count = static_cast<unsigned>(node[1].value);
    if (mnemonic == noVec) return shiftQuadsInSigns(w, node[0], count);
    if (node.opcode != Shl)
      return w.shift(mnemonic, count == width - 1 ? withSameSigns(w, node[0]) : node[0], count);
    const Operand value = withSameLowBits(w, node[0], width - count);
    return count == 1 ? w.add(value, value) : w.shift(mnemonic, value, count);
  }
  if (!isVector(node[1].type)) return w.shift(mnemonic, node[0], w.inRegister(node[1]));
  const auto counts = w.constantOf(node[1]);
  if (counts && node.opcode == Shl &&
      (width == 16 || (width == 32 && !w.has(feature::Avx2) && w.has(Vec::Pmulld))))
    return w.binary(width == 16 ? Vec::Pmullw : Vec::Pmulld, node[0], powersOfTwo(w, *counts));
  if (!w.has(feature::Avx2)) return shiftOnceForEach(w, node);
  return width == 16 ? shiftEachWord(w, node) : shiftEachOfAvx2(w, node.opcode, node[0], node[1]);
}

}  // namespace usm::x86_64
