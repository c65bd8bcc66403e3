#include "formats/llvm/bitcode/constant_decoder.h"

namespace usm::llvm::bitcode {
namespace {

bool isUndefined(ConstantCode code) { return code == ConstantCode::Undef || code == ConstantCode::Poison; }
bool isZeros(ConstantCode code) { return code == ConstantCode::Null || isUndefined(code); }
bool isNumber(ConstantCode code) {
  return code == ConstantCode::Integer || code == ConstantCode::WideInteger || code == ConstantCode::Float;
}

}  // namespace

ConstantDecoder::Found ConstantDecoder::find(uint64_t number) const {
  budget_.spend(1, location_);
  const ConstantTable& table = own_ != nullptr && own_->has(number) ? *own_ : index_.constants;
  if (!table.has(number)) failMalformed(location_, "expected a constant");
  const ConstantTable::Entry& entry = table[number];
  return {table, entry,
          entry.code == ConstantCode::Global ? &types_.pointer : index_.types.sized(entry.type, location_)};
}

ConstantDecoder::Found ConstantDecoder::find(uint64_t number, const IrType* type) const {
  const Found found = find(number);
  if (found.type != type) failMismatch(location_, type, found.type);
  return found;
}

Value ConstantDecoder::readValue(uint64_t number, const IrType* type) {
  const Found found = find(number, type);
  if (type->isScalar() && !type->isLong()) return builder_.valueOf(readScalar(found));
  builder_.startValue(type);
  read(found, 0);
  return builder_.finishValue(type);
}

Pieces ConstantDecoder::readMask(uint64_t number) {
  const Found found = find(number);
  LaneExpression::checkMask(found.type, location_);
  return readPieces(found);
}

Data ConstantDecoder::readInitialiser(uint64_t number, const IrType* type) {
  Data data;
  builder_.startData(data);
  read(find(number, type), 0);
  builder_.finishData(type);
  return data;
}

std::span<const uint64_t> ConstantDecoder::membersOf(const Found& aggregate) const {
  if (aggregate.entry.code != ConstantCode::Aggregate || aggregate.entry.count != aggregate.type->count)
    failUnfit();
  return aggregate.table.operandsOf(aggregate.entry);
}

void ConstantDecoder::read(const Found& found, uint64_t offset) {
  const auto& [table, entry, type] = found;
  if (type->isScalar() && !type->isLong()) {
    builder_.put(readScalar(found), offset);
  } else if (isZeros(entry.code)) {
    builder_.putZeros(type, isUndefined(entry.code));
  } else if (type->isSingle()) {
    builder_.put(type, readPieces(found), offset, location_);
  } else if (entry.code == ConstantCode::Data) {
    budget_.spend(type->count, location_);
    if (growing_ != nullptr) return builder_.putBytes(table.bytesOf(entry), offset);
    for (uint64_t i = 0; i < type->count; i++)
      builder_.put(elementOf(found, i), offset + type->member(i).offset);
  } else {
    const std::span<const uint64_t> numbers = membersOf(found);
    for (size_t i = 0; i < numbers.size(); i++) {
      const IrType::Member member = type->member(i);
      read(find(numbers[i], member.type), offset + member.offset);
    }
  }
}

Constant ConstantDecoder::readScalar(const Found& found) {
  const auto& [table, entry, type] = found;
  if (entry.isReady()) return {type, entry.ready.operand};
  if (entry.code == ConstantCode::Global) return builder_.addressOf(index_.globals[entry.first], location_);
  if (isZeros(entry.code)) return Constant::of(type, 0);
  if (isNumber(entry.code)) return readNumber(found, type);
  enterExpression();
  const Constant result = readScalarExpression(found);
  depth_--;
  if (result.type != type) failMismatch(location_, type, result.type);
  return result;
}

// Of at most 128 bits. The words of an integer leave out high zeros.
Constant ConstantDecoder::readNumber(const Found& found, const IrType* type) const {
  Operands words = operandsOf(found);
  if (found.entry.code == ConstantCode::Float ? !type->isFloat() : !type->isInteger()) failUnfit();
  const auto takeWord = [&] {
    return Bits128{words.atEnd()     ? 0
                   : type->isFloat() ? words.take()
                                     : static_cast<uint64_t>(words.takeSigned())};
  };
  const Bits128 first = takeWord();
  const Bits128 second = takeWord();
  // An x86_fp80 starts with its 64 highest bits.
  return Constant::of(type,
                      type == &types_.float80 ? first << 16 | (second & UINT16_MAX) : second << 64 | first);
}

Constant ConstantDecoder::elementOf(const Found& data, uint64_t index) const {
  const IrType* element = data.type->element;
  uint64_t bits = 0;
  std::memcpy(&bits, &data.table.bytesOf(data.entry)[index * element->size], element->size);
  return Constant::of(element, bits);
}

Pieces ConstantDecoder::readPieces(const Found& found) {
  Pieces pieces;
  budget_.spend(found.type->laneCount(), location_);
  pieces.reserve(found.type->laneCount());
  appendPieces(found, pieces);
  return pieces;
}

void ConstantDecoder::appendPieces(const Found& found, Pieces& pieces) {
  const auto& [table, entry, type] = found;
  const IrType* lane = type->lane();
  const auto append = [&](const Pieces& more) { pieces.insert(pieces.end(), more.begin(), more.end()); };
  if (isLaneType(lane->portable()) && isUndefined(entry.code)) {
    pieces.resize(pieces.size() + type->laneCount(), {lane, Operand::undefined(lane->portable())});
  } else if (type->isScalar() && !type->isLong()) {
    pieces.push_back(readScalar(found));
  } else if (isZeros(entry.code)) {
    append(builder_.zeros(type));
  } else if (isNumber(entry.code)) {
    for (unsigned i = 0; i < type->laneCount(); i++) appendNumber(found, pieces);
  } else if (type->isVector() && entry.code == ConstantCode::Data) {
    for (uint64_t i = 0; i < type->count; i++) pieces.push_back(elementOf(found, i));
  } else if (type->isVector() && entry.code == ConstantCode::Aggregate) {
    for (const uint64_t number : membersOf(found)) appendPieces(find(number, lane), pieces);
  } else {
    enterExpression();
    const TypedPieces result = readLaneExpression(found);
    depth_--;
    if (result.type != type) failMismatch(location_, type, result.type);
    append(result.pieces);
  }
}

// One lane.
void ConstantDecoder::appendNumber(const Found& found, Pieces& pieces) const {
  const IrType* lane = found.type->lane();
  if (!lane->isLong()) return pieces.push_back(readNumber(found, lane));
  if (found.entry.code != ConstantCode::WideInteger) failUnfit();
  Operands words = operandsOf(found);
  for (const Constant& zero : builder_.zeros(lane))
    pieces.push_back(words.atEnd() ? zero
                                   : Constant::of(zero.type, static_cast<uint64_t>(words.takeSigned())));
}

}  // namespace usm::llvm::bitcode
