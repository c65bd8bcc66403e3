#include "formats/llvm/bitcode/constant_table.h"

namespace usm::llvm::bitcode {

void ConstantTable::reset(uint32_t first) {
  first_ = first;
  entries_.clear();
  operands_.clear();
  bytes_.clear();
}

void ConstantTable::read(const Stream& stream, const Block& block, const TypeList& types, Record& record) {
  using enum ConstantCode;
  std::optional<uint32_t> typeNumber;
  const IrType* type = nullptr;
  bool isNumber = false;
  for (Cursor cursor(stream, block); cursor.nextRecord(record);) {
    const auto code = record.code<ConstantCode>();
    if (code == SetType) {
      type = types.find(typeNumber.emplace(record.takeSmall()));
      isNumber = type != nullptr && type->isScalar() && !type->isWide();
      continue;
    }
    if (!typeNumber) failMalformed(record.location(), "a constant has no type");
    Entry entry{.code = code, .type = *typeNumber};
    const auto makeNumber = [&](int64_t bits) {
      entry.ready = {type, Operand::constant(type->portable(), bits)};
    };
    switch (code) {
      case Null:
      case Undef:
      case Poison:
        if (isNumber) makeNumber(0);
        break;
      case Integer:
        isNumber && type->isInteger() ? makeNumber(record.takeSigned()) : keepOperands(entry, record);
        break;
      case Float:
        isNumber && type->isFloat() ? makeNumber(static_cast<int64_t>(record.take()))
                                    : keepOperands(entry, record);
        break;
      case String:
      case TerminatedString:
      case Data:
        if (type != nullptr) keepBytes(entry, type, record);
        break;
      case WideInteger:
      case Aggregate:
      case Binary:
      case Cast:
      case ExtractElement:
      case InsertElement:
      case Shuffle:
      case ResizingShuffle:
      case BlockAddress:
      case LocalEquivalent:
      case NoCfi:
      case InlineAssembly:
      case RangedElementAddress:
      case ElementAddress:
      case SignedPointer:
      case SignedPointer2: keepOperands(entry, record); break;
      default: stream.failUnknown(record.location(), "the constant", record.code<uint32_t>());
    }
    if (entries_.size() >= INT32_MAX - first_)
      failMalformed(record.location(), "there are too many constants");
    entries_.push_back(entry);
  }
}

void ConstantTable::keepOperands(Entry& entry, Record& record) {
  const std::span<const uint64_t> operands = record.takeRest();
  if (operands_.size() + operands.size() > UINT32_MAX)
    failMalformed(record.location(), "the constants are too large");
  entry.first = static_cast<uint32_t>(operands_.size());
  entry.count = static_cast<uint32_t>(operands.size());
  std::ranges::copy(operands, operands_.extend(operands.size()));
}

void ConstantTable::keepBytes(Entry& entry, const IrType* type, Record& record) {
  const IrType* element = type->element;
  const std::span<const uint64_t> numbers = record.takeRest();
  const size_t terminators = entry.code == ConstantCode::TerminatedString ? 1 : 0;
  if (element == nullptr || !element->isScalar() || element->isPointer() || element->isWide() ||
      element->bits != 8 * element->size || type->count != numbers.size() + terminators)
    failMalformed(record.location(), "a constant does not fit its type");
  const size_t width = element->size;
  if (bytes_.size() + type->count * width > UINT32_MAX)
    failMalformed(record.location(), "the constants are too large");
  entry.code = ConstantCode::Data;
  entry.first = static_cast<uint32_t>(bytes_.size());
  entry.count = static_cast<uint32_t>(type->count * width);
  // Each number is written whole, and the next one overwrites what is too much.
  char* next = bytes_.extend(entry.count + sizeof(uint64_t));
  for (const uint64_t number : numbers)
    std::memcpy(std::exchange(next, next + width), &number, sizeof number);
  std::memset(next, 0, sizeof(uint64_t));
  bytes_.resize(size_t{entry.first} + entry.count);
}

}  // namespace usm::llvm::bitcode
