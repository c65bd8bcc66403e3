#include "formats/llvm/translate/emitter.h"

#include <algorithm>

#include "formats/llvm/translate/large_values.h"

namespace usm::llvm {
namespace {

using namespace portable;

unsigned storedBytesOf(Type type) { return (bitsOf(type) + 7) / 8; }

// Of the word of a wide integer, as it lies in memory.
Type storedWordOf(Type type, size_t index) {
  return integerType(std::min(bitsOf(type) - 64 * static_cast<unsigned>(index), 64U));
}

// LLVM may promise more alignment than USM can say.
MemoryAccess withinLimit(MemoryAccess access) {
  access.alignment = std::min<uint32_t>(access.alignment, TypeTable::alignmentLimit);
  return access;
}

// For the bytes that lie this far into an access.
MemoryAccess displaced(MemoryAccess access, uint64_t distance) {
  access.alignment = uint32_t{1} << std::countr_zero(access.alignment | distance);
  return access;
}

}  // namespace

Value Emitter::memberOf(const Value& whole, const IrType::Member& path) const {
  if (path.type == whole.type) return whole;
  if (!whole.type->isLarge) return valueAt(path.type, whole.operand.id + path.firstPart);
  if (!path.type->isLarge) return load(path.type, offset(part(whole, 0), path.offset));
  // The move shows that the whole's memory has another name.
  return valueOf(path.type, [&](size_t) { return offset(unary(core::Copy, part(whole, 0)), path.offset); });
}

Operand Emitter::constant(Type type, std::span<const uint64_t> words) const {
  const auto first = static_cast<int64_t>(words[0]);
  if (!isWide(type)) return Operand::constant(type, first);
  noteType(type);
  std::vector<Operand> immediates;
  for (size_t i = 0; i < words.size(); i++)
    immediates.push_back(word(signExtend(static_cast<int64_t>(words[i]), bitsOf(storedWordOf(type, i)))));
  const bool isExtension = std::all_of(immediates.begin() + 1, immediates.end(),
                                       [&](const Operand& it) { return it.value == first >> 63; });
  return isExtension ? Operand::immediate(type, first) : join(type, immediates);
}

Operand Emitter::constant(Type type, Bits128 bits) const {
  if (isVector(type)) return number(type, static_cast<int64_t>(bits));
  return constant(type, std::array{static_cast<uint64_t>(bits), static_cast<uint64_t>(bits >> 64)});
}

std::optional<std::vector<int64_t>> Emitter::wordsOfConstant(const Operand& operand) const {
  std::vector<int64_t> words;
  if (operand.isImmediate()) {
    words.assign(wordCountOf(bitsOf(operand.type)), operand.value >> 63);
    words[0] = operand.value;
    return words;
  }
  // The constants of one value are made one after the other.
  InstructionId id = (*function)[block].last;
  for (size_t i = 0; id && (*function)[id].opcode == Join && i < IrType::partLimit; i++) {
    if (function->defs(id)[0] == operand) {
      if (!std::ranges::all_of(function->uses(id), &Operand::isImmediate)) break;
      for (const Operand& each : function->uses(id)) words.push_back(each.value);
      return words;
    }
    id = (*function)[id].previous;
  }
  return std::nullopt;
}

Operand Emitter::laneIfUniform(const Operand& operand) const {
  // The constants of one instruction are made one after the other.
  constexpr size_t mostOperands = 4;
  if (!isVector(operand.type)) return operand;
  InstructionId id = (*function)[block].last;
  for (size_t i = 0; id && i < mostOperands; i++, id = (*function)[id].previous) {
    if ((*function)[id].opcode == Splat && function->defs(id)[0] == operand) return function->uses(id)[0];
  }
  return operand;
}

Operand Emitter::join(Type type, const std::vector<Operand>& words) const {
  noteType(type);
  return compute(Join, type, words);
}

std::vector<Operand> Emitter::split(const Operand& integer) const {
  std::vector<Operand> words(wordCountOf(bitsOf(integer.type)));
  for (Operand& each : words) each = function->addTemporary(Type::I64);
  add(Split, words, {integer});
  return words;
}

Operand Emitter::extractBits(std::span<const Operand> sources, unsigned start, Type type) const {
  const Type whole = integerType(bitsOf(type));
  noteType(type);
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
  if (std::has_single_bit(size) || isVector(type)) {
    const Operand result = temporary(type);
    function->setRecord(add(Load, {result}, {address}), withinLimit(access));
    return result;
  }
  if (isWide(type)) {
    std::vector<Operand> words(wordCountOf(bitsOf(type)));
    for (size_t i = 0; i < words.size(); i++)
      words[i] = resize(loadPart(storedWordOf(type, i), offset(address, 8 * i), displaced(access, 8 * i)),
                        Type::I64);
    return join(type, words);
  }
  const unsigned lowSize = std::bit_floor(size);
  const std::array pieces{
      loadPart(integerType(8 * lowSize), address, access),
      loadPart(integerType(8 * (size - lowSize)), offset(address, lowSize), displaced(access, lowSize))};
  return extractBits(pieces, 0, type);
}

void Emitter::storePart(const Operand& address, const Operand& operand, MemoryAccess access) const {
  const unsigned size = storedBytesOf(operand.type);
  if (std::has_single_bit(size) || isVector(operand.type))
    return function->setRecord(add(Store, {}, {address, operand}), withinLimit(access));
  if (isWide(operand.type)) {
    const std::vector<Operand> words = split(operand);
    for (size_t i = 0; i < words.size(); i++)
      storePart(offset(address, 8 * i), resize(words[i], storedWordOf(operand.type, i)),
                displaced(access, 8 * i));
    return;
  }
  const unsigned lowSize = std::bit_floor(size);
  storePart(address, resize(operand, integerType(8 * lowSize)), access);
  const Operand rest = extractBits({&operand, 1}, 8 * lowSize, integerType(8 * (size - lowSize)));
  storePart(offset(address, lowSize), rest, displaced(access, lowSize));
}

Value Emitter::load(const IrType* type, const Operand& address, MemoryAccess access) const {
  if (type->isLarge) {
    const Operand room = stackSlot(type->size, type->alignment);
    copyLargeValue(*this, type, room, address, access);
    return largeValueIn(*this, type, room);
  }
  const auto layout = type->parts();
  return valueOf(type, [&](size_t i) {
    return loadPart(layout[i].type, offset(address, layout[i].offset), displaced(access, layout[i].offset));
  });
}

void Emitter::store(const Operand& address, const Value& value, MemoryAccess access) const {
  if (value.type->isLarge) return copyLargeValue(*this, value.type, address, part(value, 0), access);
  size_t i = 0;
  for (const IrType::Part& each : value.type->parts())
    storePart(offset(address, each.offset), part(value, i++), displaced(access, each.offset));
}

Operand Emitter::spill(const Value& value) const {
  const Operand room = stackSlot(value.type->size, value.type->alignment);
  store(room, value);
  return room;
}

}  // namespace usm::llvm
