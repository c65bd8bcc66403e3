#include <algorithm>

#include "formats/llvm/text/body_parser.h"

namespace usm::llvm {

using namespace portable;

uint32_t BodyParser::readOptionalAlignment(const IrType* type, bool isOfAccess) {
  // Nearly always one digit, and then the line's end or its metadata.
  const char* const start = scanner_.position();
  if (scanner_.acceptText(", align ")) {
    const char* const digit = scanner_.position();
    const auto value = static_cast<uint32_t>(digit[0] - '0');
    if (value - 1 < 8 && (value & (value - 1)) == 0 && (digit[1] == ',' || digit[1] == '\n')) {
      scanner_.moveTo(digit + 1);
      return value;
    }
    scanner_.moveTo(start);
  }
  if (!scanner_.acceptComma()) return type->alignment;
  TypeStore::refuseAddressSpace(scanner_);
  scanner_.expectWord("align");
  return isOfAccess ? scanner_.readPromisedAlignment() : scanner_.readAlignment();
}

// As the LangRef has it for ssp. The stronger levels guard every slot, and put any array next to the canary.
bool BodyParser::isBuffer(const IrType* type, uint64_t count) const {
  const StackProtection level = function_.symbol().options.stackProtection;
  if (level != StackProtection::WithBuffers)
    return level != StackProtection::None && (type->holdsArray || count != 1);
  return (count != 1 && count * type->size >= body_.leastBufferSize) ||
         (type->longestString != 0 && type->longestString >= body_.leastBufferSize);
}

// From its first argument.
Value BodyParser::readLifetimeMarker(Opcode marker) {
  readValue(readArgumentType(scanner_, types_).type);
  scanner_.expect(',');
  if (!scanner_.acceptText("ptr %")) {
    const Passed passed = readArgumentType(scanner_, types_);
    require(passed.type->isPointer(), "a pointer", passed.type);
    hasStrayMarker_ |= !scanner_.accept('%');
  }
  if (!hasStrayMarker_) {
    const Operand address = out_.part(locals_.use(scanner_.readBareName(), &types_.pointer));
    hasStrayMarker_ = !address.isRegister() || !std::ranges::binary_search(tables_.slots, address.reg());
    out_.add(marker, {}, {address});
  }
  scanner_.skipLine();
  return nothing();
}

// A marker that does not name an alloca may stand for any of them, or for a caller's.
void BodyParser::removeLifetimeMarkers() {
  for (const BlockId block : function_.layout()) {
    for (const InstructionId id : function_.instructionsOf(block)) {
      if (isLifetimeMarker(function_[id].opcode)) function_.remove(block, id);
    }
  }
}

Value BodyParser::readAlloca() {
  if (scanner_.peek() == 's' || scanner_.position()[1] == 'n') refuseFlag(scanner_);
  const IrType* type = types_.readSized(scanner_);
  Operand count = word(1);
  const char* afterType = scanner_.position();
  if (scanner_.acceptComma() && scanner_.peek() == 'i') {
    count = integers_.resize(readInteger(), 64).low;
  } else {
    scanner_.moveTo(afterType);
  }
  const uint32_t alignment = readOptionalAlignment(type, false);
  if (scanner_.acceptComma()) {
    TypeStore::refuseAddressSpace(scanner_);
    scanner_.failExpecting("metadata");
  }
  const Bits128 knownSize = Bits128{static_cast<uint64_t>(count.value)} * type->size;
  if (isInEntry_ && count.isImmediate() && knownSize <= TypeTable::sizeLimit) {
    const Operand slot = out_.stackSlot(static_cast<uint64_t>(knownSize), alignment);
    if (isBuffer(type, static_cast<uint64_t>(count.value)))
      function_[function_[out_.block].last].flags = Instruction::Buffer;
    tables_.slots.push_back(slot.reg());
    return out_.valueOf(&types_.pointer, slot);
  }
  const Operand size = type->size == 1 ? count : out_.binary(Mul, count, static_cast<int64_t>(type->size));
  return out_.valueOf({&types_.pointer, out_.compute(Alloca, Type::I64, {size, word(alignment)})});
}

Value BodyParser::readLoad() {
  if (scanner_.acceptWord("atomic")) return readAtomicLoad();
  const MemoryAccess access{.isVolatile = scanner_.acceptWord("volatile")};
  const IrType* type = readValueType();
  scanner_.expect(',');
  const Operand address = readPointer();
  readOptionalAlignment(type);
  if (!type->isSimple() || access.isVolatile) return out_.load(type, address, access);
  return out_.valueOf(type, out_.compute(Load, type->simple, {address}));
}

Value BodyParser::readStore() {
  if (scanner_.acceptWord("atomic")) return readAtomicStore();
  const MemoryAccess access{.isVolatile = scanner_.acceptWord("volatile")};
  const IrType* type = readValueType();
  const bool isPlain = type->isSimple() && !access.isVolatile;
  const Operand simple = isPlain ? readSimple(type) : Operand();
  const Value value = isPlain ? Value() : readValue(type);
  scanner_.expect(',');
  const Operand address = readPointer();
  readOptionalAlignment(type);
  isPlain ? void(out_.add(Store, {}, {address, simple})) : out_.store(address, value, access);
  return nothing();
}

// The constant indices are added last, where a selector folds them into the access.
Value BodyParser::readElementAddress() {
  scanner_.acceptWord("inbounds");
  if (scanner_.peek() >= 'a') skipFlags(scanner_);
  const IrType* type = types_.readSized(scanner_);
  scanner_.expect(',');
  Operand address = readPointer();
  uint64_t offset = 0;
  for (bool isFirst = true; scanner_.acceptComma(); isFirst = false) {
    const Location location = scanner_.location();
    const Operand number = readInteger().low;
    const Operand index = number.isImmediate() ? word(number.value) : out_.resize(number, Type::I64, true);
    const uint64_t stride =
        stepInto(type, isFirst, index.isImmediate() ? &index.value : nullptr, offset, location);
    if (index.isImmediate()) {
      offset += stride * static_cast<uint64_t>(index.value);
    } else if (std::has_single_bit(stride)) {
      address = out_.binary(Add, address, out_.binary(Shl, index, std::countr_zero(stride)));
    } else {
      address = out_.binary(Add, address, out_.binary(Mul, index, static_cast<int64_t>(stride)));
    }
  }
  return out_.valueOf(&types_.pointer, out_.offset(address, offset));
}

}  // namespace usm::llvm
