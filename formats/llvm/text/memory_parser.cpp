// The instructions that allocate, address and access memory, atomic ones among them.

#include "formats/llvm/text/body_parser.h"

namespace usm::llvm {

// With the comma before it.
[[gnu::always_inline]] inline Operand BodyParser::readNextPointer() {
  if (scanner_.acceptText(", ptr %")) return readLocal(&store_.pointer).operand;
  scanner_.expect(',');
  return readValueOf(&store_.pointer).operand;
}

[[gnu::always_inline]] inline uint32_t BodyParser::readOptionalAlignment(const IrType* type,
                                                                         bool isOfAccess) {
  // Nearly always one digit, and then the line's end or its metadata.
  const char* const start = scanner_.position();
  if (scanner_.acceptText(", align ")) {
    const char* const digit = scanner_.position();
    const auto value = static_cast<uint32_t>(digit[0] - '0');
    if (value - 1 < 8 && (value & (value - 1)) == 0 && (digit[1] == ',' || digit[1] == '\n')) {
      scanner_.moveTo(Space::afterLine(digit + 1));
      return value;
    }
    scanner_.moveTo(start);
  }
  if (!scanner_.acceptComma()) return type->alignment;
  TypeParser::refuseAddressSpace(scanner_);
  scanner_.expectWord("align");
  return isOfAccess ? scanner_.readPromisedAlignment() : scanner_.readAlignment();
}

Value BodyParser::readAlloca() {
  if (scanner_.peek() == 's' || scanner_.position()[1] == 'n') refuseFlag(scanner_);
  const IrType* type = types_.readSized(scanner_);
  Value count{store_.integer(64), word(1)};
  const char* afterType = scanner_.position();
  if (scanner_.acceptComma() && scanner_.peek() == 'i') {
    count = readTypedValue();
  } else {
    scanner_.moveTo(afterType);
  }
  const uint32_t alignment = readOptionalAlignment(type, false);
  if (scanner_.acceptComma()) {
    TypeParser::refuseAddressSpace(scanner_);
    scanner_.failExpecting("metadata");
  }
  return out_.allocate(type, count, alignment);
}

Value BodyParser::readLoad() {
  const bool isAtomic = scanner_.acceptWord("atomic");
  MemoryAccess access{.isVolatile = scanner_.acceptWord("volatile")};
  const IrType* type = readValueType();
  const Operand address = readNextPointer();
  if (isAtomic) readScopeAndOrdering(access);
  access.alignment = readOptionalAlignment(type);
  return isAtomic ? out_.atomicLoad(type, address, access) : out_.load(type, address, access);
}

Value BodyParser::readStore() {
  const bool isAtomic = scanner_.acceptWord("atomic");
  MemoryAccess access{.isVolatile = scanner_.acceptWord("volatile")};
  const Value value = readTypedValue();
  const Operand address = readNextPointer();
  if (isAtomic) readScopeAndOrdering(access);
  access.alignment = readOptionalAlignment(value.type);
  isAtomic ? out_.atomicStore(value, address, access) : out_.store(value, address, access);
  return out_.nothing();
}

Value BodyParser::readElementAddress() {
  scanner_.acceptWord("inbounds");
  scanner_.acceptWord("nuw");
  if (scanner_.peek() >= 'a') skipFlags(scanner_);
  ElementAddress element{types_.readSized(scanner_)};
  scanner_.expect(',');
  if (scanner_.peek() == '<') {
    out_.setBase(element, readTypedValue());
  } else {
    element.address = readPointer();
  }
  while (scanner_.acceptComma()) {
    const Location location = scanner_.location();
    out_.addIndex(element, readTypedValue(), location);
  }
  return out_.finishAddress(element);
}

Ordering BodyParser::readOrdering() {
  static constexpr std::pair<std::string_view, Ordering> orderings[] = {
      {"unordered", Ordering::Relaxed},      {"monotonic", Ordering::Relaxed},
      {"acquire", Ordering::Acquire},        {"release", Ordering::Release},
      {"acq_rel", Ordering::AcquireRelease}, {"seq_cst", Ordering::Sequential}};
  for (const auto& [spelling, ordering] : orderings) {
    if (scanner_.acceptWord(spelling)) return ordering;
  }
  scanner_.failExpecting("an ordering such as 'seq_cst'");
}

void BodyParser::readScopeAndOrdering(MemoryAccess& access) {
  if (scanner_.acceptWord("syncscope")) {
    scanner_.expect('(');
    access.isSingleThread = scanner_.readString() == "singlethread";
    scanner_.expect(')');
  }
  access.ordering = readOrdering();
}

Value BodyParser::readFence() {
  MemoryAccess access;
  readScopeAndOrdering(access);
  out_.fence(access);
  return out_.nothing();
}

Value BodyParser::readCompareExchange() {
  scanner_.acceptWord("weak");
  MemoryAccess access{.isVolatile = scanner_.acceptWord("volatile")};
  const Operand address = readPointer();
  scanner_.expect(',');
  const Value expected = readTypedValue();
  scanner_.expect(',');
  const Value desired = readValueOf(expected.type);
  readScopeAndOrdering(access);
  const Ordering onFailure = readOrdering();
  access.alignment = readOptionalAlignment(expected.type);
  return out_.compareExchange(address, expected, desired, access, onFailure);
}

Value BodyParser::readAtomicUpdate() {
  MemoryAccess access{.isVolatile = scanner_.acceptWord("volatile")};
  const AtomicOperation operation = atomicOperationNamed(scanner_.peekWord(), scanner_.location());
  scanner_.readWord();
  const Operand address = readPointer();
  scanner_.expect(',');
  const Value operand = readTypedValue();
  readScopeAndOrdering(access);
  access.alignment = readOptionalAlignment(operand.type);
  return out_.atomicUpdate(operation, address, operand, access);
}

}  // namespace usm::llvm
