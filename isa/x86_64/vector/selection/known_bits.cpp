// Many instructions read only a part of each lane, or saturate where the portable ones wrap. They can stand
// for those if the rest of the lane is known.
#include "isa/x86_64/vector/selection/known_bits.h"

#include <algorithm>

namespace usm::x86_64 {
namespace {

using namespace portable;

class UpperBitFinder {
 public:
  UpperBitFinder(const VectorWriter& w, unsigned width, unsigned depth)
      : w_(w), width_(width), depth_(depth) {}

  UpperBits of(const Operand& value) const {
    if (const auto constant = w_.constantOf(value)) return ofConstant(*constant);
    const Node node = w_.makerOf(value);
    if (depth_ == 0 || !node || !isVector(node.result.type)) return {};
    UpperBits found = ofAnyLanes(node);
    if (laneBitsOf(node.result.type) == width_ && hasIntegerLanes(node.result.type)) {
      const UpperBits more = ofTheseLanes(node);
      found = {std::max(found.zeros, more.zeros), std::max(found.equal, more.equal)};
    }
    return {std::min(found.zeros, width_), std::min(std::max(found.equal, found.zeros), width_)};
  }

 private:
  static UpperBits common(UpperBits a, UpperBits b) {
    return {std::min(a.zeros, b.zeros), std::min(a.equal, b.equal)};
  }
  static UpperBits less(UpperBits bits, unsigned lost) {
    return {bits.zeros - std::min(bits.zeros, lost), bits.equal - std::min(bits.equal - 1, lost)};
  }
  UpperBits deeper(const Operand& value) const { return UpperBitFinder(w_, width_, depth_ - 1).of(value); }
  UpperBits inOwnLanes(const Operand& value) const {
    return UpperBitFinder(w_, laneBitsOf(value.type), depth_ - 1).of(value);
  }

  UpperBits ofConstant(const VectorConstant& constant) const {
    if (8 * constant.size < width_ || std::popcount(constant.definedBytes) != static_cast<int>(constant.size))
      return {};
    UpperBits found{width_, width_};
    for (unsigned i = 0; i < 8 * constant.size / width_; i++) {
      const int64_t lane = constant.lane(width_, i);
      const unsigned equal = std::countl_zero(static_cast<uint64_t>(lane < 0 ? ~lane : lane)) - (64 - width_);
      found = common(found, {lane < 0 ? 0 : equal, equal});
    }
    return found;
  }

  UpperBits ofAnyLanes(const Node& node) const {
    if (isComparison(node.opcode)) return {0, laneBitsOf(node.result.type) >= width_ ? width_ : 1};
    if (node.opcode == Shuffle) return ofShuffle(node);
    if (!isBitwise(node.opcode)) return {};
    const UpperBits left = deeper(node[0]);
    const UpperBits right = deeper(node[1]);
    const UpperBits both = common(left, right);
    return node.opcode == And ? UpperBits{std::max(left.zeros, right.zeros), both.equal} : both;
  }

  UpperBits ofShuffle(const Node& node) const {
    const ShuffleMask bytes = w_.selector.maskOfShuffle(node).narrowed(laneBitsOf(node.result.type) / 8);
    const unsigned size = width_ / 8;
    if (bytes.count < size ||
        std::count(bytes.lanes.begin(), bytes.lanes.begin() + bytes.count, anyLane) != 0)
      return {};
    UpperBits found{width_, width_};
    if (bytes.widened(size)) {
      for (const unsigned side : {0, 1})
        found = bytes.reads(side) ? common(found, deeper(node[side])) : found;
      return found;
    }
    for (unsigned i = 0; i < bytes.count; i++) {
      if (bytes[i] != ShuffleMask::zeroLane) found.zeros = std::min(found.zeros, 8 * (size - 1 - i % size));
    }
    return {found.zeros, 1};
  }

  UpperBits ofExtension(const Node& node) const {
    const UpperBits narrow = isVector(node[0].type) ? inOwnLanes(node[0]) : UpperBits();
    const unsigned added = width_ - laneBitsOf(node[0].type);
    return node.opcode == ZExt || narrow.zeros != 0 ? UpperBits{added + narrow.zeros, 1}
                                                    : UpperBits{0, added + narrow.equal};
  }

  UpperBits ofTheseLanes(const Node& node) const {
    const unsigned count = node[1].isImmediate() ? static_cast<unsigned>(node[1].value) : 0;
    switch (node.opcode) {
      case ZExt:
      case SExt: return ofExtension(node);
      case Splat: {
        const Node scalar = w_.makerOf(node[0]);
        const bool extends = isAnyOf(scalar.opcode, ZExt, SExt) && scalar.result.type == node[0].type;
        return extends ? ofExtension(scalar) : UpperBits();
      }
      case Trunc:
      case TruncSat: return less(inOwnLanes(node[0]), laneBitsOf(node[0].type) - width_);
      case Shr: return {deeper(node[0]).zeros + count, 1};
      case Sar: {
        const UpperBits before = deeper(node[0]);
        return {before.zeros == 0 ? 0 : before.zeros + count, before.equal + count};
      }
      case Shl: return node[1].isImmediate() ? less(deeper(node[0]), count) : UpperBits();
      case Add: return less(common(deeper(node[0]), deeper(node[1])), 1);
      case Sub: return {0, less(common(deeper(node[0]), deeper(node[1])), 1).equal};
      case Mul: {
        const UpperBits left = deeper(node[0]);
        const UpperBits right = deeper(node[1]);
        const UpperBits sum = less({left.zeros + right.zeros, left.equal + right.equal}, width_);
        return {sum.zeros, less(sum, 1).equal};
      }
      case Abs: return {deeper(node[0]).equal - 1, 1};
      case UMin: return {std::max(deeper(node[0]).zeros, deeper(node[1]).zeros), 1};
      case Min:
      case Max:
      case UMax: return common(deeper(node[0]), deeper(node[1]));
      case Blend: return common(deeper(node[1]), deeper(node[2]));
      default: return {};
    }
  }

  const VectorWriter& w_;
  const unsigned width_;
  const unsigned depth_;
};

}  // namespace

UpperBits upperBitsOf(const VectorWriter& w, const Operand& value) {
  constexpr unsigned deepest = 5;  // enough for a weighted sum of a few extended lanes
  return UpperBitFinder(w, w.laneBits(), w.selector.optimizes() ? deepest : 2).of(value);
}

Operand withSameLowBits(const VectorWriter& w, const Operand& value, unsigned count) {
  const Node node = w.makerOf(value);
  if (node.opcode == And && isVector(node.result.type)) {
    for (const size_t side : {0, 1}) {
      const auto mask = w.uniformValueOf(node[side]);
      if (mask && signExtend(*mask, count) == -1) return node[1 - side];
    }
  }
  if ((node.opcode != Sar && node.opcode != Shr) || !w.definitionOf(value) || !node[1].isImmediate())
    return value;
  const Node raised = w.definitionOf(node[0]);
  const bool restores = raised.opcode == Shl && raised[1] == node[1] && node[1].value + count <= w.laneBits();
  return restores ? raised[0] : value;
}

}  // namespace usm::x86_64
