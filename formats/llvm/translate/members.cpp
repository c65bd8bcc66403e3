// The members of aggregates and the lanes of vectors. At a constant index, these only pick among parts.

#include "formats/llvm/translate/function_translator.h"

namespace usm::llvm {

using namespace portable;

void FunctionTranslator::stepToMember(IrType::Member& path, uint64_t index, Location location) const {
  require(path.type->isAggregate() && path.type->count != 0, "an aggregate with members", path.type);
  if (index >= path.type->count) fail(location, "an index may be at most {} here", path.type->count - 1);
  const IrType::Member member = path.type->member(index);
  path.type = member.type;
  path.firstPart += member.firstPart;
}

Value FunctionTranslator::extractValue(const Value& whole, const IrType::Member& path) const {
  return out_.valueAt(path.type, whole.operand.id + path.firstPart);
}

Value FunctionTranslator::insertValue(const Value& whole, const Value& inserted, const IrType::Member& path) {
  if (path.type != inserted.type) failMismatch(out_.location, path.type, inserted.type);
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

Value FunctionTranslator::extractElement(const Value& vector, const Value& index) {
  require(vector.type->isVector(), "a vector", vector.type);
  const Operand position = asIndex(index);
  if (position.isImmediate())
    return out_.lane(vector, static_cast<uint64_t>(position.value) % vector.type->count);
  Value found = out_.lane(vector, 0);
  for (uint32_t i = 1; i < vector.type->count; i++)
    found.operand = out_.select(out_.binary(Eq, position, i), out_.part(vector, i), found.operand);
  return found;
}

Value FunctionTranslator::insertElement(const Value& vector, const Value& inserted, const Value& index) {
  require(vector.type->isVector(), "a vector", vector.type);
  if (inserted.type != vector.type->element) failMismatch(out_.location, vector.type->element, inserted.type);
  const Operand position = asIndex(index);
  return out_.valueOf(vector.type, [&](size_t i) {
    const Operand here = word(static_cast<int64_t>(i));
    if (position.isImmediate()) return position == here ? inserted.operand : out_.part(vector, i);
    return out_.select(out_.binary(Eq, position, here), inserted.operand, out_.part(vector, i));
  });
}

Value FunctionTranslator::shuffle(const Value& first, const Value& second, const Value& mask) {
  require(first.type->isVector(), "a vector", first.type);
  require(mask.type->isVector() && mask.type->element == types_.integer(32), "a mask of i32", mask.type);
  const uint64_t count = first.type->count;
  return out_.valueOf(types_.vectorOf(first.type->element, mask.type->count, out_.location), [&](size_t i) {
    const auto chosen = static_cast<uint64_t>(out_.part(mask, i).value);
    if (!out_.part(mask, i).isImmediate() || chosen >= 2 * count)
      fail(out_.location, "a mask must hold constants below {}", 2 * count);
    return out_.part(chosen < count ? first : second, chosen % count);
  });
}

}  // namespace usm::llvm
