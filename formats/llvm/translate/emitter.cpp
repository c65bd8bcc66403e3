#include "formats/llvm/translate/emitter.h"

#include <algorithm>

namespace usm::llvm {
namespace {

using namespace portable;

unsigned storedBytesOf(Type type) { return (bitsOf(type) + 7) / 8; }

void checkAccessible(const IrType* type, Location location) {
  if (type->partCount > IrType::partLimit) {
    fail(location, "a value may consist of at most {} scalars", IrType::partLimit);
  }
  if (type->isVector() && type->element->bits == 1) {
    fail(location, "the vector type {} is not supported in memory", type->spelling());
  }
}

}  // namespace

Operand Emitter::extractBits(std::span<const Operand> sources, unsigned start, Type type) const {
  const Type whole = integerType(bitsOf(type));
  Operand result;
  unsigned position = 0;
  for (const Operand& source : sources) {
    const unsigned width = bitsOf(source.type);
    if (position == start && source.type == type) return source;
    if (position < start + bitsOf(type) && position + width > start) {
      Operand piece = reinterpret(source, integerType(width));
      piece = resize(binary(Shr, piece, start - std::min(start, position)), whole);
      piece = binary(Shl, piece, position - std::min(start, position));
      result = result.isNone() ? piece : binary(Or, result, piece);
    }
    position += width;
  }
  return result.isNone() ? Operand::constant(type, 0) : reinterpret(result, type);
}

Operand Emitter::loadPart(Type type, const Operand& address, MemoryAccess access) const {
  const unsigned size = storedBytesOf(type);
  if (std::has_single_bit(size)) {
    const Operand result = function->addTemporary(type);
    function->setRecord(add(Load, {result}, {address}), access);
    return result;
  }
  const unsigned lowSize = std::bit_floor(size);
  const std::array pieces{loadPart(integerType(8 * lowSize), address, access),
                          loadPart(integerType(8 * (size - lowSize)), offset(address, lowSize), access)};
  return extractBits(pieces, 0, type);
}

void Emitter::storePart(const Operand& address, const Operand& operand, MemoryAccess access) const {
  const unsigned size = storedBytesOf(operand.type);
  if (std::has_single_bit(size)) {
    function->setRecord(add(Store, {}, {address, operand}), access);
    return;
  }
  const unsigned lowSize = std::bit_floor(size);
  storePart(address, resize(operand, integerType(8 * lowSize)), access);
  const Operand rest = extractBits({&operand, 1}, 8 * lowSize, integerType(8 * (size - lowSize)));
  storePart(offset(address, lowSize), rest, access);
}

Value Emitter::load(const IrType* type, const Operand& address, MemoryAccess access) const {
  checkAccessible(type, location);
  const Value value = startValue(type);
  if (type->isVector() && access.isVolatile) {
    const Operand whole = loadPart(integerType(type->bits), address, access);
    for (const IrType::Part& each : type->parts)
      parts.push_back(extractBits({&whole, 1}, static_cast<unsigned>(8 * each.offset), each.type));
    return value;
  }
  for (const IrType::Part& each : type->parts) {
    parts.push_back(loadPart(each.type, offset(address, each.offset), access));
  }
  return value;
}

void Emitter::store(const Operand& address, Value value, MemoryAccess access) const {
  checkAccessible(value.type, location);
  if (value.type->isVector() && access.isVolatile) {
    const std::span<const Operand> lanes(&parts[value.firstPart], value.type->partCount);
    return storePart(address, extractBits(lanes, 0, integerType(value.type->bits)), access);
  }
  size_t i = 0;
  for (const IrType::Part& each : value.type->parts)
    storePart(offset(address, each.offset), part(value, i++), access);
}

Operand Emitter::spill(Value value) const {
  const Operand room = stackSlot(value.type->size, value.type->alignment);
  store(room, value);
  return room;
}

}  // namespace usm::llvm
