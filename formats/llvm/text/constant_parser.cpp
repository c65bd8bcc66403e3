#include "formats/llvm/text/constant_parser.h"

#include <charconv>
#include <cmath>

#include "formats/llvm/text/attribute_parser.h"
#include "isa/portable/evaluate.h"

namespace usm::llvm {
namespace {

// A float is written as the double of the same value, or with the same payload.
uint32_t narrowToFloat(uint64_t bits, Location location) {
  const auto value = std::bit_cast<double>(bits);
  if (std::isnan(value)) return static_cast<uint32_t>((bits >> 63 << 31) | (bits >> 29 & INT32_MAX));
  const auto narrow = static_cast<float>(value);
  if (narrow != value) fail(location, "a float cannot hold this constant exactly");
  return std::bit_cast<uint32_t>(narrow);
}

uint16_t narrowToHalfBits(uint32_t bits, const IrType* type, Location location) {
  const Operand single = Operand::immediate(Type::F32, bits);
  const Operand half = type->isBfloat ? Operand::constant(Type::I16, bits >> 16)
                                      : portable::evaluate(portable::ToHalf, Type::I16, {&single, 1}).value();
  const bool isExact = type->isBfloat
                           ? (bits & UINT16_MAX) == 0
                           : portable::evaluate(portable::FromHalf, Type::F32, {&half, 1}) == single;
  if (!isExact) fail(location, "a {} cannot hold this constant exactly", type->spelling());
  return static_cast<uint16_t>(half.value);
}

}  // namespace

void ConstantParser::expectType(const IrType* type) {
  const Location location = scanner_.location();
  const IrType* found = index_.types.read(scanner_);
  if (found != type) failMismatch(location, type, found);
}

Value ConstantParser::readValue(const IrType* type) {
  if (type->isScalar() && !type->isLong()) return builder_.valueOf(readScalar(type));
  builder_.startValue(type);
  read(type, 0);
  return builder_.finishValue(type);
}

Data ConstantParser::readInitialiser(const IrType* type) {
  Data data;
  builder_.startData(data);
  read(type, 0);
  builder_.finishData(type);
  return data;
}

void ConstantParser::read(const IrType* type, uint64_t offset) {
  if (type->isScalar() && !type->isLong()) {
    builder_.put(readScalar(type), offset);
  } else if (const bool isUndefined = acceptUndefined(); isUndefined || acceptZero()) {
    builder_.putZeros(type, isUndefined);
  } else if (type->isSingle()) {
    const Location location = scanner_.location();
    builder_.put(type, readPieces(type), offset, location);
  } else if (type->element == types_.integer(8) && scanner_.accept('c')) {
    const Location location = scanner_.location();
    const std::string bytes = unescape(scanner_.readString());
    if (bytes.size() != type->count)
      fail(location, "the string has {} bytes, not {}", bytes.size(), type->count);
    builder_.putBytes(bytes, offset);
  } else {
    readMembers(type, offset);
  }
}

void ConstantParser::readMembers(const IrType* type, uint64_t offset) {
  if (type->isPacked) scanner_.expect('<');
  const std::string_view brackets = type->element != nullptr ? "[]" : "{}";
  scanner_.expect(brackets[0]);
  for (uint64_t i = 0; i < type->count; i++) {
    if (i != 0) scanner_.expect(',');
    const IrType::Member member = type->member(i);
    expectType(member.type);
    read(member.type, offset + member.offset);
  }
  scanner_.expect(brackets[1]);
  if (type->isPacked) scanner_.expect('>');
}

Constant ConstantParser::readScalar(const IrType* type) {
  if (scanner_.atInteger() && !type->isPointer()) {
    return type->isFloat() ? readFloat(type) : Constant::of(type, scanner_.readInteger());
  }
  const Location location = scanner_.location();
  if (type->isPointer() && scanner_.peek() == '@')
    return builder_.addressOf(index_.readGlobal(scanner_), location);
  if (type->isPointer() && scanner_.acceptWord("null")) return {type, word(0)};
  if (type->bits == 1 && scanner_.acceptWord("true")) return Constant::of(type, 1);
  if ((type->bits == 1 && scanner_.acceptWord("false")) || acceptZero()) return Constant::of(type, 0);
  enterExpression(location);
  const Constant number = readExpression(type);
  depth_--;
  if (number.type != type) failMismatch(location, type, number.type);
  return number;
}

Constant ConstantParser::readFloat(const IrType* type) {
  const Location location = scanner_.location();
  const std::string_view text = scanner_.peekWord();
  auto hexadecimal = [&](std::string_view digits) {
    uint64_t value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, 16);
    if (error != std::errc() || end != digits.data() + digits.size())
      fail(location, "malformed float '{}'", text);
    return value;
  };
  if (type->isWide()) {
    const bool isX87 = type->bits == 80;
    if (!text.starts_with(isX87 ? "0xK" : "0xL") || text.size() != 3 + type->bits / 4) {
      scanner_.failExpecting(isX87 ? "0xK and 20 digits" : "0xL and 32 digits");
    }
    scanner_.skip(text);
    // fp128 is written with its low word first.
    const Bits128 first = hexadecimal(text.substr(3, text.size() - 19));
    const Bits128 second = hexadecimal(text.substr(text.size() - 16));
    return Constant::of(type, isX87 ? first << 64 | second : second << 64 | first);
  }
  if (type->isHalf() && text.size() == 7 && text.starts_with(type->isBfloat ? "0xR" : "0xH")) {
    scanner_.skip(text);
    return Constant::of(type, hexadecimal(text.substr(3)));
  }
  uint64_t bits = 0;
  if (text.starts_with("0x")) {
    bits = hexadecimal(text.substr(2));
    scanner_.skip(text);
  } else {
    const std::string_view rest = index_.source.substr(location.offset);
    double value = 0;
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), value);
    if (error != std::errc()) scanner_.failExpecting("a float within range");
    scanner_.skip({rest.data(), end});
    bits = std::bit_cast<uint64_t>(value);
  }
  if (type->bits == 64) return Constant::of(type, bits);
  const uint32_t single = narrowToFloat(bits, location);
  return Constant::of(type, type->isHalf() ? narrowToHalfBits(single, type, location) : single);
}

