// Shuffles, splats, truncations, zero extensions and the moves of single lanes all only move bytes. This file
// describes each as a permutation of the bytes of two sources. Where a source is itself one, it plans both
// the two in turn and their composition, and takes the cheaper.
#include <algorithm>

#include "isa/x86_64/vector/selection/patterns.h"
#include "isa/x86_64/vector/selection/shuffle_planner.h"

namespace usm::x86_64 {
namespace {

using namespace portable;

struct Permutation {
  ShuffleMask bytes;
  std::array<Operand, 2> sources;
};

ShuffleMask bytesOfLanes(const ShuffleMask& lanes, Type type) { return lanes.narrowed(laneBitsOf(type) / 8); }

std::optional<Permutation> permutationOf(const VectorWriter& w, const Node& node) {
  const Type type = node.result.type;
  const unsigned count = laneCountOf(type);
  const auto ofLanes = [&](auto laneOf) {
    return Permutation{bytesOfLanes(ShuffleMask::of(count, laneOf), type), {node[0], node[1]}};
  };
  switch (node.opcode) {
    case Shuffle: return Permutation{bytesOfLanes(w.selector.maskOfShuffle(node), type), {node[0], node[1]}};
    case Splat: return ofLanes([](unsigned) { return 0; });
    case Extract: return ofLanes([&](unsigned) { return node[1].value; });
    case Insert: {
      if (!isFloat(node[1].type) && w.makerOf(node[1]).opcode != Extract &&
          node.id != w.selector.inserter().before)
        return std::nullopt;
      const int inserted = isNumber(node[1], 0) ? ShuffleMask::zeroLane : ShuffleMask::secondSource;
      const auto rest = w.constantOf(node[0]);
      const bool isAmongZeros = rest && rest->isZero();
      return ofLanes([&](unsigned i) {
        if (i == node[2].value) return inserted;
        return node[0].isUndefined() ? anyLane : isAmongZeros ? ShuffleMask::zeroLane : static_cast<int>(i);
      });
    }
    case ZExt:
    case Trunc: {
      if (!isVector(type)) return std::nullopt;
      const unsigned from = laneBitsOf(node[0].type) / 8;
      const unsigned to = laneBitsOf(type) / 8;
      const auto byteOf = [&](unsigned i) {
        return i % to < from ? static_cast<int>(i / to * from + i % to) : ShuffleMask::zeroLane;
      };
      return Permutation{ShuffleMask::of(count * to, byteOf), {node[0]}};
    }
    default: return std::nullopt;
  }
}

// With the inner one in the place of a source, if that leaves at most two sources.
std::optional<Permutation> compose(const Permutation& outer, const std::array<const Permutation*, 2>& inner) {
  Permutation whole{outer.bytes};
  for (unsigned i = 0; i < outer.bytes.count; i++) {
    int byte = outer.bytes[i];
    if (byte < 0) continue;
    const Permutation* from = inner[ShuffleMask::sideOf(byte)];
    if (from != nullptr) {
      const unsigned position = ShuffleMask::positionOf(byte);
      byte = position < from->bytes.count ? from->bytes[position] : anyLane;
    }
    if (byte >= 0) {
      const Operand& source = (from != nullptr ? *from : outer).sources[ShuffleMask::sideOf(byte)];
      const auto holds = [&](const Operand& place) {
        return place.isNone() ||
               (bitsOf(place.type) == bitsOf(source.type) && place.withType(source.type) == source);
      };
      const unsigned side = holds(whole.sources[0]) ? 0 : 1;
      if (!holds(whole.sources[side])) return std::nullopt;
      if (whole.sources[side].isNone()) whole.sources[side] = source;
      byte = static_cast<int>(side * ShuffleMask::secondSource + ShuffleMask::positionOf(byte));
    }
    whole.bytes.set(i, byte);
  }
  return whole;
}

class PermutationPlanner {
 public:
  explicit PermutationPlanner(const VectorWriter& w) : w_(w), planner_(w) {}

