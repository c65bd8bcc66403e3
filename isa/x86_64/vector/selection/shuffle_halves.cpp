// The strategies for registers of 256 bits, where few instructions move bytes from one half to the other. The
// halves of the two sources are numbered from 0 to 3, and their quadwords from 0 to 7.
#include <functional>

#include "isa/x86_64/vector/selection/shuffle_planner.h"

namespace usm::x86_64 {

using namespace portable;

namespace {

ShuffleMask halfOf(const ShuffleMask& mask, unsigned half) {
  return ShuffleMask::of(16, [&](unsigned i) { return mask[16 * half + i]; });
}

bool crossesHalves(const ShuffleMask& mask) {
  for (unsigned i = 0; i < mask.count; i++) {
    if (mask[i] >= 0 && ShuffleMask::positionOf(mask[i]) / 16 != i / 16) return true;
  }
  return false;
}

ShuffleMask withinHalf(const ShuffleMask& mask) {
  return mask.mapped([](int byte) { return byte & ~16; });
}

// The mask of 16 bytes that each half follows, if there is one.
std::optional<ShuffleMask> repeatedIn(const ShuffleMask& mask) {
  const ShuffleMask both = withinHalf(mask);
  const ShuffleMask one =
      ShuffleMask::of(16, [&](unsigned i) { return both[i] == anyLane ? both[16 + i] : both[i]; });
  return both.matches([&](unsigned i) { return one[i % 16]; }) ? std::optional(one) : std::nullopt;
}

// As a lane of a mask of two halves.
int laneOfHalf(int half) { return half < 0 ? half : half / 2 * ShuffleMask::secondSource + half % 2; }

}  // namespace

ShufflePlanner::Plan ShufflePlanner::intoOneHalf(Mask mask, Sources sources) {
  normalize(mask, sources);
  const Width narrow(*this, false);
  if (!crossesHalves(mask)) return inHalf(mask, sources);
  Places<2> halves;
  bool fits = true;
  const Mask ofHalves = mask.mapped([&](int byte) {
    const auto place = halves.of(byte / 16);
    fits = fits && place;
    return static_cast<int>(place.value_or(0)) * second + byte % 16;
  });
  const auto half = [&](int number) {
    const Plan source = sources[static_cast<size_t>(number / 2)];
    const Width wide(*this, true);
    return number % 2 == 0 ? source
                           : add(Kind::UpperHalf, either(Vec::Vextracti128, Vec::Vextractf128), {source});
  };
  const auto part = [&](unsigned side) {
    return intoOneHalf(partOf(mask, side, any), {sources[side], sources[side]});
  };
  Plan best;
  if (fits) {
    const Plan first = half(halves[0]);
    best = inHalf(ofHalves, {first, halves.count == 2 ? half(halves[1]) : first});
  } else {
    best = blend(sidesOf(mask), {part(0), part(1)});
  }
  if (fits && halves.count == 1) return best;
  const Width wide(*this, true);
  const Mask whole = Mask::of(32, [&](unsigned i) { return i < 16 ? mask[i] : any; });
  best = cheaper(best, placeQuadsLast(whole, sources));
  return mask.reads(1) ? best : cheaper(best, permuteAcross(whole, sources[0]));
}

ShufflePlanner::Plan ShufflePlanner::intoBothHalves(Mask mask, Sources sources) {
  if (!sources[0] || !sources[1]) return {};
  normalize(mask, sources);
  const Width wide(*this, true);
  if (!mask.reads(0)) return zero();
  if (mask.matches(std::identity())) return sources[0];
  const bool isUnary = !mask.reads(1);
  if (const Plan plan = isUnary ? broadcast(mask, sources[0]) : Plan()) return plan;
  if (const auto halves = mask.widened(16)) return moveHalves(*halves, sources);
  if (const Plan plan = isUnary ? extendWithZeros(mask, sources[0]) : Plan()) return plan;

  const Plan lower = intoOneHalf(halfOf(mask, 0), sources);
  const Mask upperMask = halfOf(mask, 1);
  const bool clearsUpper = !upperMask.reads(0) && !upperMask.reads(1);
  const Plan upper =
      clearsUpper || halfOf(mask, 0).lanes == upperMask.lanes ? lower : intoOneHalf(upperMask, sources);
  const Plan joined = clearsUpper ? add(Kind::ClearUpperHalf, Vec::Movaps, {lower})
                                  : binary(either(Vec::Vinserti128, Vec::Vinsertf128), {lower, upper}, 1);
  if (!crossesHalves(mask)) return cheaper(inBothHalves(mask, sources), joined);

  Plan best = isUnary ? cheaper(permuteAcross(mask, sources[0]), gatherQuadsFirst(mask, sources[0])) : Plan();
  best = cheaper(best, placeQuadsLast(mask, sources));
  best = cheaper(best, gatherHalvesFirst(mask, sources));
  best = cheaper(best, placeHalvesLast(mask, sources));
  if (mask.hasZeros()) {
    best = cheaper(best, thenClear(mask, sources));
  } else if (!isUnary) {
    const auto part = [&](unsigned side) {
      return intoBothHalves(partOf(mask, side, any), {sources[side], sources[side]});
    };
    best = cheaper(best, blend(sidesOf(mask), {part(0), part(1)}));
    // Blend first, if the two never need the same place.
    Mask blended = Mask::of(32, [](unsigned) { return any; });
    for (unsigned i = 0; i < 32; i++) {
      if (mask[i] >= 0) blended.set(Mask::positionOf(mask[i]), mask[i]);
    }
    if (mask.matches([&](unsigned i) { return blended[Mask::positionOf(mask[i])]; })) {
      const Plan both = blend(blended, sources);
      best = cheaper(best, intoBothHalves(mask.mapped(Mask::positionOf), {both, both}));
    }
  }
  return cheaper(best, joined);
}

// No byte leaves its half. It may fail without AVX2.
ShufflePlanner::Plan ShufflePlanner::inBothHalves(Mask mask, Sources sources) {
  if (!sources[0] || !sources[1]) return {};
  normalize(mask, sources);
  if (const auto repeated = repeatedIn(mask)) return inHalf(*repeated, sources);
  if (const Plan plan = blendByImmediate(mask, sources)) return plan;
  if (const auto quads = mask.widened(8)) {
    unsigned selectors = 0;
    for (unsigned i = 0; i < 4; i++)
      selectors |= ((*quads)[i] < 0 ? 0 : static_cast<unsigned>((*quads)[i]) % 2) << i;
    const auto pattern = [&](unsigned i) { return i % 2 * second + (i & 2) + (selectors >> i & 1); };
    if (const auto bound = bind(*quads, sources, pattern)) return binary(Vec::Shufpd, *bound, selectors);
  }
  const auto part = [&](unsigned side, int rest) {
    return inBothHalves(partOf(mask, side, rest), {sources[side], sources[side]});
  };
  if (mask.reads(1)) {
    const Plan merged = binary(either(Vec::Por, Vec::Orps), {part(0, zeroed), part(1, zeroed)});
    return cheaper(blend(sidesOf(mask), {part(0, any), part(1, any)}), merged);
  }
  if (mask.matches([&](unsigned i) { return mask[i] == zeroed ? zeroed : static_cast<int>(i); }))
    return thenClear(mask, sources);
  if (const auto dwords = mask.widened(4); dwords && !mask.hasZeros() && usesFloats()) {
    return binary(Vec::VpermilpsVariable,
                  {sources[0], bytes(32, [&](unsigned i) { return i % 4 == 0 ? (*dwords)[i / 4] & 3 : 0; })});
  }
  return has(feature::Avx2) ? shuffleBytes(mask, sources[0]) : Plan();
}

ShufflePlanner::Plan ShufflePlanner::moveHalves(const Mask& halves, Sources sources) {
  const auto sourceOf = [&](unsigned i) {
    return sources[Mask::sideOf(halves[i] < 0 ? halves[1 - i] : halves[i])];
  };
  const auto isFrom = [&](unsigned i, unsigned position) {
    return halves[i] == any || (halves[i] >= 0 && Mask::positionOf(halves[i]) == position);
  };
  const Sources placed{sourceOf(0), sourceOf(1)};
  if (isFrom(0, 0) && isFrom(1, 1))
    return placed[0] == placed[1] ? placed[0] : binary(either(Vec::Vpblendd, Vec::Blendps), placed, 0xF0);
  if (isFrom(0, 0) && halves[1] == zeroed) return add(Kind::ClearUpperHalf, Vec::Movaps, {placed[0]});
  if (isFrom(0, 0) && isFrom(1, 0)) return binary(either(Vec::Vinserti128, Vec::Vinsertf128), placed, 1);
  if (placed[0] == placed[1] && !halves.hasZeros() && has(feature::Avx2))
    return permuteAcross(halves.mapped(Mask::positionOf).narrowed(16), placed[0]);
  constexpr unsigned clears = 8;
  const auto selectorOf = [&](unsigned i) {
    return halves[i] < 0 ? clears : 2 * i + Mask::positionOf(halves[i]);
  };
  return binary(either(Vec::Vperm2i128, Vec::Vperm2f128), placed, selectorOf(0) | selectorOf(1) << 4);
}

ShufflePlanner::Plan ShufflePlanner::permuteAcross(const Mask& mask, Plan source) {
  const auto dwords = mask.widened(4);
  if (!dwords || !source || mask.hasZeros() || !has(feature::Avx2)) return {};
  if (mask.matches(std::identity())) return source;
  if (const auto quads = mask.widened(8)) {
    unsigned selectors = 0;
    for (unsigned i = 0; i < 4; i++)
      selectors |= ((*quads)[i] < 0 ? i : static_cast<unsigned>((*quads)[i])) << 2 * i;
    return unary(either(Vec::Vpermq, Vec::Vpermpd), source, selectors);
  }
  return binary(either(Vec::Vpermd, Vec::Vpermps),
                {bytes(32, [&](unsigned i) { return i % 4 == 0 ? (*dwords)[i / 4] & 7 : 0; }), source});
}

// If each half of the result needs at most two halves, those can be brought below it first.
ShufflePlanner::Plan ShufflePlanner::gatherHalvesFirst(const Mask& mask, Sources sources) {
  std::array<Places<2>, 2> needed;
  for (unsigned i = 0; i < 32; i++) {
    if (mask[i] >= 0 && !needed[i / 16].of(mask[i] / 16)) return {};
  }
  Plan best;
  for (const unsigned swapsUpper : {0, 1}) {
    const auto gathered = [&](unsigned place) {
      const Mask halves =
          Mask::of(2, [&](unsigned i) { return laneOfHalf(needed[i][place ^ (i & swapsUpper)]); });
      return halves.reads(0) || halves.reads(1) ? moveHalves(halves, sources) : sources[0];
    };
    const Mask rest = Mask::of(32, [&](unsigned i) {
      if (mask[i] < 0) return mask[i];
      const unsigned place = *needed[i / 16].of(mask[i] / 16) ^ (i / 16 & swapsUpper);
      return static_cast<int>(place * second + (i & 16)) + mask[i] % 16;
    });
    best = cheaper(best, inBothHalves(rest, {gathered(0), gathered(1)}));
  }
  return best;
}

// The same with two quadwords of one source.
ShufflePlanner::Plan ShufflePlanner::gatherQuadsFirst(const Mask& mask, Plan source) {
  std::array<Places<2>, 2> needed;
  Mask rest = mask;
  for (unsigned i = 0; i < 32; i++) {
    if (mask[i] < 0) continue;
    const auto place = needed[i / 16].of(mask[i] / 8);
    if (!place) return {};
    rest.set(i, static_cast<int>((i & 16) + 8 * *place) + mask[i] % 8);
  }
  const Plan gathered =
      permuteAcross(Mask::of(4, [&](unsigned i) { return needed[i / 2][i % 2]; }).narrowed(8), source);
  return inBothHalves(rest, {gathered, gathered});
}

// Makes each quadword or doubleword of the result in the half where its bytes are, as the packs do.
ShufflePlanner::Plan ShufflePlanner::placeQuadsLast(const Mask& mask, Sources sources) {
  if (!has(feature::Avx2)) return {};
  for (const unsigned size : {8, 4}) {
    Mask first = Mask::of(32, [](unsigned) { return any; });
    Mask last = Mask::of(32 / size, [](unsigned) { return any; });
    std::array<unsigned, 2> filled{};
    bool fits = true;
    for (unsigned unit = 0; unit < last.count && fits; unit++) {
      std::array<bool, 2> readsHalf{};
      bool matters = false;
      for (unsigned i = size * unit; i < size * (unit + 1); i++) {
        matters = matters || mask[i] != any;
        if (mask[i] >= 0) readsHalf[Mask::positionOf(mask[i]) / 16] = true;
      }
      const unsigned half = readsHalf[0] ? 0 : 1;
      fits = !matters || (!(readsHalf[0] && readsHalf[1]) && filled[half] < 16);
      if (!matters || !fits) continue;
      last.set(unit, static_cast<int>((16 * half + filled[half]) / size));
      for (unsigned i = 0; i < size; i++) first.set(16 * half + filled[half]++, mask[size * unit + i]);
    }
    if (fits) return permuteAcross(last.narrowed(size), inBothHalves(first, sources));
  }
  return {};
}

// Makes each half of the result, in a register of its own, in the half where its bytes are.
ShufflePlanner::Plan ShufflePlanner::placeHalvesLast(const Mask& mask, Sources sources) {
  Sources made;
  Mask halves{.count = 2};
  for (unsigned i = 0; i < 2; i++) {
    const Mask half = halfOf(mask, i);
    const bool isUpper = crossesHalves(half);
    if (isUpper && crossesHalves(half.mapped([](int byte) { return byte ^ 16; }))) return {};
    made[i] = inHalf(withinHalf(half), sources);
    halves.set(i, static_cast<int>(i) * second + (isUpper ? 1 : 0));
  }
  return moveHalves(halves, made);
}

}  // namespace usm::x86_64
