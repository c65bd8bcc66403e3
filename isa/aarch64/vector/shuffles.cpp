// A shuffle is matched as one of bytes, so that each instruction is tried with every size of lane. What no
// single instruction does is left to a few `ins`, or to a lookup in a table.
#include <algorithm>
#include <ranges>

#include "isa/aarch64/vector/selector.h"

namespace usm::aarch64 {

using namespace portable;

class VectorSelector::Shuffler {
 public:
  // A source that is None stands for zeros.
  Shuffler(VectorSelector& vectors, const ShuffleMask& bytes, const std::array<Operand, 2>& sources)
      : vectors_(vectors), bytes_(bytes), sources_(sources) {
    if (bytes.hasZeros()) sources_[bytes.reads(1) ? 0 : 1] = {};
    std::fill(bytes_.lanes.begin() + bytes.count, bytes_.lanes.end(), anyLane);
  }

  // None if no instruction does it alone. A short result may be the lower half of a whole register.
  Operand byOneInstruction() {
    for (const unsigned side : {0, 1}) {
      if (takes(side, side, [](unsigned i) { return i; })) return use(side);
    }
    for (size_ = bytes_.count <= 8 ? 8 : 16; size_ <= 16; size_ *= 2) {
      for (const auto& [first, second] : {std::pair(0U, 0U), {1U, 1U}, {0U, 1U}, {1U, 0U}}) {
        if (first == second && !sources_[first].isNone()) {
          if (const Operand result = permuteOne(first); !result.isNone()) return result;
        }
        if (const Operand result = permuteTwo(first, second); !result.isNone()) return result;
      }
    }
    return byInsertions(1);
  }

  // Into a source whose other lanes stay where they are. None if that takes more than `limit`.
  Operand byInsertions(unsigned limit) {
    for (const Size lane : lanesFromWidest) {
      const std::optional<ShuffleMask> lanes = bytes_.widened(widthOf(lane) / 8);
      for (unsigned side = 0; lanes && side < 2; side++) {
        const auto stays = [&](unsigned i) { return isFrom((*lanes)[i], side, i); };
        unsigned moved = 0;
        for (unsigned i = 0; i < lanes->count; i++) moved += stays(i) ? 0 : 1;
        if (moved > limit) continue;
        Operand result = use(side);
        for (unsigned i = 0; i < lanes->count; i++) {
          if (!stays(i)) result = insert(lane, result, i, (*lanes)[i]);
        }
        return result;
      }
    }
    return {};
  }

  // A table of two registers needs them to be neighbours, which would cost copies. So the second source is
  // looked up by itself, and tbx keeps the bytes for which its index is too large.
  Operand byLookup() {
    const Arrangement lanes = vectorArrangement(Size::B, bytes_.count > 8);
    const auto lookUp = [&](unsigned side, const Operand& old) {
      const Operand indices = indicesOf([&](int byte) {
        return ShuffleMask::sideOf(byte) == side ? static_cast<int>(ShuffleMask::positionOf(byte)) : -1;
      });
      return vectors_.compute(old.isNone() ? Simd::Tbl1 : Simd::Tbx1, lanes, {use(side), indices, old});
    };
    if (!bytes_.reads(0) || !bytes_.reads(1)) return lookUp(bytes_.reads(0) ? 0 : 1, {});
    for (const unsigned side : {0, 1}) {
      bool stays = true;
      for (unsigned i = 0; i < bytes_.count; i++)
        stays = stays && (isFrom(bytes_[i], side, i) || ShuffleMask::sideOf(bytes_[i]) != side);
      if (stays) return lookUp(1 - side, use(side));
    }
    return lookUp(1, lookUp(0, {}));
  }

 private:
  static constexpr std::array lanesFromWidest{Size::X, Size::W, Size::H, Size::B};

  Operand use(unsigned side) {
    return sources_[side].isNone() ? vectors_.splatOf(Type::V128, 0) : vectors_.use(sources_[side]);
  }

