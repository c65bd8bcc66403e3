// The members of aggregates and the lanes of vectors.

#include "formats/llvm/translate/function_translator.h"
#include "formats/llvm/translate/lanes.h"

namespace usm::llvm {

using namespace portable;

void FunctionTranslator::stepToMember(IrType::Member& path, uint64_t index, Location location) const {
  require(path.type->isAggregate() && path.type->count != 0, "an aggregate with members", path.type);
  if (index >= path.type->count) fail(location, "an index may be at most {} here", path.type->count - 1);
  const IrType::Member member = path.type->member(index);
  path.type = member.type;
  path.offset += member.offset;
  path.firstPart += member.firstPart;
}

Value FunctionTranslator::extractValue(const Value& whole, const IrType::Member& path) const {
  return out_.memberOf(whole, path);
}

Value FunctionTranslator::insertValue(const Value& whole, const Value& inserted, const IrType::Member& path) {
  if (path.type != inserted.type) failMismatch(out_.location, path.type, inserted.type);
  if (whole.type->isLarge) return largeValues_.insert(out_, whole, inserted, path.offset);
  return out_.valueOf(whole.type, [&](size_t i) {
    const bool isReplaced = i >= path.firstPart && i < path.firstPart + path.type->partCount;
    return isReplaced ? out_.part(inserted, i - path.firstPart) : out_.part(whole, i);
  });
}

// As an unsigned I64.
Operand FunctionTranslator::asIndex(const Value& integer) const {
  require(integer.type->isInteger(), "an integer", integer.type);
  return out_.resize(integer.operand, Type::I64);
}

// An index that is out of range gives poison, so any lane will do.
Operand FunctionTranslator::asLaneIndex(const Value& vector, const Value& index) const {
  require(vector.type->isVector(), "a vector", vector.type);
  require(index.type->isInteger(), "an integer", index.type);
  if (!index.operand.isImmediate()) return out_.resize(index.operand, Type::I32);
  return laneIndex(static_cast<int64_t>(zeroExtend(index.operand.value, std::min(index.bits(), 64U)) %
                                        vector.type->count));
}

Value FunctionTranslator::extractElement(const Value& vector, const Value& index) {
  const Operand position = asLaneIndex(vector, index);
  const IrType* type = vector.type->element;
  if (!vector.type->hasOddLanes())
    return {type, out_.compute(Extract, type->portable(), {vector.operand, position})};
  out_.noteType(type->portable());
  const Operand start = position.isImmediate() ? laneIndex(position.value * type->bits)
                                               : out_.binary(Mul, position, int64_t{type->bits});
  return {type, out_.resize(out_.binary(Shr, vector.operand, start), type->portable())};
}

Value FunctionTranslator::insertElement(const Value& vector, const Value& inserted, const Value& index) {
  const Operand position = asLaneIndex(vector, index);
  if (inserted.type != vector.type->element) failMismatch(out_.location, vector.type->element, inserted.type);
  if (!vector.type->hasOddLanes())
    return {vector.type,
            out_.compute(Insert, vector.operand.type, {vector.operand, inserted.operand, position})};
  int64_t next = 0;
  return byLanes(out_, vector.type, {&vector, 1}, [&](auto lanes) {
    const Operand here = laneIndex(next++);
    if (position.isImmediate()) return position == here ? inserted.operand : lanes[0].operand;
    return out_.select(out_.binary(Eq, position, here), inserted.operand, lanes[0].operand);
  });
}

Value FunctionTranslator::shuffle(const Value& first, const Value& second, const Pieces& mask) {
  require(first.type->isVector(), "a vector", first.type);
  return shuffleLanes(out_, first, second, indicesOf(mask, first.type, out_.location));
}

}  // namespace usm::llvm