  Operand emit(const Permutation& permutation, unsigned depth = deepest) {
    return planner_.emit(plan(permutation, w_.selector.optimizes() ? depth : std::min(depth, 1U)));
  }

 private:
  using Plan = ShufflePlanner::Plan;
  static constexpr unsigned deepest = 3;  // the time that planning takes grows exponentially with it

  // The permutation that makes a source, with only the bytes that the outer one reads.
  std::optional<Permutation> innerOf(const Permutation& outer, unsigned side) const {
    const Operand& source = outer.sources[side];
    if (!outer.bytes.reads(side) || w_.constantOf(source) || !w_.makerOf(source) ||
        !w_.selector.localDefinitionOf(source))
      return std::nullopt;
    std::optional<Permutation> inner = permutationOf(w_, w_.makerOf(source));
    if (!inner) return std::nullopt;
    ShuffleMask read = ShuffleMask::of(inner->bytes.count, [](unsigned) { return anyLane; });
    for (unsigned i = 0; i < outer.bytes.count; i++) {
      const unsigned position = ShuffleMask::positionOf(outer.bytes[i]);
      if (outer.bytes[i] >= 0 && ShuffleMask::sideOf(outer.bytes[i]) == side && position < read.count)
        read.set(position, inner->bytes[position]);
    }
    inner->bytes = read;
    return inner;
  }

  // Narrowing from 32 to 8 bits takes two steps, of which the first can leave the second nothing to clear.
  Plan truncateFour(const Permutation& outer, const Permutation& lower, const Permutation& upper) {
    const auto takesEven = [&](const Permutation& it, unsigned size) {
      const unsigned half = outer.bytes.count / 2;
      const auto byteOf = [&](unsigned i) {
        return i / half * ShuffleMask::secondSource + i % half / size * 2 * size + i % size;
      };
      return it.bytes.count == outer.bytes.count && it.bytes.reads(0) && it.bytes.reads(1) &&
             it.bytes.matches(byteOf);
    };
    if (outer.bytes.count < 16 || !takesEven(outer, 1) || !takesEven(lower, 2) || !takesEven(upper, 2))
      return {};
    return planner_.truncateFour({lower.sources[0], lower.sources[1], upper.sources[0], upper.sources[1]},
                                 outer.bytes.count == 32);
  }

  // One half of a result that takes `size` bytes from each inner permutation in turn. It is made in both
  // halves of a register, and is right in the one from which all of its bytes come.
  std::pair<Plan, unsigned> interleaveHalf(const Permutation& outer, const std::array<Permutation, 2>& inner,
                                           unsigned size, unsigned half) {
    const unsigned count = outer.bytes.count;
    Places<1> origin;
    Plan best;
    for (const unsigned start : {0, 8}) {
      const auto unpacking = ShufflePlanner::unpacking(size, start);
      std::array<ShuffleMask, 2> parts;
      parts.fill(ShuffleMask::of(count, [](unsigned) { return anyLane; }));
      for (unsigned i = 0; i < 16; i++) {
        const int from = outer.bytes[16 * half + i];
        const unsigned side = i / size % 2;
        if (from == anyLane) continue;
        if (from < 0 || ShuffleMask::sideOf(from) != side ||
            ShuffleMask::positionOf(from) >= inner[side].bytes.count)
          return {};
        const int byte = inner[side].bytes[ShuffleMask::positionOf(from)];
        if (byte >= 0 && (!origin.of(byte & 16) || (byte & 16) >= static_cast<int>(count))) return {};
        for (unsigned offset = 0; offset < count; offset += 16)
          parts[side].set(offset + ShuffleMask::positionOf(unpacking(i)),
                          byte < 0 ? byte : (byte & ~16) + static_cast<int>(offset));
      }
      const auto made = [&](unsigned side) {
        return planner_.shuffle(
            parts[side], {planner_.input(inner[side].sources[0]), planner_.input(inner[side].sources[1])});
      };
      const auto unpacked =
          ShuffleMask::of(count, [&](unsigned i) { return unpacking(i % 16) + static_cast<int>(i & 16); });
      best = planner_.cheaper(best, planner_.shuffle(unpacked, {made(0), made(1)}));
    }
    return {best, origin[0] == 16 ? 16 : 0};
  }

