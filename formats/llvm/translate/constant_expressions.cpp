#include "formats/llvm/translate/constant_expressions.h"

namespace usm::llvm {

void LaneExpression::checkOperand(const IrType* type, bool needsLanes, Location location) {
  if (!type->isSingle() || (needsLanes && type->lane()->isLong()))
    fail(location, "a constant expression on {} is not supported", type->spelling());
}

void LaneExpression::checkScalarOperand(const IrType* type, Location location) {
  if (!type->isScalar() || type->isLong())
    fail(location, "a constant expression on {} is not supported", type->spelling());
}

void LaneExpression::checkMask(const IrType* type, Location location) {
  if (!type->isVector() || !type->element->isInteger() || type->element->bits != 32)
    fail(location, "type mismatch: 'shufflevector' needs a mask of i32, not {}", type->spelling());
}

TypedPieces LaneExpression::operand(const IrType* type, Pieces pieces) {
  for (Constant& piece : pieces) {
    if (piece.low.isUndefined()) piece = Constant::of(piece.type, 0);
  }
  return {type, std::move(pieces)};
}

TypedPieces LaneExpression::cast(TypedPieces from, const IrType* type, bool isBitcast) const {
  if (isBitcast ? type->bits != from.type->bits : type->count != from.type->count)
    failMismatch(location_, type, from.type);
  if (isBitcast) return {type, builder_.bitcast(from.pieces, type, location_)};
  checkOperand(type, true, location_);
  for (Constant& lane : from.pieces) lane = builder_.cast(lane, type->lane(), location_);
  return {type, std::move(from.pieces)};
}

TypedPieces LaneExpression::binary(IntegerOperation operation, TypedPieces left,
                                   const TypedPieces& right) const {
  for (size_t i = 0; i < left.pieces.size(); i++)
    left.pieces[i] = builder_.binary(operation, left.pieces[i], right.pieces[i], location_);
  return left;
}

Constant& LaneExpression::laneAt(TypedPieces& vector, const Constant& index) const {
  if (!vector.type->isVector() || !index.type->isInteger() || !index.low.isImmediate())
    fail(location_, "this constant expression is supported only on a vector and a number");
  return vector.pieces[zeroExtend(index.low.value, bitsOf(index.low.type)) % vector.type->count];
}

TypedPieces LaneExpression::extract(TypedPieces vector, const Constant& index) const {
  const Constant lane = laneAt(vector, index);
  return {lane.type, {lane}};
}

TypedPieces LaneExpression::insert(TypedPieces vector, const Constant& lane, const Constant& index) const {
  laneAt(vector, index) = lane;
  return vector;
}

TypedPieces LaneExpression::shuffle(TypedPieces first, const TypedPieces& second, const Pieces& mask) const {
  Pieces& both = first.pieces;
  both.insert(both.end(), second.pieces.begin(), second.pieces.end());
  TypedPieces result{types_.vectorOf(first.type->lane(), mask.size(), location_)};
  for (const int index : indicesOf(mask, first.type, location_))
    result.pieces.push_back(both[index == portable::anyLane ? 0 : static_cast<size_t>(index)]);
  return result;
}

void LaneExpression::startAddresses(const IrType* shape, const IrType* element) {
  shape_ = shape;
  addresses_.assign(shape->laneCount(), {element});
}

void LaneExpression::addToAddresses(const TypedPieces& operand, Location location) {
  const bool isBase = !std::exchange(hasBase_, true);
  const IrType* wanted = isBase ? &types_.pointer : operand.type->lane();
  if (operand.type->isVector()) wanted = types_.withLanesOf(shape_, wanted, location);
  if (operand.type != wanted) failMismatch(location, wanted, operand.type);
  for (size_t i = 0; i < addresses_.size(); i++) {
    const Constant& lane = operand.pieces[i % operand.pieces.size()];
    isBase ? void(addresses_[i].address = lane.low) : builder_.addIndex(addresses_[i], lane, location);
  }
}

TypedPieces LaneExpression::finishAddresses() const {
  TypedPieces result{types_.withLanesOf(shape_, &types_.pointer, location_)};
  for (const ElementAddress& element : addresses_)
    result.pieces.push_back({&types_.pointer, element.address});
  return result;
}

}  // namespace usm::llvm