  bool isFrom(int lane, unsigned side, unsigned position) const {
    if (lane == anyLane) return true;
    if (lane == ShuffleMask::zeroLane) return sources_[side].isNone();
    return ShuffleMask::sideOf(lane) == side && ShuffleMask::positionOf(lane) == position;
  }

  // Whether each byte is that which `byteOf` names, where those of the second register follow the first's.
  template <class ByteOf>
  bool takes(unsigned first, unsigned second, ByteOf byteOf) const {
    for (unsigned i = 0; i < bytes_.count; i++) {
      const unsigned byte = byteOf(i);
      if (!isFrom(bytes_[i], byte < size_ ? first : second, byte % size_)) return false;
    }
    return true;
  }
  template <class LaneOf>
  bool takesLanes(Size lane, unsigned first, unsigned second, LaneOf laneOf) const {
    const unsigned bytes = widthOf(lane) / 8;
    return takes(first, second, [&](unsigned i) { return laneOf(i / bytes) * bytes + i % bytes; });
  }

  // The first byte of the result that comes from a source.
  unsigned firstDefined() const {
    unsigned i = 0;
    while (i + 1 < bytes_.count && bytes_[i] < 0) i++;
    return i;
  }

  Operand permuteOne(unsigned side) {
    for (const Size lane : lanesFromWidest) {
      const unsigned bytes = widthOf(lane) / 8;
      const Arrangement lanes = bytes == size_ ? Arrangement::D : vectorArrangement(lane, size_ == 16);
      const unsigned repeated = ShuffleMask::positionOf(bytes_[firstDefined()]) / bytes;
      const auto isRepeated = [&](unsigned i) {
        return isFrom(bytes_[i], side, repeated * bytes + i % bytes);
      };
      if (std::ranges::all_of(std::views::iota(0U, bytes_.count), isRepeated))
        return vectors_.compute(Simd::Dup, lanes, {use(side), number(repeated)}, SimdForm::Element);
      for (const auto& [mnemonic, group] :
           {std::pair(Simd::Rev16, 2U), {Simd::Rev32, 4U}, {Simd::Rev64, 8U}}) {
        const unsigned last = group / bytes - 1;
        if (group > bytes && takesLanes(lane, side, side, [&](unsigned i) { return i ^ last; }))
          return vectors_.compute(mnemonic, lanes, {use(side)});
      }
    }
    return {};
  }

  Operand permuteTwo(unsigned first, unsigned second) {
    const auto emit = [&](Simd mnemonic, Size lane, const Operand& immediate = {}) {
      const Operand left = use(first);
      return vectors_.compute(mnemonic, vectorArrangement(lane, size_ == 16),
                              {left, first == second ? left : use(second), immediate});
    };
    for (const Size lane : lanesFromWidest) {
      const unsigned count = 8 * size_ / widthOf(lane);
      for (unsigned odd = 0; odd < 2 && count > 1; odd++) {
        if (takesLanes(lane, first, second,
                       [&](unsigned i) { return i % 2 * count + i / 2 + odd * count / 2; }))
          return emit(odd != 0 ? Simd::Zip2 : Simd::Zip1, lane);
        if (takesLanes(lane, first, second, [&](unsigned i) { return 2 * i + odd; }))
          return emit(odd != 0 ? Simd::Uzp2 : Simd::Uzp1, lane);
        if (takesLanes(lane, first, second, [&](unsigned i) { return i % 2 * count + i / 2 * 2 + odd; }))
          return emit(odd != 0 ? Simd::Trn2 : Simd::Trn1, lane);
      }
    }
    const unsigned start = (ShuffleMask::positionOf(bytes_[firstDefined()]) - firstDefined()) % size_;
    if (!takes(first, second, [&](unsigned i) { return start + i; })) return {};
    return emit(Simd::Ext, Size::B, number(start));
  }

