#include "formats/llvm/translate/constants.h"

#include <charconv>
#include <cmath>

#include "formats/llvm/translate/integers.h"
#include "isa/portable/evaluate.h"

namespace usm::llvm {
namespace {

using namespace portable;

// A float is written as the double of the same value, or with the same payload.
uint32_t narrowToFloat(uint64_t bits, Location location) {
  const auto value = std::bit_cast<double>(bits);
  if (std::isnan(value)) return static_cast<uint32_t>((bits >> 63 << 31) | (bits >> 29 & INT32_MAX));
  const auto narrow = static_cast<float>(value);
  if (narrow != value) fail(location, "a float cannot hold this constant exactly");
  return std::bit_cast<uint32_t>(narrow);
}

}  // namespace

bool ConstantReader::acceptZero() {
  return scanner_.acceptWord("zeroinitializer") || scanner_.acceptWord("undef") ||
         scanner_.acceptWord("poison");
}

void ConstantReader::expectType(const IrType* type) {
  const Location location = scanner_.location();
  const IrType* found = index_.types.read(scanner_);
  if (found != type) failMismatch(location, type, found);
}

const Emitter& ConstantReader::requireFunction(Location location) const {
  if (out_ == nullptr) {
    fail(location, "this constant expression is not supported: data can hold only an address plus an offset");
  }
  return *out_;
}

Value ConstantReader::readValue(const IrType* type) {
  if (type->isScalar() && !type->isLong()) return out_->valueOf(readScalar(type));
  const Value value = out_->startValue(type);
  read(type, 0);
  return value;
}

void ConstantReader::readInitialiser(const IrType* type, Data& data) {
  data_ = &data;
  read(type, 0);
  data.appendZeros(type->size - data.size);
}

void ConstantReader::put(const Operand& part, uint64_t offset) {
  if (data_ == nullptr) return out_->parts.push_back(part);
  data_->appendZeros(offset - data_->size);
  if (part.isSymbol()) return data_->appendAddress(part.symbol(), part.value);
  const unsigned bits = bitsOf(part.type);
  data_->appendInteger(static_cast<int64_t>(zeroExtend(part.value, bits)), (bits + 7) / 8);
}

void ConstantReader::read(const IrType* type, uint64_t offset) {
  if (type->isScalar() && !type->isLong()) {
    const Number number = readScalar(type);
    put(number.low, offset);
    if (type->isWide()) put(number.high, offset + 8);
  } else if (acceptZero()) {
    if (data_ != nullptr) return;
    for (const IrType::Part& part : type->parts) put(Operand::constant(part.type, 0), 0);
  } else if (type->isLong()) {
    const std::vector<uint64_t> words = scanner_.readWords(type->partCount);
    for (size_t i = 0; i < words.size(); i++)
      put(Operand::constant(type->parts[i].type, static_cast<int64_t>(words[i])), offset + 8 * i);
  } else if (type->element == index_.types.integer(8) && scanner_.accept('c')) {
    readBytes(type, offset);
  } else {
    readMembers(type, offset);
  }
}

void ConstantReader::readBytes(const IrType* type, uint64_t offset) {
  const Location location = scanner_.location();
  const std::string bytes = unescape(scanner_.readString());
  if (bytes.size() != type->count)
    fail(location, "the string has {} bytes, not {}", bytes.size(), type->count);
  if (data_ == nullptr) {
    for (const char byte : bytes) put(Operand::constant(Type::I8, byte), 0);
    return;
  }
  data_->appendZeros(offset - data_->size);
  data_->appendBytes(bytes);
}

void ConstantReader::readMembers(const IrType* type, uint64_t offset) {
  if (data_ != nullptr && type->isVector() && type->element->bits == 1) {
    fail(scanner_.location(), "the vector type {} is not supported in memory", type->spelling());
  }
  if (type->isPacked) scanner_.expect('<');
  const std::string_view brackets = type->isVector() ? "<>" : type->element != nullptr ? "[]" : "{}";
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

// Each entry is: i32 trunc (i64 sub (i64 TARGET, i64 ptrtoint (ptr TABLE to i64)) to i32)
void ConstantReader::readRelativeTable(const IrType* type, Data& data) {
  auto expectTokens = [&](std::initializer_list<std::string_view> tokens) {
    for (const std::string_view token : tokens) {
      token.size() == 1 ? scanner_.expect(token[0]) : scanner_.expectWord(token);
    }
  };
  data_ = &data;
  scanner_.expect('[');
  for (uint64_t i = 0; i < type->count; i++) {
    if (i != 0) scanner_.expect(',');
    expectTokens({"i32", "trunc", "(", "i64", "sub", "(", "i64"});
    put(readScalar(index_.types.integer(64)).low, data.size);
    expectTokens({",", "i64", "ptrtoint", "(", "ptr"});
    const Location location = scanner_.location();
    if (index_.global(scanner_.readName('@').text, location).symbol != data.symbol) {
      fail(location, "a relative table must hold distances from itself");
    }
    expectTokens({"to", "i64", ")", ")", "to", "i32", ")"});
  }
  scanner_.expect(']');
}

Operand ConstantReader::addressOf(const Global& global, std::string_view name, Location location) const {
  if (!global.symbol || global.isRelativeTable)
    fail(location, "taking the address of @{} is not supported", name);
  const Operand address = Operand::of(global.symbol);
  if (!index_.module.symbols[global.symbol].isThreadLocal) return address;
  if (out_ == nullptr) fail(location, "the address of the thread-local @{} is not supported here", name);
  return out_->compute(ThreadAddress, Type::I64, {address});
}

Number ConstantReader::readScalar(const IrType* type) {
  if (scanner_.atInteger() && !type->isPointer()) {
    return type->isFloat() ? readFloat(type) : numberOf(type, scanner_.readInteger());
  }
  const Location location = scanner_.location();
  if (type->isPointer() && scanner_.peek() == '@') {
    const std::string_view name = scanner_.readName('@').text;
    return {type, addressOf(index_.global(name, location), name, location)};
  }
  if (type->isPointer() && scanner_.acceptWord("null")) return {type, word(0)};
  if (type->bits == 1 && scanner_.acceptWord("true")) return numberOf(type, 1);
  if ((type->bits == 1 && scanner_.acceptWord("false")) || acceptZero()) return numberOf(type, 0);
  if (++depth_ > depthLimit) fail(location, "constant expressions may nest at most {} deep", depthLimit);
  const Number number = readExpression(type);
  depth_--;
  if (number.type != type) failMismatch(location, type, number.type);
  return number;
}

Number ConstantReader::readFloat(const IrType* type) {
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
    return numberOf(type, isX87 ? first << 64 | second : second << 64 | first);
  }
  uint64_t bits = 0;
  if (text.starts_with("0x")) {
    bits = hexadecimal(text.substr(2));
    scanner_.skip(text);
  } else {
    const std::string_view rest = index_.module.source.substr(location.offset);
    double value = 0;
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), value);
    if (error != std::errc()) scanner_.failExpecting("a float within range");
    scanner_.skip({rest.data(), end});
    bits = std::bit_cast<uint64_t>(value);
  }
  return numberOf(type, type->bits == 32 ? narrowToFloat(bits, location) : bits);
}

