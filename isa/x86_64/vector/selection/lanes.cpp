// Between vectors and their lanes.
#include "isa/x86_64/vector/selection/patterns.h"

namespace usm::x86_64 {
namespace {

using namespace portable;

constexpr ByLane insertions{Vec::Pinsrb, Vec::Pinsrw, Vec::Pinsrd, Vec::Pinsrq};

bool insertsIntegers(const VectorWriter& w) {
  return hasIntegerLanes(w.type()) && w.has(insertions[w.laneBits()]);
}

Operand insertInteger(const VectorWriter& w, const Operand& vector, const Operand& scalar, unsigned lane) {
  const Operand first = w.inRegister(vector);
  return w.compute(insertions[w.laneBits()], Type::V128, {first}, w.selector.inRegisterOrMemory(scalar),
                   {immediateByte(lane)});
}

// Of at most 128 bits. Each half is built in the lowest lanes of a register.
class VectorOfLanes {
 public:
  VectorOfLanes(const VectorWriter& w, std::span<const Operand> lanes) : w_(w), lanes_(lanes) {}

  Operand build() const {
    const auto isVariable = [](const Operand& lane) { return !lane.isImmediate() && !lane.isUndefined(); };
    const auto variable = std::ranges::find_if(lanes_, isVariable);
    VectorConstant constants = VectorConstant::splat(16, 8, 0);
    for (unsigned i = 0; i < lanes_.size(); i++) {
      if (lanes_[i].isImmediate()) constants.setLane(w_.laneBits(), i, lanes_[i].value);
    }
    if (variable == lanes_.end()) return w_.constant(constants);
    const auto isOther = [&](const Operand& lane) { return isVariable(lane) && lane != *variable; };
    const bool isOneInsertion = insertsIntegers(w_) && std::ranges::count_if(lanes_, isVariable) == 1;
    if (std::ranges::none_of(lanes_, isOther) && !isOneInsertion) return spread(*variable, constants);
    if (insertsIntegers(w_)) return byInsertions(constants);
    const size_t half = lanes_.size() / 2;
    const Operand lower = VectorOfLanes(w_, lanes_.first(half)).build();
    const Operand upper = VectorOfLanes(w_, lanes_.subspan(half)).build();
    return permute(w_, maskOf([&](unsigned i) { return i / half * ShuffleMask::secondSource + i % half; }),
                   lower, upper);
  }

 private:
  template <class LaneOf>
  ShuffleMask maskOf(LaneOf laneOf) const {
    return ShuffleMask::of(static_cast<unsigned>(lanes_.size()), [&](unsigned i) {
      return lanes_[i].isUndefined() ? anyLane : static_cast<int>(laneOf(i));
    });
  }

  // One scalar, among constants.
  Operand spread(const Operand& scalar, const VectorConstant& constants) const {
    const auto laneOf = [&](unsigned i) {
      if (!lanes_[i].isImmediate()) return 0;
      return constants.isZero() ? ShuffleMask::zeroLane : ShuffleMask::secondSource + static_cast<int>(i);
    };
    return permute(w_, maskOf(laneOf), scalar, w_.constant(constants));
  }

  Operand byInsertions(const VectorConstant& constants) const {
    const bool startsWithMove =
        !lanes_[0].isImmediate() && !lanes_[0].isUndefined() &&
        (w_.laneBits() >= 32 ? constants.isZero() : std::ranges::none_of(lanes_, &Operand::isImmediate));
    Operand vector = w_.inRegister(startsWithMove ? lanes_[0] : w_.constant(constants));
    for (unsigned i = startsWithMove ? 1 : 0; i < lanes_.size(); i++) {
      if (!lanes_[i].isImmediate() && !lanes_[i].isUndefined())
        vector = insertInteger(w_, vector, lanes_[i], i);
    }
    return vector;
  }

