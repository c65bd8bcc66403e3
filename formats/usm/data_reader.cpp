#include "formats/usm/data_reader.h"

#include <algorithm>

#include "formats/usm/literals.h"
#include "formats/usm/vector_literals.h"

namespace usm::text {
namespace {

constexpr uint32_t untypedAlignment = 8;

// Labels let values come in any order, so each is noted with its place and they are sorted at the end.
class DataReader {
 public:
  DataReader(Lexer& lexer, const Module& module, const TypeReader& types)
      : lexer_(lexer), module_(module), types_(types) {}

  Data readTyped(Type type, uint32_t alignment) {
    if (!lexer_.atLineEnd()) readValue(type, 0);
    return assemble(module_.types.sizeOf(type), std::max(alignment, module_.types.alignmentOf(type)));
  }

  Data readUntyped(uint32_t alignment) {
    uint64_t size = 0;
    if (lexer_.at(Token::String)) {
      size = readString(0);
    } else {
      lexer_.expect(Token::OpenBrace, "a type, a string or '{'");
      for (lexer_.skipNewlines(); !lexer_.accept(Token::CloseBrace); lexer_.skipNewlines()) {
        const Location location = lexer_.location();
        size += readItem(size);
        if (size > TypeTable::sizeLimit)
          fail(location, "a global may have at most {} bytes", TypeTable::sizeLimit);
      }
    }
    return assemble(size, alignment != 0 ? alignment : untypedAlignment);
  }

 private:
  struct Value {
    uint64_t position;
    Data::Piece piece;
    Location location;
  };

  // These two return the size of what they read.
  uint64_t readItem(uint64_t position) {
    if (lexer_.at(Token::String)) return readString(position);
    if (lexer_.acceptWord("zero")) return readCount(lexer_, "a size", TypeTable::sizeLimit);
    if (lexer_.acceptWord("relative")) {
      if (!lexer_.at(Token::Global)) lexer_.unexpected("a global");
      readAddress(Type::I64, position);
      return values_.back().piece.size = sizeof(int32_t);
    }
    if (!lexer_.at(Token::Global) && !TypeReader::atType(lexer_)) {
      lexer_.unexpected("a type and a value, a string, a global, 'relative' or 'zero'");
    }
    const Type type = lexer_.at(Token::Global) ? Type::I64 : types_.readStorable(lexer_);
    readValue(type, position);
    return module_.types.sizeOf(type);
  }

  uint64_t readString(uint64_t position) {
    const Token token = lexer_.take();
    std::string storage;
    const std::string_view text = textOf(token, storage);
    noteBytes(position, text.size(), token.location);
    bytes_ += text;
    return text.size();
  }

  // The recursion is as deep as the type, which TypeTable limits.
  void readValue(Type type, uint64_t position) {
    if (isVector(type)) return readVector(type, position);
    if (!isAggregate(type))
      return lexer_.at(Token::Global) ? readAddress(type, position) : readNumber(type, position);
    const Aggregate& aggregate = module_.types[type];
    const Location location = lexer_.location();
    if (lexer_.at(Token::String) && aggregate.kind == Aggregate::Kind::Array &&
        aggregate.fields[0].type == Type::I8) {
      if (readString(position) > aggregate.count) {
        fail(location, "the string is longer than {}", module_.types.nameOf(type));
      }
      return;
    }
    if (!lexer_.accept(Token::OpenBrace)) {
      lexer_.unexpected(fmt::format("'{{' for a value of {}", module_.types.nameOf(type)));
    }
    readMembers(type, aggregate, position);
  }

  void readMembers(Type type, const Aggregate& aggregate, uint64_t position) {
    const bool isArray = aggregate.kind == Aggregate::Kind::Array;
    uint64_t next = 0;
    for (lexer_.skipNewlines(); !lexer_.accept(Token::CloseBrace); lexer_.skipNewlines(), next++) {
      const bool isSecondOfUnion = aggregate.kind == Aggregate::Kind::Union && next != 0;
      if (lexer_.at(Token::Label)) next = readFieldLabel(type, aggregate);
      if (isSecondOfUnion || next >= (isArray ? aggregate.count : aggregate.fields.size())) {
        fail(lexer_.location(), "too many values for {}", module_.types.nameOf(type));
      }
      const Field& field = aggregate.fields[isArray ? 0 : next];
      readValue(field.type, position + (isArray ? next * module_.types.sizeOf(field.type) : field.offset));
    }
  }

