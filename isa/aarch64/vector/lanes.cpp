// Moves scalars into lanes and out of them. A scalar is taken from where it is: a lane, memory or an integer
// register.
#include <algorithm>

#include "isa/aarch64/vector/selector.h"

namespace usm::aarch64 {

using namespace portable;

Operand VectorSelector::splat(Type type, const Operand& scalar) {
  const Arrangement lanes = arrangementOf(type);
  if (const Node load = selector_.foldableLoad(scalar); load && selector_.sumOf(load[0]).offset == 0)
    return compute(Simd::Ld1r, lanes, {selector_.use(load[0])});
  if (const std::optional<Lane> lane = laneOf(scalar))
    return compute(Simd::Dup, lanes, {use(lane->vector), number(lane->index)}, SimdForm::Element);
  return isFloat(scalar.type) ? compute(Simd::Dup, lanes, {use(scalar), number(0)}, SimdForm::Element)
                              : compute(Simd::Dup, lanes, {selector_.use(scalar)});
}

// The other lanes hold anything.
Operand VectorSelector::inFirstLane(const Operand& scalar) {
  const Size size = sizeOf(scalar.type);
  if (const std::optional<Lane> lane = laneOf(scalar)) {
    if (lane->index == 0) return use(lane->vector);
    return compute(Simd::Dup, scalarArrangement(size), {use(lane->vector), number(lane->index)},
                   SimdForm::Element);
  }
  if (isFloat(scalar.type)) return use(scalar);
  if (const Node load = selector_.foldableLoad(scalar)) {
    const Address address = selector_.addressOf(load[0], size);
    return compute(rowFor(Op::LoadFloat, size, Form::Plain, address.indexing), Type::F64,
                   {address.base, address.index});
  }
  return compute(rowFor(Op::FmovFromInteger, std::max(size, Size::W)), Type::F64,
                 {selector_.useOrZero(scalar)});
}

Operand VectorSelector::insertLane(Type type, Size size, const Operand& old, unsigned lane,
                                   const Operand& from, unsigned fromLane) {
  return compute(rowFor(Simd::Ins, scalarArrangement(size), SimdForm::Element), type,
                 {number(lane), from, number(fromLane), old});
}

Operand VectorSelector::insert(Type type, const Operand& old, unsigned lane, const Operand& scalar) {
  const Size size = sizeOf(scalar.type);
  if (const Node load = selector_.foldableLoad(scalar)) {
    if (selector_.sumOf(load[0]).offset != 0)
      return insertLane(type, size, old, lane, inFirstLane(scalar), 0);
    return compute(rowFor(Simd::Ld1, scalarArrangement(size), SimdForm::Element), type,
                   {number(lane), selector_.use(load[0]), old});
  }
  if (const std::optional<Lane> source = laneOf(scalar))
    return insertLane(type, size, old, lane, use(source->vector), source->index);
  if (isFloat(scalar.type) && !scalar.isImmediate()) return insertLane(type, size, old, lane, use(scalar), 0);
  const Operand bits =
      scalar.isImmediate() ? Operand::constant(integerType(widthOf(size)), scalar.value) : scalar;
  return compute(rowFor(Simd::Ins, scalarArrangement(size)), type,
                 {number(lane), selector_.useOrZero(bits), old});
}

// Starts with whatever fills the most lanes at once: the constants, or the commonest value.
Operand VectorSelector::build(const Node& node) {
  const Type type = node.result.type;
  std::array<Operand, 16> storage;
  const std::span lanes = std::span(storage).first(laneCountOf(type));
  std::ranges::copy(selector_.function().uses(node.id), lanes.begin());

  VectorConstant constants{.size = bytesOf(type)};
  Operand commonest;
  ptrdiff_t repeats = 0;
  for (unsigned i = 0; i < lanes.size(); i++) {
    if (lanes[i].isImmediate()) {
      constants.setLane(laneBitsOf(type), i, lanes[i].value);
    } else if (!lanes[i].isUndefined() && std::ranges::count(lanes, lanes[i]) > repeats) {
      commonest = lanes[i];
      repeats = std::ranges::count(lanes, commonest);
    }
  }
  const bool startsWithConstants = std::ranges::count_if(lanes, &Operand::isImmediate) > repeats;
  Operand result = startsWithConstants                     ? materialize(constants)
                   : commonest == lanes[0] && repeats == 1 ? inFirstLane(commonest)
                                                           : splat(type, commonest);
  for (unsigned i = 0; i < lanes.size(); i++) {
    const bool isDone = startsWithConstants ? lanes[i].isImmediate() : lanes[i] == commonest;
    if (!isDone && !lanes[i].isUndefined()) result = insert(type, result, i, lanes[i]);
  }
  return result;
}

// `vector` is a register.
Operand VectorSelector::extract(Type type, const Operand& vector, unsigned lane) {
  if (isInteger(type)) return compute(Simd::Umov, arrangementOf(type), {vector, number(lane)});
  return lane == 0 ? vector
                   : compute(Simd::Dup, arrangementOf(type), {vector, number(lane)}, SimdForm::Element);
}

}  // namespace usm::aarch64