  const VectorWriter& w_;
  std::span<const Operand> lanes_;
};

// pshufb gives zero where the index has its highest bit set, and otherwise reads only the lowest four.
Operand swizzleBytes(const VectorWriter& w, const Operand& table, const Operand& operand) {
  const unsigned count = laneCountOf(w.type());
  const Operand indices = w.inRegister(operand);
  const Operand checked = count >= 16 ? w.binary(Vec::Paddusb, indices, w.splat(128 - count))
                                      : w.bitOr(w.binary(Vec::Pcmpgtb, indices, w.splat(count - 1)), indices);
  if (!w.isWide()) return w.binary(Vec::Pshufb, table, checked);
  const auto lookUpIn = [&](unsigned half) {
    return w.binary(Vec::Pshufb, permuteBy(w, table, {}, [&](unsigned i) { return 16 * half + i % 16; }),
                    checked);
  };
  const Operand lower = lookUpIn(0);
  const Operand upper = lookUpIn(1);
  return w.blendv(Vec::Pblendvb, w.shift(Vec::Psllw, indices, 3), upper, lower);
}

}  // namespace

Operand selectBuild(const VectorWriter& w, const Node& node) {
  // Emitting moves the function's operands.
  std::array<Operand, widestVectorBytes> copies;
  const std::span<const Operand> lanes(
      copies.data(), std::ranges::copy(w.selector.function().uses(node.id), copies.data()).out);
  if (!w.isWide()) return VectorOfLanes(w, lanes).build();
  const VectorWriter half = w.halved();
  const auto upperLanes = lanes.subspan(lanes.size() / 2);
  const Operand lower = VectorOfLanes(half, lanes.first(lanes.size() / 2)).build();
  if (std::ranges::all_of(upperLanes, &Operand::isUndefined)) return lower;
  const bool repeats = std::ranges::equal(lanes.first(lanes.size() / 2), upperLanes);
  return w.concatenate(lower, repeats ? lower : VectorOfLanes(half, upperLanes).build());
}

Operand selectInsert(const VectorWriter& w, const Node& node) {
  const auto lane = static_cast<unsigned>(node[2].value);
  const auto rest = w.constantOf(node[0]);
  const bool isMove = lane == 0 && rest && rest->isZero() && (w.laneBits() >= 32 || node[0].isUndefined());
  if (w.isWide() || isMove || !insertsIntegers(w) || w.makerOf(node[1]).opcode == Extract)
    return selectPermutation(w, node);
  return insertInteger(w, node[0], node[1], lane);
}

Operand selectSwizzle(const VectorWriter& w, const Node& node) {
  if (w.laneBits() == 8) return swizzleBytes(w, w.inRegister(node[0]), node[1]);
  const Operand indices = w.inRegister(node[1]);
  const Operand chosen = w.isWide() ? w.binary(Vec::Vpermd, indices, node[0])
                                    : w.binary(Vec::VpermilpsVariable, node[0], indices);
  const Operand bounded = w.binary(Vec::Pminud, indices, w.splat(laneCountOf(w.type()) - 1));
  return w.bitAnd(chosen, w.binary(Vec::Pcmpeqd, bounded, indices));
}

Operand firstLaneAs(const VectorWriter& w, Type integer, const Operand& vector) {
  const Operand source = w.inRegister(vector);
  const Operand result = w.selector.temporary(containerOf(integer));
  w.selector.emit(rowFor(Op::MovFromXmm, sizeOf(result.type), Shape::RR), {result}, {source});
  return result;
}

Operand selectExtract(const VectorWriter& w, const Node& node) {
  const Type type = node.result.type;
  if (isFloat(type)) return selectPermutation(w, node);
  const Vec mnemonic = ByLane(Vec::Pextrb, Vec::Pextrw, Vec::Pextrd, Vec::Pextrq)[w.laneBits()];
  const unsigned perHalf = 128 / w.laneBits();
  const auto lane = static_cast<unsigned>(node[1].value);
  if (lane % perHalf == 0 || !w.has(mnemonic)) return firstLaneAs(w, type, selectPermutation(w, node));
  const Operand half = w.inRegister(lane < perHalf ? node[0] : w.upperHalf(node[0]));
  return w.as(Type::V128)
      .compute(mnemonic, containerOf(type), {}, {Shape::RR, half}, {immediateByte(lane % perHalf)});
}

}  // namespace usm::x86_64