Number ConstantReader::readExpression(const IrType* type) {
  const std::string_view name = scanner_.readWord();
  if (name == "getelementptr") return readElementAddress();
  if (name == "blockaddress") return readBlockAddress();
  switch (keyOf(name)) {
    case key("trunc"):
    case key("ptrtoint"):
    case key("inttoptr"):
    case key("bitcast"): return readCast(type);
    case key("add"): return readArithmetic(Add, type);
    case key("sub"): return readArithmetic(Sub, type);
    case key("mul"): return readArithmetic(Mul, type);
    case key("shl"): return readArithmetic(Shl, type);
    case key("xor"): return readArithmetic(Xor, type);
    default: break;
  }
  scanner_.moveTo(name.data());
  if (name == "addrspacecast" || name == "dso_local_equivalent" || name == "no_cfi" || name == "ptrauth") {
    fail(scanner_.location(), "the constant expression '{}' is not supported", name);
  }
  scanner_.failExpecting(fmt::format("a value of the type {}", type->spelling()));
}

Number ConstantReader::readTypedScalar() {
  const Location location = scanner_.location();
  const IrType* type = index_.types.read(scanner_);
  if (!type->isScalar() || type->isLong())
    fail(location, "a constant expression on {} is not supported", type->spelling());
  return readScalar(type);
}