  Operand insert(Size lane, const Operand& old, unsigned to, int from) {
    const Type type = vectorType(Type::I8, bytes_.count);
    if (from == ShuffleMask::zeroLane)
      return vectors_.insert(type, old, to, Operand::immediate(integerType(widthOf(lane)), 0));
    return vectors_.insertLane(type, lane, old, to, use(ShuffleMask::sideOf(from)),
                               ShuffleMask::positionOf(from));
  }

  template <class IndexOf>
  Operand indicesOf(IndexOf indexOf) {
    VectorConstant indices{.size = bytes_.count};
    for (unsigned i = 0; i < bytes_.count; i++) {
      if (bytes_[i] != anyLane)
        indices.setLane(8, i, bytes_[i] == ShuffleMask::zeroLane ? -1 : indexOf(bytes_[i]));
    }
    return vectors_.materialize(indices);
  }

  VectorSelector& vectors_;
  ShuffleMask bytes_;
  std::array<Operand, 2> sources_;
  unsigned size_ = 16;  // of the registers of the instruction that is being tried
};

Operand VectorSelector::shuffle(const Node& node) {
  constexpr unsigned mostInsertions = 2;  // a lookup takes as many, once it has its indices
  const ShuffleMask bytes = selector_.maskOfShuffle(node).narrowed(laneBitsOf(node.result.type) / 8);
  if (!bytes.reads(0) && !bytes.reads(1)) return splatOf(node.result.type, 0);
  const auto joins = [](unsigned i) { return i / 8 * ShuffleMask::secondSource + i % 8; };
  if (bitsOf(node[0].type) == 64 && bytes.count == 16 && bytes.reads(1) && bytes.matches(joins)) {
    if (const Operand result = joinNarrowed(node[0], node[1]); !result.isNone()) return result;
  }

  // The legaliser truncates two registers at a time by picking their even lanes.
  const unsigned size = laneBitsOf(node.result.type) / 8;
  const auto truncates = [&](unsigned i) {
    return i / 8 * ShuffleMask::secondSource + i % 8 / size * 2 * size + i % size;
  };
  if (bitsOf(node[0].type) == 128 && bytes.count == 16 && size < 8 && bytes.reads(0) && bytes.reads(1) &&
      bytes.matches(truncates)) {
    const Type wide = vectorType(integerType(16 * size), 8 / size);
    return joinTruncated(node[0].withType(wide), node[1].withType(wide));
  }

  // A source that is part of a wider vector can be read there.
  const std::array parts{partOf(node[0]), partOf(node[1])};
  const bool isOneVector =
      parts[0].whole.isRegister() && parts[1].whole.isRegister() && parts[0].whole.id == parts[1].whole.id;
  const ShuffleMask inWholes = bytes.mapped([&](int byte) {
    const auto moved = static_cast<int>(parts[ShuffleMask::sideOf(byte)].offset) + byte;
    return isOneVector ? static_cast<int>(ShuffleMask::positionOf(moved)) : moved;
  });
  Shuffler ofWholes(*this, inWholes, {parts[0].whole, parts[1].whole});
  Operand result = ofWholes.byOneInstruction();
  if (result.isNone() && !isOneVector && parts[0].offset + parts[1].offset != 0)
    result = Shuffler(*this, bytes, {node[0], node[1]}).byOneInstruction();
  if (result.isNone() && inWholes.reads(0) && inWholes.reads(1))
    result = ofWholes.byInsertions(mostInsertions);
  return result.isNone() ? ofWholes.byLookup() : result;
}

// A table has 16 bytes, and a move of 64 bits clears the upper eight.
Operand VectorSelector::swizzle(const Node& node) {
  const Operand table = bitsOf(node.result.type) > 64
                            ? use(node[0])
                            : compute(rowFor(Simd::Dup, Arrangement::D, SimdForm::Element), Type::V128,
                                      {use(node[0]), number(0)});
  return compute(Simd::Tbl1, arrangementOf(node.result.type), {table, use(node[1])});
}

}  // namespace usm::aarch64
