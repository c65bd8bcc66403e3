// The masks that one instruction gives. Those of 16 bytes stand for each half of a wide register.
#include <cstdlib>
#include <functional>

#include "isa/x86_64/vector/selection/shuffle_planner.h"

namespace usm::x86_64 {

using namespace portable;

namespace {

// The immediate that picks each of four lanes among four. A lane that does not matter stays where it is.
unsigned selectorsOf(const ShuffleMask& mask, unsigned first = 0) {
  unsigned immediate = 0;
  for (unsigned i = 0; i < 4; i++)
    immediate |= (mask[first + i] < 0 ? i : static_cast<unsigned>(mask[first + i]) % 4) << 2 * i;
  return immediate;
}

// How far the first byte that comes from a source has moved down.
int distanceOf(const ShuffleMask& mask) {
  unsigned i = 0;
  while (mask[i] < 0) i++;
  return static_cast<int>(ShuffleMask::positionOf(mask[i])) - static_cast<int>(i);
}

}  // namespace

// The mask is normalised, and reads a source.
ShufflePlanner::Plan ShufflePlanner::oneInstruction(const Mask& mask, Sources sources) {
  if (mask.matches(std::identity())) return sources[0];
  Plan plan;
  if (!mask.reads(1)) {
    const Operand input = steps_[sources[0]].value;
    // The move of an integer into the register clears the rest of it.
    const unsigned size = input.type == Type::I32 || input.type == Type::I64 ? bytesOf(input.type) : 0;
    const auto keeps = [&](unsigned count) {
      return mask.matches([&](unsigned i) { return i < count ? static_cast<int>(i) : zeroed; });
    };
    if (size != 0 && keeps(size) && !w_.constantOf(input)) return sources[0];
    if (!isWide_ && keeps(4) && loadedBytesOf(sources[0]) >= 4) return load(Vec::Movd, sources[0]);
    if (!isWide_ && keeps(8)) return unary(Vec::Movq, sources[0]);
    if (!isWide_) plan = broadcast(mask, sources[0]);
    if (!plan) plan = permuteByImmediate(mask, sources[0]);
    if (!plan && !isWide_) plan = extendWithZeros(mask, sources[0]);
    if (!plan) plan = shiftBytes(mask, sources[0]);
  }
  // No other instruction reads just one float from memory.
  if (!plan && mask.reads(1) && loadedBytesOf(sources[1]) == 4) plan = insertFloat(mask, sources);
  if (!plan) plan = blendByImmediate(mask, sources);
  if (!plan) plan = unpack(mask, sources);
  if (!plan && !usesFloats()) plan = alignBytes(mask, sources);
  if (!plan) plan = shuffleFloats(mask, sources);
  if (!plan) plan = insertFloat(mask, sources);
  return plan ? plan : alignBytes(mask, sources);
}

ShufflePlanner::Plan ShufflePlanner::broadcast(const Mask& mask, Plan source) {
  for (const unsigned size : {16, 8, 4, 2, 1}) {
    if (size == mask.count || !mask.matches([&](unsigned i) { return i % size; })) continue;
    const bool isLoad = loadedBytesOf(source) >= size;
    // Within 128 bits, pshufd does as well from a register.
    const bool takesRegister = has(feature::Avx2) && (isWide_ || size < 4);
    if (size == 16 && isLoad) return load(Vec::Vbroadcastf128, source);
    if (size == 8 && !isWide_ && isLoad && has(feature::Sse3)) return unary(Vec::Movddup, source);
    if (size == 16) continue;
    const Vec ofFloats = size == 4 ? Vec::Vbroadcastss : Vec::Vbroadcastsd;
    if (size >= 4 && isLoad && has(feature::Avx)) return load(ofFloats, source);
    if (!takesRegister) continue;
    if (size >= 4 && usesFloats()) return unary(ofFloats, source);
    return unary(ByLane(Vec::Vpbroadcastb, Vec::Vpbroadcastw, Vec::Vpbroadcastd, Vec::Vpbroadcastq)[8 * size],
                 source);
  }
  return {};
}

ShufflePlanner::Plan ShufflePlanner::permuteByImmediate(const Mask& mask, Plan source) {
  if (mask.hasZeros()) return {};
  if (const auto dwords = mask.widened(4)) {
    if (!usesFloats()) return unary(Vec::Pshufd, source, selectorsOf(*dwords));
    if (has(feature::Sse3)) {
      if (dwords->matches([](unsigned i) { return i % 2; })) return unary(Vec::Movddup, source);
      if (dwords->matches([](unsigned i) { return i & 2; })) return unary(Vec::Movsldup, source);
      if (dwords->matches([](unsigned i) { return i | 1; })) return unary(Vec::Movshdup, source);
    }
    return has(feature::Avx) ? unary(Vec::Vpermilps, source, selectorsOf(*dwords))
                             : binary(Vec::Shufps, {source, source}, selectorsOf(*dwords));
  }
  const auto words = mask.widened(2);
  for (const unsigned quad : {0, 1}) {
    const auto staysInQuad = [&](unsigned i) {
      return i / 4 != quad ? static_cast<int>(i) : (*words)[i] % 4 + static_cast<int>(4 * quad);
    };
    if (words && words->matches(staysInQuad))
      return unary(quad == 0 ? Vec::Pshuflw : Vec::Pshufhw, source, selectorsOf(*words, 4 * quad));
  }
  return {};
}

ShufflePlanner::Plan ShufflePlanner::extendWithZeros(const Mask& mask, Plan source) {
  struct Extension {
    unsigned from;
    unsigned to;
    Vec mnemonic;
  };
  static constexpr Extension extensions[]{{4, 8, Vec::Pmovzxdq}, {2, 4, Vec::Pmovzxwd},
                                          {1, 2, Vec::Pmovzxbw}, {2, 8, Vec::Pmovzxwq},
                                          {1, 4, Vec::Pmovzxbd}, {1, 8, Vec::Pmovzxbq}};
  if (!has(isWide_ ? feature::Avx2 : feature::Sse41)) return {};
  for (const Extension& it : extensions) {
    const auto pattern = [&](unsigned i) {
      return i % it.to < it.from ? static_cast<int>(i / it.to * it.from + i % it.to) : zeroed;
    };
    if (mask.matches(pattern)) return unary(it.mnemonic, source);
  }
  return {};
}

ShufflePlanner::Plan ShufflePlanner::shiftBytes(const Mask& mask, Plan source) {
  static constexpr ByLane down{Vec::Psrlw, Vec::Psrld, Vec::Psrlq, Vec::Psrldq};
  static constexpr ByLane up{Vec::Psllw, Vec::Pslld, Vec::Psllq, Vec::Pslldq};
  const int distance = distanceOf(mask);
  for (const int size : {2, 4, 8, 16}) {
    const auto pattern = [&](unsigned i) {
      const int inLane = static_cast<int>(i) % size + distance;
      return inLane >= 0 && inLane < size ? static_cast<int>(i) + distance : zeroed;
    };
    if (distance == 0 || !mask.matches(pattern)) continue;
    return shift((distance > 0 ? down : up)[4 * static_cast<unsigned>(size)], source,
                 static_cast<unsigned>(std::abs(distance) * (size == 16 ? 1 : 8)));
  }
  return {};
}

// The mask may also have 32 bytes.
ShufflePlanner::Plan ShufflePlanner::blendByImmediate(const Mask& mask, Sources sources) {
  if (!has(feature::Sse41)) {
    for (const unsigned size : {8, 4}) {
      if (const auto bound = bind(mask, sources, [&](unsigned i) { return i < size ? second + i : i; }))
        return binary(size == 8 ? Vec::Movsd : Vec::Movss, *bound);
    }
    return {};
  }
  const bool isWithZero = !mask.reads(1);
  for (const unsigned size : {4, 2}) {
    // The immediate has eight bits, which repeat.
    const unsigned period = std::min(8 * size, mask.count);
    unsigned chosen = 0;
    for (unsigned i = 0; i < mask.count; i++) {
      if (mask[i] >= second || mask[i] == zeroed) chosen |= 1U << i % period / size;
    }
    const auto pattern = [&](unsigned i) {
      if ((chosen >> i % period / size & 1) == 0) return static_cast<int>(i);
      return isWithZero ? zeroed : second + static_cast<int>(i);
    };
    if (!mask.matches(pattern)) continue;
    if (isWithZero) sources[1] = zero();
    if (size == 2) return binary(Vec::Pblendw, sources, chosen);
    if (isWide_ && mask.count == 16) chosen |= chosen << 4;
    if (usesFloats() || has(feature::Avx2))
      return binary(either(Vec::Vpblendd, Vec::Blendps), sources, chosen);
  }
  return {};
}

ShufflePlanner::Plan ShufflePlanner::unpackOf(unsigned size, bool isHigh, Sources sources) {
  using enum Vec;
  if (size == 8 && !isHigh && !isWide_ && sources[0] != sources[1] && sources[0] && sources[1] &&
      loadedBytesOf(sources[1]) == 8)
    return load(Movhps, sources[1], sources[0]);
  if (usesFloats() && size >= 4)
    return binary(size == 4 ? (isHigh ? Unpckhps : Unpcklps) : (isHigh ? Unpckhpd : Unpcklpd), sources);
  return binary((isHigh ? ByLane(Punpckhbw, Punpckhwd, Punpckhdq, Punpckhqdq)
                        : ByLane(Punpcklbw, Punpcklwd, Punpckldq, Punpcklqdq))[8 * size],
                sources);
}

ShufflePlanner::Plan ShufflePlanner::unpack(const Mask& mask, Sources sources) {
  for (const unsigned size : {8, 4, 2, 1}) {
    for (const unsigned start : {0, 8}) {
      if (const auto bound = bind(mask, sources, unpacking(size, start)))
        return unpackOf(size, start != 0, *bound);
    }
  }
  return {};
}

ShufflePlanner::Plan ShufflePlanner::alignBytes(const Mask& mask, Sources sources) {
  const unsigned distance = static_cast<unsigned>(distanceOf(mask) + 16) % 16;
  if (!has(feature::Ssse3) || distance == 0) return {};
  const auto bound = bind(mask, sources, [&](unsigned i) {
    return i + distance < 16 ? second + i + distance : i + distance - 16;
  });
  return bound ? binary(Vec::Palignr, *bound, distance) : Plan();
}

ShufflePlanner::Plan ShufflePlanner::shuffleFloats(const Mask& mask, Sources sources) {
  const auto dwords = mask.widened(4);
  if (!dwords) return {};
  const unsigned selectors = selectorsOf(*dwords);
  const auto bound =
      bind(*dwords, sources, [&](unsigned i) { return i / 2 * second + (selectors >> 2 * i) % 4; });
  return bound ? binary(Vec::Shufps, *bound, selectors) : Plan();
}

// One lane from anywhere, and zeros, among lanes of one source that stay where they are.
ShufflePlanner::Plan ShufflePlanner::insertFloat(const Mask& mask, Sources sources) {
  const auto dwords = mask.widened(4);
  if (!dwords || isWide_ || !has(feature::Sse41)) return {};
  for (const unsigned kept : {0, 1}) {
    unsigned immediate = 0;
    unsigned movedCount = 0;
    Plan inserted;
    for (unsigned i = 0; i < 4; i++) {
      const int lane = (*dwords)[i];
      if (lane == zeroed) immediate |= 1U << i;
      if (lane < 0 || lane == static_cast<int>(kept * second + i)) continue;
      immediate |= Mask::positionOf(lane) << 6 | i << 4;
      inserted = sources[Mask::sideOf(lane)];
      movedCount++;
    }
    if (movedCount == 1) return binary(Vec::Insertps, {sources[kept], inserted}, immediate);
  }
  return {};
}

// The mask may also have 32 bytes, each of which stays in its half.
ShufflePlanner::Plan ShufflePlanner::shuffleBytes(const Mask& mask, Plan source) {
  if (!has(feature::Ssse3)) return {};
  constexpr int clears = -128;
  return binary(Vec::Pshufb,
                {source, bytes(mask.count, [&](unsigned i) { return mask[i] < 0 ? clears : mask[i] % 16; })});
}

}  // namespace usm::x86_64