  // The legaliser blends two shuffles to interleave four vectors, where unpacking twice is enough.
  Plan interleaveFour(const Permutation& outer, const std::array<Permutation, 2>& inner) {
    for (unsigned size = 2; size <= 8 && outer.bytes.count >= 16; size *= 2) {
      const auto lower = interleaveHalf(outer, inner, size, 0);
      if (!lower.first) continue;
      if (outer.bytes.count == 16) return lower.first;
      const auto upper = interleaveHalf(outer, inner, size, 1);
      const auto byteOf = [&](unsigned i) {
        return i < 16 ? lower.second + i : ShuffleMask::secondSource + upper.second + i % 16;
      };
      if (upper.first) return planner_.shuffle(ShuffleMask::of(32, byteOf), {lower.first, upper.first});
    }
    return {};
  }

  Plan plan(const Permutation& outer, unsigned depth) {
    std::array<std::optional<Permutation>, 2> inner;
    std::array<bool, 2> isPrivate{};
    ShufflePlanner::Sources sources;
    for (const unsigned side : {0, 1}) {
      if (depth != 0) inner[side] = innerOf(outer, side);
      isPrivate[side] = inner[side] && w_.endsHere(outer.sources[side]);

      sources[side] = isPrivate[side] ? plan(*inner[side], depth - 1) : planner_.input(outer.sources[side]);
    }
    Plan best = planner_.shuffle(outer.bytes, sources);
    if (isPrivate[0] && isPrivate[1]) {
      best = planner_.cheaper(best, truncateFour(outer, *inner[0], *inner[1]));
      best = planner_.cheaper(interleaveFour(outer, {*inner[0], *inner[1]}), best);
    }
    const Permutation* const first = inner[0] ? &*inner[0] : nullptr;
    const Permutation* const second = inner[1] ? &*inner[1] : nullptr;
    if (first == nullptr && second == nullptr) return best;
    std::optional<Permutation> whole = compose(outer, {first, second});
    if (!whole && first != nullptr) whole = compose(outer, {first, nullptr});
    if (!whole && second != nullptr) whole = compose(outer, {nullptr, second});
    return whole ? planner_.cheaper(best, plan(*whole, depth - 1)) : best;
  }

  const VectorWriter& w_;
  ShufflePlanner planner_;
};

// A difference in the even lanes and a sum in the odd ones, as complex products have.
Operand subtractAndAdd(const VectorWriter& w, const Node& shuffle) {
  if (shuffle.opcode != Shuffle || !hasFloatLanes(w.type()) || !w.has(feature::Sse3)) return {};
  for (const unsigned side : {0, 1}) {
    const Node difference = w.foldable(shuffle[side]);
    const Node sum = w.foldable(shuffle[1 - side]);
    if (difference.opcode != Sub || sum.opcode != Add || difference.result.type != w.type() ||
        sum.result.type != w.type() || !std::is_permutation(&sum[0], &sum[2], &difference[0]))
      continue;
    if (w.selector.maskOfShuffle(shuffle).matches(
            [&](unsigned i) { return (i + side) % 2 * ShuffleMask::secondSource + i; }))
      return w.binary(w.ofFloats(Vec::Addsubps, Vec::Addsubpd), difference[0], difference[1]);
  }
  return {};
}

}  // namespace

Operand selectPermutation(const VectorWriter& w, const Node& node) {
  if (node.opcode == ZExt && w.loadedBytesOf(node[0]).size != 0)
    return PermutationPlanner(w).emit(*permutationOf(w, node), 0);
  const Operand alternating = subtractAndAdd(w, node);
  return alternating.isNone() ? PermutationPlanner(w).emit(*permutationOf(w, node)) : alternating;
}

Operand permute(const VectorWriter& w, const ShuffleMask& mask, const Operand& first, const Operand& second) {
  return PermutationPlanner(w).emit({bytesOfLanes(mask, w.type()), {first, second}});
}

}  // namespace usm::x86_64
