#include "formats/llvm/emitter.h"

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

Operand Emitter::resize(const Operand& integer, Type type, bool isSigned) const {
  if (integer.type == type) return integer;
  if (integer.isImmediate()) {
    const auto unsignedValue = static_cast<int64_t>(zeroExtend(integer.value, bitsOf(integer.type)));
    return Operand::constant(type, isSigned ? integer.value : unsignedValue);
  }
  const Opcode extension = isSigned ? SExt : ZExt;
  return compute(type < integer.type ? Opcode{Trunc} : extension, type, {integer});
}

Operand Emitter::reinterpret(const Operand& operand, Type type) const {
  if (operand.type == type) return operand;
  return operand.isImmediate() ? Operand::constant(type, operand.value) : compute(Bitcast, type, {operand});
}

Operand Emitter::offset(const Operand& address, uint64_t distance) const {
  if (distance == 0) return address;
  const auto sum = static_cast<int64_t>(static_cast<uint64_t>(address.value) + distance);
  if (address.isImmediate() || (address.isSymbol() && fitsSigned(sum, 24))) return address.withValue(sum);
  return binary(Add, address, static_cast<int64_t>(distance));
}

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

Operand Emitter::stackSlot(uint64_t size, uint32_t alignment) const {
  return compute(StackSlot, Type::I64, {word(static_cast<int64_t>(size)), word(alignment)});
}

Operand Emitter::loadPart(Type type, const Operand& address, uint16_t flags) const {
  const unsigned size = storedBytesOf(type);
  if (std::has_single_bit(size)) {
    const Operand result = function->addTemporary(type);
    (*function)[add(Load, {result}, {address})].flags = flags;
    return result;
  }
  const unsigned lowSize = std::bit_floor(size);
  const std::array pieces{loadPart(integerType(8 * lowSize), address, flags),
                          loadPart(integerType(8 * (size - lowSize)), offset(address, lowSize), flags)};
  return extractBits(pieces, 0, type);
}

void Emitter::storePart(const Operand& address, const Operand& operand, uint16_t flags) const {
  const unsigned size = storedBytesOf(operand.type);
  if (std::has_single_bit(size)) {
    (*function)[add(Store, {}, {address, operand})].flags = flags;
    return;
  }
  const unsigned lowSize = std::bit_floor(size);
  storePart(address, resize(operand, integerType(8 * lowSize)), flags);
  const Operand rest = extractBits({&operand, 1}, 8 * lowSize, integerType(8 * (size - lowSize)));
  storePart(offset(address, lowSize), rest, flags);
}

Value Emitter::load(const IrType* type, const Operand& address, uint16_t flags) const {
  checkAccessible(type, location);
  const Value value = startValue(type);
  if (type->isVector() && flags != 0) {
    const Operand whole = loadPart(integerType(type->bits), address, flags);
    for (const IrType::Part& each : type->parts)
      parts.push_back(extractBits({&whole, 1}, static_cast<unsigned>(8 * each.offset), each.type));
    return value;
  }
  for (const IrType::Part& each : type->parts) {
    parts.push_back(loadPart(each.type, offset(address, each.offset), flags));
  }
  return value;
}

void Emitter::store(const Operand& address, Value value, uint16_t flags) const {
  checkAccessible(value.type, location);
  if (value.type->isVector() && flags != 0) {
    const std::span<const Operand> lanes(&parts[value.firstPart], value.type->partCount);
    return storePart(address, extractBits(lanes, 0, integerType(value.type->bits)), flags);
  }
  size_t i = 0;
  for (const IrType::Part& each : value.type->parts)
    storePart(offset(address, each.offset), part(value, i++), flags);
}

Operand Emitter::spill(Value value) const {
  const Operand room = stackSlot(value.type->size, value.type->alignment);
  store(room, value);
  return room;
}

}  // namespace usm::llvm
