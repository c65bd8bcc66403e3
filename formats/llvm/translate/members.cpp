// The members of aggregates and the lanes of vectors. At a constant index, these only pick among parts.

#include "formats/llvm/text/body_parser.h"

namespace usm::llvm {

using namespace portable;

IrType::Member BodyParser::readMemberPath(const IrType* type) {
  IrType::Member found{type};
  scanner_.expect(',');
  do {
    require(found.type->isAggregate() && found.type->count != 0, "an aggregate with members", found.type);
    const IrType::Member member = found.type->member(scanner_.readCount("an index", found.type->count - 1));
    found.type = member.type;
    found.firstPart += member.firstPart;
  } while (scanner_.acceptComma());
  return found;
}

Value BodyParser::readExtractValue() {
  const Value whole = readTypedValue();
  const IrType::Member member = readMemberPath(whole.type);
  return {member.type, whole.firstPart + static_cast<uint32_t>(member.firstPart)};
}

Value BodyParser::readInsertValue() {
  const Value whole = readTypedValue();
  scanner_.expect(',');
  const Value inserted = readTypedValue();
  const IrType::Member member = readMemberPath(whole.type);
  if (member.type != inserted.type) failMismatch(out_.location, member.type, inserted.type);
  const Value result = out_.startValue(whole.type);
  for (size_t i = 0; i < whole.type->partCount; i++) {
    const bool isReplaced = i >= member.firstPart && i < member.firstPart + member.type->partCount;
    out_.parts.push_back(isReplaced ? out_.part(inserted, i - member.firstPart) : out_.part(whole, i));
  }
  return result;
}

Value BodyParser::readVector() {
  const Value vector = readTypedValue();
  require(vector.type->isVector(), "a vector", vector.type);
  scanner_.expect(',');
  return vector;
}

Value BodyParser::readExtractElement() {
  const Value vector = readVector();
  const Operand index = integers_.resize(readInteger(), 64).low;
  if (index.isImmediate())
    return out_.valueOf(out_.lane(vector, static_cast<uint64_t>(index.value) % vector.type->count));
  Number found = out_.lane(vector);
  for (uint32_t i = 1; i < vector.type->count; i++) {
    found.low = out_.select(out_.binary(Eq, index, i), out_.part(vector, i), found.low);
  }
  return out_.valueOf(found);
}

Value BodyParser::readInsertElement() {
  const Value vector = readVector();
  const Number inserted = out_.lane(readValueOf(vector.type->element));
  scanner_.expect(',');
  const Operand index = integers_.resize(readInteger(), 64).low;
  return mapLanes(vector.type, [&](size_t i) {
    const Operand here = word(static_cast<int64_t>(i));
    if (index.isImmediate()) return index == here ? inserted : out_.lane(vector, i);
    return integers_.select(out_.binary(Eq, index, here), inserted, out_.lane(vector, i));
  });
}

Value BodyParser::readShuffle() {
  const Value first = readVector();
  const Value second = readValueOf(first.type);
  scanner_.expect(',');
  const Value mask = readTypedValue();
  require(mask.type->isVector() && mask.type->element == types_.integer(32), "a mask of i32", mask.type);
  const uint64_t count = first.type->count;
  return mapLanes(types_.vectorOf(first.type->element, mask.type->count, out_.location), [&](size_t i) {
    const auto chosen = static_cast<uint64_t>(out_.part(mask, i).value);
    if (!out_.part(mask, i).isImmediate() || chosen >= 2 * count) {
      fail(out_.location, "a mask must hold constants below {}", 2 * count);
    }
    return out_.lane(chosen < count ? first : second, chosen % count);
  });
}

}  // namespace usm::llvm