void ConstantParser::enterExpression(Location location) {
  constexpr unsigned depthLimit = ConstantBuilder::depthLimit;
  if (++depth_ > depthLimit) fail(location, "constant expressions may nest at most {} deep", depthLimit);
}

std::optional<IntegerOperation> ConstantParser::operationNamed(std::string_view name) {
  switch (keyOf(name)) {
    case key("add"): return IntegerOperation::Add;
    case key("sub"): return IntegerOperation::Sub;
    case key("mul"): return IntegerOperation::Mul;
    case key("shl"): return IntegerOperation::Shl;
    case key("xor"): return IntegerOperation::Xor;
    default: return std::nullopt;
  }
}

Constant ConstantParser::readExpression(const IrType* type) {
  const std::string_view name = scanner_.readWord();
  if (name == "getelementptr") return readElementAddress();
  if (name == "blockaddress") return readBlockAddress();
  if (name == "dso_local_equivalent" || name == "no_cfi") {
    const Location location = scanner_.location();
    return builder_.addressOf(index_.readGlobal(scanner_), location);
  }
  if (const auto operation = operationNamed(name)) return readArithmetic(*operation, type);
  const Typed found = readVectorExpression(name, type);
  return {found.type, found.pieces[0].low, found.pieces[0].high, found.pieces[0].origin};
}

void ConstantParser::failExpression(std::string_view name, const IrType* type) {
  scanner_.moveTo(name.data());
  if (name == "addrspacecast" || name == "ptrauth") {
    fail(scanner_.location(), "the constant expression '{}' is not supported", name);
  }
  scanner_.failExpectingKeyword(fmt::format("a value of the type {}", type->spelling()));
}

Constant ConstantParser::readTypedScalar() {
  const Location location = scanner_.location();
  const IrType* type = index_.types.read(scanner_);
  LaneExpression::checkScalarOperand(type, location);
  return readScalar(type);
}

Constant ConstantParser::readArithmetic(IntegerOperation operation, const IrType* type) {
  const Location location = scanner_.location();
  skipFlags(scanner_);
  scanner_.expect('(');
  expectType(type);
  const Constant left = readScalar(type);
  scanner_.expect(',');
  expectType(type);
  const Constant right = readScalar(type);
  scanner_.expect(')');
  return builder_.binary(operation, left, right, location);
}

Constant ConstantParser::readElementAddress() {
  skipFlags(scanner_);
  if (scanner_.acceptWord("inrange")) scanner_.skipParentheses();
  scanner_.expect('(');
  ElementAddress element{index_.types.readSized(scanner_)};
  scanner_.expect(',');
  expectType(&types_.pointer);
  element.address = readScalar(&types_.pointer).low;
  while (scanner_.accept(',')) {
    const Location location = scanner_.location();
    builder_.addIndex(element, readTypedScalar(), location);
  }
  scanner_.expect(')');
  return {&types_.pointer, element.address};
}

Constant ConstantParser::readBlockAddress() {
  scanner_.expect('(');
  const Location location = scanner_.location();
  const Global& function = index_.readGlobal(scanner_);
  scanner_.expect(',');
  const std::string_view label = scanner_.readName('%').text;
  scanner_.expect(')');
  BlockNumbers& numbers =
      growing_ != nullptr ? growing_->blocksInData[function.symbolOfBody().index] : *ownBlocks_;
  return builder_.blockAddress(function, numbers.numberOf(label), location);
}

}  // namespace usm::llvm