  void readVector(Type type, uint64_t position) {
    const Location location = lexer_.location();
    const std::vector<int64_t> lanes = readLanes(lexer_, type);
    const unsigned width = laneBitsOf(type);
    noteBytes(position, accessedBytesOf(type), location);
    for (unsigned bit = 0; bit < bitsOf(type); bit += std::min(width, 8U)) {
      if (bit % 8 == 0) bytes_ += '\0';
      const uint64_t bits = zeroExtend(lanes[bit / width], width) >> bit % width << bit % 8;
      bytes_.back() = static_cast<char>(static_cast<uint64_t>(bytes_.back()) | bits);
    }
  }

  size_t readFieldLabel(Type type, const Aggregate& aggregate) {
    const Token label = lexer_.take();
    const std::optional<size_t> field = types_.findField(aggregate, label.text);
    if (!field) fail(label.location, "{} has no field '{}'", module_.types.nameOf(type), spelling(label));
    lexer_.skipNewlines();
    return *field;
  }

  void readAddress(Type type, uint64_t position) {
    const Location location = lexer_.location();
    if (type != Type::I64) fail(location, "an address is $64, not {}", module_.types.nameOf(type));
    const Operand address = readSymbol(lexer_, module_);
    const Symbol& symbol = module_.symbols[address.symbol()];
    if (symbol.isThreadLocal) fail(location, "'{}' is thread-local: it has no one address", symbol.name);
    values_.push_back(
        {position, {Data::Piece::Kind::Address, bytesOf(type), address.symbol(), address.value}, location});
  }

  // As a store would write it: zero-extended to the type's size.
  void readNumber(Type type, uint64_t position) {
    const Token number = lexer_.expect(Token::Number, "a number");
    if (type == Type::F80 || type == Type::F128) {
      fail(number.location, "{} has no constants: write its bits as integers", module_.types.nameOf(type));
    }
    const std::vector<int64_t> words = isWide(type) ? wideValue(number, type) : std::vector<int64_t>();
    int64_t value = words.empty() ? portableValue(number, type) : 0;
    noteBytes(position, bytesOf(type), number.location);
    for (unsigned bit = 0; bit < 8 * bytesOf(type); bit += 8) {
      const unsigned bitsLeft = bitsOf(type) - std::min(bit, bitsOf(type));
      if (bit / 64 < words.size()) value = words[bit / 64];
      bytes_ += static_cast<char>((value >> bit % 64) & ((1 << std::min(bitsLeft, 8U)) - 1));
    }
  }

  void noteBytes(uint64_t position, uint64_t size, Location location) {
    if (size == 0) return;
    values_.push_back(
        {position, {Data::Piece::Kind::Bytes, size, {}, static_cast<int64_t>(bytes_.size())}, location});
  }

  Data assemble(uint64_t size, uint32_t alignment) {
    std::ranges::sort(values_, {},
                      [](const Value& it) { return std::pair(it.position, it.location.offset); });
    Data data{.alignment = alignment};
    for (const auto& [position, piece, location] : values_) {
      if (position < data.size) fail(location, "this field already has a value");
      data.appendZeros(position - data.size);
      if (piece.kind == Data::Piece::Kind::Address) {
        data.appendAddress(piece.symbol, piece.offset, static_cast<unsigned>(piece.size));
      } else {
        data.appendBytes(std::string_view(bytes_).substr(piece.offset, piece.size));
      }
    }
    data.appendZeros(size - data.size);
    return data;
  }

  Lexer& lexer_;
  const Module& module_;
  const TypeReader& types_;
  std::vector<Value> values_;
  std::string bytes_;
};

}  // namespace

std::pair<Data, Type> readData(Lexer& lexer, const Module& module, const TypeReader& types,
                               uint32_t alignment) {
  DataReader reader(lexer, module, types);
  const Type type = TypeReader::atType(lexer) ? types.readStorable(lexer) : Type::None;
  Data data = type != Type::None ? reader.readTyped(type, alignment) : reader.readUntyped(alignment);
  lexer.expectLineEnd();
  return {std::move(data), type};
}

}  // namespace usm::text