Number ConstantReader::readCast(const IrType* type) {
  const Location location = scanner_.location();
  scanner_.expect('(');
  const Number from = readTypedScalar();
  scanner_.expectWord("to");
  expectType(type);
  scanner_.expect(')');
  if ((from.type->isFloat() || type->isFloat()) && from.bits() != type->bits)
    failMismatch(location, type, from.type);
  if (from.low.isImmediate()) {
    const Bits128 high = from.type->isWide() ? zeroExtend(from.high.value, from.bits() - 64) : 0;
    return numberOf(type, high << 64 | zeroExtend(from.low.value, bitsOf(from.low.type)));
  }
  const Type lowType = type->parts[0].type;
  Number result = numberOf(type, 0);
  result.low =
      from.low.type == lowType ? from.low : requireFunction(location).extractBits({&from.low, 1}, 0, lowType);
  if (out_ != nullptr && lowType == Type::I64 && from.type != type)
    result.low = out_->withoutObject(result.low);
  return result;
}

Operand ConstantReader::fold(Opcode opcode, const Operand& left, const Operand& right,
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

Number ConstantReader::readArithmetic(Opcode opcode, const IrType* type) {
  const Location location = scanner_.location();
  if (!type->isInteger() || type->isWide()) {
    fail(location, "constant arithmetic on {} is not supported", type->spelling());
  }
  skipFlags(scanner_);
  scanner_.expect('(');
  expectType(type);
  const Operand left = readScalar(type).low;
  scanner_.expect(',');
  expectType(type);
  const Operand right = readScalar(type).low;
  scanner_.expect(')');
  return {type, fold(opcode, left, right, location)};
}

Number ConstantReader::readElementAddress() {
  skipFlags(scanner_);
  if (scanner_.acceptWord("inrange")) scanner_.skipParentheses();
  scanner_.expect('(');
  const IrType* type = index_.types.readSized(scanner_);
  scanner_.expect(',');
  expectType(&index_.types.pointer);
  Number address = readScalar(&index_.types.pointer);
  for (bool isFirst = true; scanner_.accept(','); isFirst = false) {
    const Location location = scanner_.location();
    const Number index = readTypedScalar();
    if (!index.type->isInteger()) fail(location, "an index must be an integer");
    const bool isKnown = index.low.isImmediate();
    const Operand position =
        isKnown ? word(index.low.value) : requireFunction(location).resize(index.low, Type::I64, true);
    uint64_t offset = 0;
    const uint64_t stride = stepInto(type, isFirst, isKnown ? &position.value : nullptr, offset, location);
    const Operand distance = stride == 0 ? word(static_cast<int64_t>(offset))
                                         : fold(Mul, position, word(static_cast<int64_t>(stride)), location);
    address.low = fold(Add, address.low, distance, location);
  }
  scanner_.expect(')');
  return address;
}

Number ConstantReader::readBlockAddress() {
  scanner_.expect('(');
  const Location location = scanner_.location();
  const SymbolId owner = index_.global(scanner_.readName('@').text, location).symbolOfBody();
  scanner_.expect(',');
  const std::string_view label = scanner_.readName('%').text;
  scanner_.expect(')');
  if (out_ != nullptr && owner != out_->function->symbolId()) {
    fail(location, "a 'blockaddress' in another function is not supported");
  }
  BlockNumbers& numbers = out_ != nullptr ? *ownBlocks_ : growing_->blocksInData[owner.index];
  // The upper half tells the labels of different functions apart.
  return {&index_.types.pointer, word((int64_t{owner.index} << 32) + numbers.numberOf(label))};
}

}  // namespace usm::llvm
