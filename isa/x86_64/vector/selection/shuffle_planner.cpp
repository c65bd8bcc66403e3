// The strategies for a mask of 16 bytes that no one instruction gives.
#include "isa/x86_64/vector/selection/shuffle_planner.h"

#include <functional>

#include "isa/x86_64/vector/selection/known_bits.h"

namespace usm::x86_64 {

using namespace portable;

namespace {

// Deeper in the search, only the strategies that always succeed are tried.
constexpr unsigned deepestSearch = 2;

bool staysInPlace(const ShuffleMask& mask) {
  for (unsigned i = 0; i < mask.count; i++) {
    if (mask[i] >= 0 && ShuffleMask::positionOf(mask[i]) != i) return false;
  }
  return true;
}

// Splitting words that the mask keeps whole gains nothing, and with SSE2 would lead back to this mask.
unsigned finestLaneOf(const ShuffleMask& mask) { return mask.widened(2) ? 2 : 1; }

ShuffleMask unspecified(unsigned count) {
  return ShuffleMask::of(count, [](unsigned) { return anyLane; });
}

}  // namespace

ShufflePlanner::Plan ShufflePlanner::inHalf(Mask mask, Sources sources) {
  if (!sources[0] || !sources[1]) return {};
  normalize(mask, sources);
  if (!mask.reads(0)) return zero();
  if (const Plan plan = oneInstruction(mask, sources)) return plan;
  nesting_++;
  const Plan plan = mask.reads(1) ? ofTwoSources(mask, sources) : ofOneSource(mask, sources[0]);
  nesting_--;
  return plan;
}

ShufflePlanner::Plan ShufflePlanner::ofOneSource(const Mask& mask, Plan source) {
  const Sources sources{source, source};
  if (staysInPlace(mask)) return thenClear(mask, sources);
  Plan best = pack(mask, sources);
  if (has(feature::Ssse3)) return cheaper(shuffleBytes(mask, source), best);
  if (nesting_ <= deepestSearch) best = cheaper(best, interleave(mask, sources));
  if (mask.hasZeros()) return best ? best : thenClear(mask, sources);
  if (isShort(best, sources)) return best;
  const auto words = mask.widened(2);
  return cheaper(words ? permuteWords(*words, source) : permuteBytesAsWords(mask, source), best);
}

ShufflePlanner::Plan ShufflePlanner::ofTwoSources(const Mask& mask, Sources sources) {
  const auto part = [&](unsigned side, int rest) {
    return inHalf(partOf(mask, side, rest), {sources[side], sources[side]});
  };
  if (staysInPlace(mask) && !mask.hasZeros()) return blend(mask, sources);
  Plan best = pack(mask, sources);
  if (best) return best;
  // pshufb and the shifts bring their own zeros.
  if (has(feature::Ssse3) || shiftBytes(partOf(mask, 0, zeroed), sources[0]))
    best = binary(either(Vec::Por, Vec::Orps), {part(0, zeroed), part(1, zeroed)});
  if (!mask.hasZeros())
    best = cheaper(cheaper(interleave(mask, sources), shuffleFloatsTwice(mask, sources)), best);
  if (!isShort(best, sources) && nesting_ == 1) best = cheaper(best, combineThenPermute(mask, sources));
  if (mask.hasZeros()) return cheaper(best, thenClear(mask, sources));
  // Only a blend is cheaper than the instructions of a short plan.
  if (isShort(best, sources) && !has(feature::Sse41)) return best;
  return cheaper(best, blend(sidesOf(mask), {part(0, any), part(1, any)}));
}

// The mask has 16 or 32 bytes, which stay in their places, and no zeros.
ShufflePlanner::Plan ShufflePlanner::blend(const Mask& mask, Sources sources) {
  if (!sources[0] || !sources[1]) return {};
  if (!mask.reads(0) || !mask.reads(1)) return sources[mask.reads(0) ? 0 : 1];
  if (const Plan plan = mask.count == 16 ? oneInstruction(mask, sources) : blendByImmediate(mask, sources))
    return plan;
  const Plan chosen = bytes(mask.count, [&](unsigned i) { return mask[i] >= second ? -1 : 0; });
  if (has(isWide_ ? feature::Avx2 : feature::Avx))
    return add(Kind::Blend, Vec::Pblendvb, {sources[0], sources[1], chosen});
  const Vec exclusiveOr = either(Vec::Pxor, Vec::Xorps);
  const Plan changes = binary(either(Vec::Pand, Vec::Andps), {binary(exclusiveOr, sources), chosen});
  return binary(exclusiveOr, {changes, sources[0]});
}

ShufflePlanner::Plan ShufflePlanner::thenClear(const Mask& mask, Sources sources) {
  const Mask rest = Mask::of(mask.count, [&](unsigned i) { return std::max(mask[i], any); });
  const Plan moved = mask.count == 16 ? inHalf(rest, sources) : intoBothHalves(rest, sources);
  if (!moved) return {};
  const Mask cleared =
      Mask::of(mask.count, [&](unsigned i) { return mask[i] < 0 ? mask[i] : static_cast<int>(i); });
  const Plan masked =
      binary(either(Vec::Pand, Vec::Andps),
             {moved, bytes(mask.count, [&](unsigned i) { return mask[i] == zeroed ? 0 : -1; })});
  return cheaper(masked, mask.count == 16 ? oneInstruction(cleared, {moved, moved})
                                          : blendByImmediate(cleared, {moved, moved}));
}

// Takes `size` bytes at `offset` from each lane of `stride` bytes. The instructions saturate, so the rest of
// the lane must first become an extension of those.
ShufflePlanner::Plan ShufflePlanner::packLanes(unsigned size, unsigned stride, unsigned offset,
                                               Sources sources) {
  const unsigned dropped = 8 * (stride - size);
  UpperBits known{64, 64};
  for (const Plan source : sources) {
    const bool isInput = steps_[source].kind == Kind::Input && offset == 0;
    const UpperBits bits =
        isInput ? upperBitsOf(w_.withLanes(8 * stride), steps_[source].value) : UpperBits();
    known = {std::min(known.zeros, bits.zeros), std::min(known.equal, bits.equal)};
  }
  const bool hasUnsignedPack = size == 1 || has(feature::Sse41);
  const bool isSigned = known.equal > dropped || !hasUnsignedPack;
  const auto extended = [&](Plan source) {
    if (known.equal > dropped || (known.zeros >= dropped && hasUnsignedPack)) return source;
    if (isSigned) return shift(Vec::Psrad, offset == 0 ? shift(Vec::Pslld, source, 16) : source, 16);
    const Plan shifted =
        offset == 0 ? source : shift(stride == 2 ? Vec::Psrlw : Vec::Psrld, source, 8 * offset);
    if (offset + size == stride) return shifted;
    return binary(Vec::Pand, {shifted, bytes(16, [&](unsigned i) { return i % stride < size ? -1 : 0; })});
  };
  const Plan first = extended(sources[0]);
  Sources wide{first, sources[1] == sources[0] ? first : extended(sources[1])};
  if (size == 2) return binary(isSigned ? Vec::Packssdw : Vec::Packusdw, wide);
  if (stride == 4) wide[0] = wide[1] = binary(Vec::Packssdw, wide);
  return binary(isSigned ? Vec::Packsswb : Vec::Packuswb, wide);
}

ShufflePlanner::Plan ShufflePlanner::pack(const Mask& mask, Sources sources) {
  for (const auto& lane : {std::pair{1U, 2U}, {2, 4}, {1, 4}}) {
    const unsigned size = lane.first;
    const unsigned stride = lane.second;
    const unsigned fromEach = 16 * size / stride;
    for (unsigned offset = 0; offset < stride; offset += size) {
      const auto pattern = [&](unsigned i) {
        return i / fromEach % 2 * second + i % fromEach / size * stride + offset + i % size;
      };
      if (const auto bound = bind(mask, sources, pattern)) return packLanes(size, stride, offset, *bound);
    }
  }
  return {};
}

ShufflePlanner::Plan ShufflePlanner::truncateFour(const std::array<Operand, 4>& values, bool isWide) {
  const Width width(*this, isWide);
  const Plan lowest = bytes(4, [](unsigned i) { return i == 0 ? -1 : 0; });
  const auto cleared = [&](size_t i) {
    return upperBitsOf(w_.withLanes(32), values[i]).zeros >= 24
               ? input(values[i])
               : binary(Vec::Pand, {input(values[i]), lowest});
  };
  const Plan packed = binary(Vec::Packuswb, {binary(Vec::Packssdw, {cleared(0), cleared(1)}),
                                             binary(Vec::Packssdw, {cleared(2), cleared(3)})});
  return isWide ? permuteAcross(Mask::of(8, [](unsigned i) { return i / 2 + i % 2 * 4; }).narrowed(4), packed)
                : packed;
}

ShufflePlanner::Plan ShufflePlanner::interleavedPart(Mask mask, Sources sources, bool mayExtend) {
  normalize(mask, sources);
  if (!mask.reads(0)) return zero();
  if (mask.reads(1)) return {};
  const Plan plan = oneInstruction(mask, sources);
  return plan || !mayExtend ? plan : interleave(mask, sources);
}

// Gathers the even lanes in a half of one register, the odd ones in that of another, and unpacks the two.
// Each may take one instruction, but an extension with zeros may take several steps.
ShufflePlanner::Plan ShufflePlanner::interleave(const Mask& mask, Sources sources) {
  Plan best;
  for (unsigned size = 8; size >= finestLaneOf(mask); size /= 2) {
    for (const unsigned start : {0, 8}) {
      std::array parts{unspecified(16), unspecified(16)};
      for (unsigned i = 0; i < 16; i++)
        parts[i / size % 2].set(Mask::positionOf(unpacking(size, start)(i)), mask[i]);
      const bool oddMoves = parts[1].reads(0) || parts[1].reads(1);
      // Each step leaves fewer zeros, so the recursion ends.
      const bool extends = !oddMoves && parts[1].hasZeros() && parts[0].hasZeros();
      const Plan even = interleavedPart(parts[0], sources, extends);
      if (!even) continue;
      const Plan odd = oddMoves || parts[1].hasZeros() ? interleavedPart(parts[1], sources, false) : even;
      best = cheaper(best, unpackOf(size, start != 0, {even, odd}));
      if (isShort(best, sources)) return best;
    }
  }
  return best;
}

// None unless the combination has every byte that the mask needs, and is a blend or one instruction.
ShufflePlanner::Plan ShufflePlanner::permuteCombination(const Mask& mask, const Mask& combination,
                                                        Sources sources) {
  Mask rest = mask;
  const auto* const end = combination.lanes.data() + 16;
  for (unsigned i = 0; i < 16; i++) {
    const auto* const place = std::find(combination.lanes.data(), end, mask[i]);
    if (mask[i] >= 0 && place == end) return {};
    if (mask[i] >= 0) rest.set(i, static_cast<int>(place - combination.lanes.data()));
  }
  const Plan combined =
      staysInPlace(combination) ? blend(combination, sources) : oneInstruction(combination, sources);
  return inHalf(rest, {combined, combined});
}

ShufflePlanner::Plan ShufflePlanner::combineThenPermute(const Mask& mask, Sources sources) {
  Mask blended = unspecified(16);
  std::array<Places<2>, 2> dwords;
  std::array<unsigned, 2> lowest{16, 16};
  for (unsigned i = 0; i < 16; i++) {
    if (mask[i] < 0) continue;
    const unsigned side = Mask::sideOf(mask[i]);
    blended.set(Mask::positionOf(mask[i]), mask[i]);
    dwords[side].of(mask[i] / 4);
    lowest[side] = std::min(lowest[side], Mask::positionOf(mask[i]));
  }
  Plan best = permuteCombination(mask, blended, sources);
  const auto attempt = [&](auto pattern) {
    best = cheaper(best, permuteCombination(mask, Mask::of(16, pattern), sources));
  };
  const unsigned start = lowest[0] & 8;
  for (unsigned size = 8; size >= finestLaneOf(mask); size /= 2) attempt(unpacking(size, start));
  attempt([&](unsigned i) {
    const int dword = dwords[i / 8][i / 4 % 2];
    return dword == any ? any : 4 * dword + static_cast<int>(i % 4);
  });
  const unsigned upper = lowest[0] > lowest[1] ? 0 : 1;
  attempt([&](unsigned i) {
    const unsigned byte = i + lowest[upper];
    return byte < 16 ? upper * second + byte : (1 - upper) * second + byte - 16;
  });
  return best;
}

// shufps takes each half of its result from one register, so a half that mixes the sources is made first.
ShufflePlanner::Plan ShufflePlanner::shuffleFloatsTwice(const Mask& mask, Sources sources) {
  auto dwords = mask.widened(4);
  if (!dwords) return {};
  Sources halves;
  for (unsigned half = 0; half < 2; half++) {
    const int left = (*dwords)[2 * half];
    const int right = (*dwords)[2 * half + 1];
    const bool mixes = left >= 0 && right >= 0 && Mask::sideOf(left) != Mask::sideOf(right);
    const std::array spread{left, any, right, any};
    halves[half] =
        mixes ? shuffleFloats(Mask::of(4, [&](unsigned i) { return spread[i]; }).narrowed(4), sources)
              : sources[Mask::sideOf(std::max(left, right))];
    for (const unsigned i : {2 * half, 2 * half + 1}) {
      const unsigned position = mixes ? i % 2 * 2 : Mask::positionOf((*dwords)[i]);
      if ((*dwords)[i] >= 0) dwords->set(i, static_cast<int>(half * second + position));
    }
  }
  return shuffleFloats(dwords->narrowed(4), halves);
}

// Each word stays among the lower four or the upper four.
ShufflePlanner::Plan ShufflePlanner::permuteWordsInQuads(const Mask& words, Plan source) {
  for (const unsigned quad : {0, 1}) {
    const Mask one = Mask::of(8, [&](unsigned i) { return i / 4 == quad ? words[i] : static_cast<int>(i); });
    if (!one.matches(std::identity())) source = permuteByImmediate(one.narrowed(2), source);
  }
  return source;
}

// SSE2 moves words only within a quadword, and pairs of them anywhere.
ShufflePlanner::Plan ShufflePlanner::permuteWords(const Mask& words, Plan source) {
  const auto permutePairs = [&](const Mask& pairs, Plan from) {
    return inHalf(pairs.narrowed(4), {from, from});
  };
  Plan best;

  // First the pairs, if each quadword needs only two.
  std::array<Places<2>, 2> needed;
  bool fits = true;
  for (unsigned i = 0; i < 8; i++) fits = fits && (words[i] == any || needed[i / 4].of(words[i] / 2));
  if (fits) {
    for (Places<2>& pairs : needed) {
      if (pairs.count == 1) pairs = {{pairs[0] & 2, pairs[0] | 1}, 2};
      if (pairs[0] > pairs[1]) std::swap(pairs.items[0], pairs.items[1]);
    }
    const Mask rest = Mask::of(8, [&](unsigned i) {
      return words[i] == any
                 ? any
                 : static_cast<int>(i / 4 * 4 + 2 * *needed[i / 4].of(words[i] / 2)) + words[i] % 2;
    });
    best = permuteWordsInQuads(
        rest, permutePairs(Mask::of(4, [&](unsigned i) { return needed[i / 2][i % 2]; }), source));
  }

  // Last the pairs, if each quadword has to make only two.
  std::array<Places<2>, 2> made;
  Mask first = unspecified(8);
  Mask pairs = unspecified(4);
  fits = true;
  for (unsigned i = 0; i < 4 && fits; i++) {
    const int some = std::max(words[2 * i], words[2 * i + 1]);
    if (some == any) continue;
    const int low = words[2 * i] == any ? some : words[2 * i];
    const int high = words[2 * i + 1] == any ? some : words[2 * i + 1];
    const auto quad = static_cast<unsigned>(low / 4);
    const auto place = low / 4 == high / 4 ? made[quad].of(8 * low + high) : std::nullopt;
    fits = place.has_value();
    if (!fits) break;
    pairs.set(i, static_cast<int>(2 * quad + *place));
    first.set(4 * quad + 2 * *place, low);
    first.set(4 * quad + 2 * *place + 1, high);
  }
  if (fits) best = cheaper(best, permutePairs(pairs, permuteWordsInQuads(first, source)));
  if (best) return best;

  // The words of one quadword of the source always suit the first way.
  const Mask byQuad = words.mapped([](int word) { return word + word / 4 * second; });
  return blend(sidesOf(byQuad.narrowed(2)),
               {permuteWords(partOf(byQuad, 0, any), source), permuteWords(partOf(byQuad, 1, any), source)});
}

// SSE2 cannot move single bytes. Those that change sides in their word come from a copy with the two swapped.
ShufflePlanner::Plan ShufflePlanner::permuteBytesAsWords(const Mask& mask, Plan source) {
  Plan best;
  for (const int start : {0, 8}) {
    bool isInHalf = true;
    const Mask doubled = Mask::of(16, [&](unsigned i) {
      isInHalf = isInHalf && (mask[i] == any || (mask[i] & 8) == start);
      return mask[i] == any ? any : 2 * (mask[i] % 8) + static_cast<int>(i % 2);
    });
    if (!isInHalf || !doubled.widened(2)) continue;
    const Plan unpacked = unpackOf(1, start != 0, {source, source});
    best = inHalf(doubled, {unpacked, unpacked});
  }
  std::array<Plan, 2> shifted;
  const Mask sameSide = Mask::of(16, [&](unsigned i) {
    if (mask[i] == any || static_cast<unsigned>(mask[i]) % 2 == i % 2) return mask[i];
    if (!shifted[i % 2]) shifted[i % 2] = shift(i % 2 == 0 ? Vec::Psrlw : Vec::Psllw, source, 8);
    return second + (mask[i] ^ 1);
  });
  const Plan swapped = shifted[0] && shifted[1] ? binary(Vec::Por, shifted) : cheaper(shifted[0], shifted[1]);
  const Sources sources{source, swapped ? swapped : source};
  const auto ofWholeWords = [&](const Mask& part) { return inHalf(part.widened(2)->narrowed(2), sources); };
  if (sameSide.widened(2)) return cheaper(best, ofWholeWords(sameSide));
  const auto ofSide = [&](unsigned side) {
    return ofWholeWords(Mask::of(16, [&](unsigned i) { return i % 2 == side ? sameSide[i] : any; }));
  };
  return cheaper(best,
                 blend(Mask::of(16, [&](unsigned i) { return i % 2 * second + i; }), {ofSide(0), ofSide(1)}));
}

}  // namespace usm::x86_64
