#include "formats/llvm/translate/constants.h"

#include <algorithm>

#include "formats/llvm/translate/lanes.h"
#include "formats/llvm/translate/large_values.h"
#include "isa/portable/evaluate.h"

namespace usm::llvm {

using namespace portable;

namespace {

bool isNumber(const Constant& constant) { return constant.low.isImmediate() || constant.low.isUndefined(); }

// All the bits of some numbers, lowest first.
std::vector<uint64_t> packed(const Pieces& pieces) {
  std::vector<uint64_t> words;
  unsigned used = 64;  // of the last word
  const auto append = [&](uint64_t value, unsigned bits) {
    value = zeroExtend(static_cast<int64_t>(value), bits);
    if (used < 64) words.back() |= value << used;
    if (used + bits > 64) words.push_back(value >> (64 - used));
    used = (used + bits - 1) % 64 + 1;
  };
  for (const auto& [type, low, high, origin] : pieces) {
    append(static_cast<uint64_t>(low.value), std::min(type->bits, 64U));
    if (type->isWide()) append(high, type->bits - 64);
  }
  return words;
}

// 64 bits from `start` on.
uint64_t bitsAt(std::span<const uint64_t> words, size_t start) {
  const auto at = [&](size_t i) { return Bits128{i < words.size() ? words[i] : 0}; };
  return static_cast<uint64_t>((at(start / 64 + 1) << 64 | at(start / 64)) >> start % 64);
}

}  // namespace

Constant Constant::of(const IrType* type, Bits128 bits) {
  if (!type->isWide()) return {type, Operand::constant(type->portable(), static_cast<int64_t>(bits))};
  return {type, word(static_cast<int64_t>(bits)),
          zeroExtend(static_cast<int64_t>(bits >> 64), type->bits - 64)};
}

std::vector<int> indicesOf(const Pieces& mask, const IrType* type, Location location) {
  std::vector<int> indices;
  for (const Constant& index : mask) {
    if (!isNumber(index) || static_cast<uint64_t>(index.low.value) >= 2 * type->count)
      fail(location, "a mask must hold constants below {}", 2 * type->count);
    indices.push_back(index.low.isUndefined() ? anyLane : static_cast<int>(index.low.value));
  }
  return indices;
}

void failInData(Location location) {
  fail(location,
       "this constant expression is not supported: data can hold only an address plus an offset, or its "
       "distance from the same variable in 32 bits");
}

const Emitter& ConstantBuilder::requireFunction(Location location) const {
  if (out_ == nullptr) failInData(location);
  return *out_;
}

Constant ConstantBuilder::addressOf(const Global& global, Location location) const {
  if (!global.symbol) fail(location, "taking the address of @{} is not supported", global.name);
  const IrType* pointer = &context_.types.pointer;
  const Operand address = Operand::of(global.symbol);
  if (!context_.module.symbols[global.symbol].isThreadLocal) return {pointer, address};
  if (out_ == nullptr)
    fail(location, "the address of the thread-local @{} is not supported here", global.name);
  return {pointer, out_->compute(ThreadAddress, Type::I64, {address})};
}

Constant ConstantBuilder::blockAddress(const Global& function, uint32_t number, Location location) const {
  const SymbolId owner = function.symbolOfBody();
  if (out_ != nullptr && owner != out_->function->symbolId())
    fail(location, "a 'blockaddress' in another function is not supported");
  // The linker may keep another object's copy of such a table, whose labels only that object's code knows.
  if (Symbol& symbol = context_.module.symbols[owner]; out_ == nullptr && !symbol.isExact())
    symbol.inlining = Inlining::Never;
  if (owner.index < context_.bodies.size()) context_.bodies[owner].hasBlockAddresses = true;
  // The upper half tells the labels of different functions apart.
  return Constant::of(&context_.types.pointer, uint64_t{owner.index} << 32 | number);
}

// In the first function, only its type tells such an address from a small integer.
bool ConstantBuilder::mayBeBlockAddress(const Value& value, SymbolId function) {
  const Operand& operand = value.operand;
  return value.type->isScalar() && operand.isImmediate() && operand.value != 0 &&
         operand.value >> 32 == function.index && (function.index != 0 || value.type->isPointer());
}

Constant ConstantBuilder::cast(const Constant& from, const IrType* type, Location location) const {
  if ((from.type->isFloat() || type->isFloat()) && from.type->bits != type->bits)
    failMismatch(location, type, from.type);
  if (from.origin) {
    if (type != context_.types.integer(32)) failInData(location);
    return {type, from.low, 0, from.origin};
  }
  if (from.low.isImmediate())
    return Constant::of(type, Bits128{from.high} << 64 | zeroExtend(from.low.value, bitsOf(from.low.type)));
  const Type lowType = type->isWide() ? Type::I64 : type->portable();
  const Operand low =
      from.low.type == lowType ? from.low : requireFunction(location).extractBits({&from.low, 1}, 0, lowType);
  return {type,
          out_ != nullptr && lowType == Type::I64 && from.type != type ? out_->withoutObject(low) : low};
}

Pieces ConstantBuilder::zeros(const IrType* type) const {
  const IrType* lane = type->lane();
  if (!lane->isLong()) return Pieces(type->laneCount(), Constant::of(lane, 0));
  Pieces pieces;
  for (unsigned i = 0; i < type->laneCount(); i++) {
    for (unsigned start = 0; start < lane->bits; start += 64)
      pieces.push_back(Constant::of(context_.types.integer(std::min(lane->bits - start, 64U)), 0));
  }
  return pieces;
}

Pieces ConstantBuilder::bitcast(const Pieces& from, const IrType* type, Location location) const {
  Pieces pieces = zeros(type);
  if (std::ranges::all_of(from, isNumber)) {
    const std::vector<uint64_t> words = packed(from);
    size_t start = 0;
    for (Constant& piece : pieces) {
      piece = Constant::of(piece.type, Bits128{bitsAt(words, start + 64)} << 64 | bitsAt(words, start));
      start += piece.type->bits;
    }
  } else if (pieces.size() == from.size() && type->lane()->bits == from[0].type->bits) {
    for (size_t i = 0; i < pieces.size(); i++) pieces[i] = cast(from[i], pieces[i].type, location);
  } else {
    const Emitter& out = requireFunction(location);
    if (type->lane()->isWide())
      fail(location, "a constant 'bitcast' of an address to {} is not supported", type->spelling());
    std::vector<Operand> sources;
    for (const Constant& piece : from) sources.push_back(valueOf(piece).operand);
    for (unsigned i = 0; i < pieces.size(); i++)
      pieces[i].low = out.extractBits(sources, i * type->lane()->bits, type->lane()->portable());
  }
  return pieces;
}

Operand ConstantBuilder::fold(Opcode opcode, const Operand& left, const Operand& right,
                              Location location) const {
  if (opcode == Add && left.isImmediate() && right.isSymbol()) return fold(Add, right, left, location);
  const bool cancels = opcode == Sub && left.isSymbol() && right.isSymbol() && left.id == right.id;
  const bool displaces = (opcode == Add || opcode == Sub) && left.isSymbol() && right.isImmediate();
  if (cancels || displaces || (left.isImmediate() && right.isImmediate())) {
    const std::array operands{Operand::constant(left.type, left.value),
                              Operand::constant(left.type, right.value)};
    const Operand result = evaluate(opcode, left.type, operands).value();
    if (!displaces) return result;
    return out_ != nullptr ? out_->offset(left.withValue(0), result.value) : left.withValue(result.value);
  }
  return requireFunction(location).binary(opcode, left, right);
}

Constant ConstantBuilder::binary(IntegerOperation operation, const Constant& left, const Constant& right,
                                 Location location) const {
  const auto opcode = static_cast<Opcode>(operation);
  if (!left.type->isInteger() || left.type->isWide() || isDivision(opcode))
    fail(location, "constant arithmetic on {} is not supported", left.type->spelling());
  const bool isDistance = out_ == nullptr && opcode == Sub && left.low.isSymbol() && right.low.isSymbol() &&
                          left.low.id != right.low.id;
  if (right.origin || (left.origin && !right.low.isImmediate())) failInData(location);
  if (isDistance)
    return {left.type, fold(Sub, left.low, word(right.low.value), location), 0, right.low.symbol()};
  // A number of 32 bits is added to the whole address.
  const Operand other = left.origin ? word(right.low.value) : right.low;
  return {left.type, fold(opcode, left.low, other, location), 0, left.origin};
}

void ConstantBuilder::addIndex(ElementAddress& element, const Constant& index, Location location) const {
  if (!index.type->isInteger()) fail(location, "an index must be an integer");
  const bool isKnown = index.low.isImmediate();
  const Operand position =
      isKnown ? word(index.low.value) : requireFunction(location).resize(index.low, Type::I64, true);
  uint64_t offset = 0;
  const uint64_t stride = stepInto(element.type, std::exchange(element.isAtFirstIndex, false),
                                   isKnown ? &position.value : nullptr, offset, location);
  const Operand distance = stride == 0 ? word(static_cast<int64_t>(offset))
                                       : fold(Mul, position, word(static_cast<int64_t>(stride)), location);
  element.address = fold(Add, element.address, distance, location);
}

Value ConstantBuilder::valueOf(const Constant& constant) const {
  const auto& [type, low, high, origin] = constant;
  if (!type->isWide()) return {type, low};
  if (!low.isImmediate()) return {type, out_->join(type->portable(), {low, word(0)})};
  return {type, out_->constant(type->portable(), Bits128{high} << 64 | static_cast<uint64_t>(low.value))};
}

void ConstantBuilder::startValue(const IrType* type) {
  firstPart_ = out_->parts.size();
  room_ = type->isLarge ? out_->stackSlot(type->size, type->alignment) : Operand();
  if (type->isLarge) clearLargeValue(*out_, type, room_);
}

Value ConstantBuilder::finishValue(const IrType* type) const {
  return type->isLarge ? largeValueIn(*out_, type, room_) : out_->valueAt(type, firstPart_);
}

void ConstantBuilder::putPart(const Operand& part, uint64_t offset) const {
  room_.isNone() ? out_->parts.push_back(part) : out_->storePart(out_->offset(room_, offset), part);
}

// Of which at most 64 count.
void ConstantBuilder::appendWord(uint64_t value, unsigned bits) const {
  bits = std::min(bits, 64U);
  data_->appendInteger(static_cast<int64_t>(zeroExtend(static_cast<int64_t>(value), bits)), (bits + 7) / 8);
}

void ConstantBuilder::put(const Constant& constant, uint64_t offset) const {
  if (data_ == nullptr) return putPart(valueOf(constant).operand, offset);
  const auto& [type, low, high, origin] = constant;
  data_->appendZeros(offset - data_->size);
  if (origin) return putDistance(constant);
  low.isSymbol() ? data_->appendAddress(low.symbol(), low.value)
                 : appendWord(static_cast<uint64_t>(low.value), type->bits);
  if (type->isWide()) appendWord(high, type->bits - 64);
}

// It has to count from the variable that holds it, which is checked when that gets its data.
void ConstantBuilder::putDistance(const Constant& distance) const {
  if (distance.type->bits != 32 || (data_->symbol && data_->symbol != distance.origin))
    failInData(context_.module.symbols[distance.origin].location);
  data_->symbol = distance.origin;
  const uint64_t offset = static_cast<uint64_t>(distance.low.value) + data_->size;
  data_->appendAddress(distance.low.symbol(), static_cast<int64_t>(offset), sizeof(int32_t));
}

Operand ConstantBuilder::vectorOf(const IrType* type, const Pieces& lanes) const {
  std::vector<Operand> operands;
  for (const Constant& lane : lanes) operands.push_back(valueOf(lane).operand);
  return fromLanes(*out_, type, operands).operand;
}

void ConstantBuilder::put(const IrType* type, const Pieces& pieces, uint64_t offset,
                          Location location) const {
  const bool areNumbers = std::ranges::all_of(pieces, isNumber);
  if (data_ == nullptr) {
    const bool isOneInteger = areNumbers && !isVector(type->portable());
    putPart(isOneInteger ? out_->constant(type->portable(), packed(pieces)) : vectorOf(type, pieces), offset);
  } else if (areNumbers) {
    data_->appendZeros(offset - data_->size);
    unsigned rest = type->bits;
    for (const uint64_t each : packed(pieces)) appendWord(each, std::exchange(rest, rest - 64));
  } else {
    if (!type->liesAsArray()) fail(location, "an address in a lane of {} is not supported", type->spelling());
    for (size_t i = 0; i < pieces.size(); i++) put(pieces[i], offset + i * type->lane()->size);
  }
}

// Data is filled up with zeros when its next piece comes.
void ConstantBuilder::putZeros(const IrType* type, bool isUndefined) const {
  if (data_ != nullptr || !room_.isNone()) return;
  for (const IrType::Part& part : type->parts()) {
    out_->noteType(part.type);
    out_->parts.push_back(isUndefined && isVector(part.type) ? Operand::undefined(part.type)
                                                             : out_->number(part.type, 0));
  }
}

void ConstantBuilder::putBytes(std::string_view bytes, uint64_t offset) const {
  if (data_ == nullptr) {
    for (const char byte : bytes) putPart(Operand::constant(Type::I8, byte), offset++);
    return;
  }
  data_->appendZeros(offset - data_->size);
  data_->appendBytes(bytes);
}

}  // namespace usm::llvm
