#include "formats/usm/literals.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace usm::text {
namespace {

constexpr uint64_t signBit = uint64_t{1} << 63;
constexpr std::string_view escapeLetters = "nrt\\\"";
constexpr std::string_view escapedBytes = "\n\r\t\\\"";

constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }

// At least 16 for what is not a digit.
constexpr unsigned digitValue(char c) {
  if (isDigit(c)) return c - '0';
  return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : 16;
}

// Removes a sign and tells whether it was a minus.
bool takeSign(std::string_view& text) {
  const bool isNegative = text.starts_with('-');
  if (isNegative || text.starts_with('+')) text.remove_prefix(1);
  return isNegative;
}

unsigned takeBase(std::string_view& text) {
  if (text.size() < 2 || text[0] != '0') return 10;
  const int letter = text[1] | 0x20;
  text.remove_prefix(letter == 'x' || letter == 'b' || letter == 'o' ? 2 : 1);
  if (text.starts_with('_')) text.remove_prefix(1);
  return letter == 'x' ? 16 : letter == 'b' ? 2 : 8;
}

// Of a number without its sign.
template <class Visit>
void forEachDigit(std::string_view text, const Token& token, Visit visit) {
  const unsigned base = takeBase(text);
  bool followsDigit = false;
  for (const char c : text) {
    if (c == '_' && std::exchange(followsDigit, false)) continue;
    followsDigit = digitValue(c) < base;
    if (!followsDigit) break;
    visit(base, digitValue(c));
  }
  if (!followsDigit) fail(token.location, "'{}' is not an integer", spelling(token));
}

// Numbers have any length, so this keeps the low bits where from_chars would give up.
struct Integer {
  Integer(std::string_view text, const Token& token) : isNegative(takeSign(text)) {
    forEachDigit(text, token, [&](unsigned base, unsigned digit) {
      isHuge |= __builtin_mul_overflow(magnitude, base, &magnitude);
      isHuge |= __builtin_add_overflow(magnitude, digit, &magnitude);
    });
  }

  int64_t wrapped() const { return static_cast<int64_t>(isNegative ? 0 - magnitude : magnitude); }
  bool fitsSigned() const { return !isHuge && magnitude < signBit + (isNegative ? 1 : 0); }
  bool fitsUnsigned() const { return !isHuge && (!isNegative || magnitude == 0); }

  bool isNegative;
  bool isHuge = false;
  uint64_t magnitude = 0;  // modulo 2^64
};

template <class Float, class Bits>
struct FloatText {
  static constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
  static constexpr Bits infinity = std::bit_cast<Bits>(std::numeric_limits<Float>::infinity());
  static constexpr Bits fraction = ~(sign | infinity);
  static constexpr Bits quiet = (fraction + 1) / 2;

  static Bits readMagnitude(std::string_view text, const Token& token) {
    if (text == "inf") return infinity;
    if (text == "nan") return infinity | quiet;
    if (text.starts_with("nan:")) {
      const Integer payload(text.substr(4), token);
      if (!payload.fitsUnsigned() || payload.magnitude == 0 || payload.magnitude > fraction) {
        fail(token.location, "the payload of this NaN must be from 1 to {:#x}", fraction);
      }
      return infinity | static_cast<Bits>(payload.magnitude);
    }
    Float value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (text.empty() || !isDigit(text[0]) || end != text.data() + text.size()) {
      fail(token.location, "'{}' is not a decimal float", spelling(token));
    }
    if (error != std::errc()) {
      fail(token.location, "'{}' is out of the range of $f{}", spelling(token), 8 * sizeof(Bits));
    }
    return std::bit_cast<Bits>(value);
  }

  static int64_t read(const Token& token) {
    std::string_view text = token.text;
    const Bits signOfText = takeSign(text) ? sign : 0;
    return static_cast<int64_t>(signOfText | readMagnitude(text, token));
  }

  static void print(int64_t value, std::string& output) {
    if ((value & sign) != 0) output += '-';
    const Bits magnitude = static_cast<Bits>(value) & ~sign;
    if (magnitude <= infinity) {
      output += fmt::to_string(std::bit_cast<Float>(magnitude));
    } else {
      output += (magnitude & fraction) == quiet ? "nan" : fmt::format("nan:{:#x}", magnitude & fraction);
    }
  }
};
using F32Text = FloatText<float, uint32_t>;
using F64Text = FloatText<double, uint64_t>;

int64_t floatValue(const Token& number, Type type) {
  return type == Type::F32 ? F32Text::read(number) : F64Text::read(number);
}

// Undoes the escape that follows a backslash, and removes it from the text.
char takeEscape(std::string_view& text, Location location) {
  const std::string_view escape = text;
  text.remove_prefix(1);
  if (const size_t known = escapeLetters.find(escape[0]); known != std::string_view::npos) {
    return escapedBytes[known];
  }
  if (escape[0] == '0' && (text.empty() || !isDigit(text[0]))) return '\0';
  if (escape[0] != 'x' || text.size() < 2 || digitValue(text[0]) >= 16 || digitValue(text[1]) >= 16) {
    fail(location, R"(unknown escape: use \n, \r, \t, \\, \", \xHH, or \0 before anything but a digit)");
  }
  text.remove_prefix(2);
  return static_cast<char>(digitValue(escape[1]) * 16 + digitValue(escape[2]));
}

}  // namespace

int64_t portableValue(const Token& number, Type type) {
  if (isFloat(type)) return floatValue(number, type);
  return Operand::constant(type, Integer(number.text, number).wrapped()).value;
}

// The digits of a negative number are subtracted.
std::vector<int64_t> wideValue(const Token& number, Type type) {
  __extension__ using TwoWords = __int128;
  std::vector<int64_t> words(wordCountOf(bitsOf(type)));
  std::string_view text = number.text;
  const int sign = takeSign(text) ? -1 : 1;
  forEachDigit(text, number, [&](unsigned base, unsigned digit) {
    TwoWords carried = TwoWords{sign} * digit;
    for (int64_t& each : words) {
      carried += TwoWords{static_cast<uint64_t>(each)} * base;
      each = static_cast<int64_t>(carried);
      carried >>= 64;
    }
  });
  words.back() = signExtend(words.back(), (bitsOf(type) - 1) % 64 + 1);
  return words;
}

int64_t machineValue(const Token& number, Type type) {
  if (isFloat(type)) return floatValue(number, type);
  const Integer integer(number.text, number);
  if (!integer.fitsSigned() && !integer.fitsUnsigned()) {
    fail(number.location, "'{}' does not fit in 64 bits", spelling(number));
  }
  return integer.wrapped();
}

void printValue(int64_t value, Type type, std::string& output) {
  output += '#';
  if (type == Type::F32) return F32Text::print(value, output);
  if (type == Type::F64) return F64Text::print(value, output);
  output += fmt::format_int(value).c_str();
}

uint64_t readCount(Lexer& lexer, std::string_view what, uint64_t limit) {
  const Token number = lexer.expect(Token::Number, what);
  const Integer integer(number.text, number);
  if (!integer.fitsUnsigned() || integer.magnitude > limit) {
    fail(number.location, "{} must be from 0 to {}", what, limit);
  }
  return integer.magnitude;
}

uint32_t readAlignment(Lexer& lexer, uint32_t otherwise) {
  if (!lexer.acceptWord("align")) return otherwise;
  const Token number = lexer.expect(Token::Number, "an alignment");
  const Integer integer(number.text, number);
  if (!integer.fitsUnsigned() || !std::has_single_bit(integer.magnitude) ||
      integer.magnitude > TypeTable::alignmentLimit) {
    fail(number.location, "an alignment must be a power of two, at most {}", TypeTable::alignmentLimit);
  }
  return static_cast<uint32_t>(integer.magnitude);
}

bool isDecimal(std::string_view text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), isDigit);
}

uint64_t decimalOf(const Token& token, uint64_t limit) {
  uint64_t value = 0;
  const char* end = token.text.data() + token.text.size();
  const auto result = std::from_chars(token.text.data(), end, value);
  if (result.ec != std::errc() || result.ptr != end || value > limit) {
    fail(token.location, "'{}' needs a decimal number of at most {}", spelling(token), limit);
  }
  return value;
}

int64_t readOffset(Lexer& lexer) {
  return lexer.at(Token::Offset) ? machineValue(lexer.take(), Type::I64) : 0;
}

void printOffset(int64_t offset, std::string& output) {
  if (offset != 0) fmt::format_to(std::back_inserter(output), " {:+}", offset);
}

std::string_view textOf(const Token& token, std::string& storage) {
  if (!token.isQuoted || token.text.find('\\') == std::string_view::npos) return token.text;
  storage.clear();
  for (std::string_view rest = token.text; !rest.empty();) {
    const char c = rest[0];
    rest.remove_prefix(1);
    storage += c == '\\' ? takeEscape(rest, token.location) : c;
  }
  return storage;
}

std::string_view keptTextOf(const Token& token, Module& module) {
  std::string storage;
  const std::string_view text = textOf(token, storage);
  if (text.find('\0') != std::string_view::npos) fail(token.location, "a name cannot hold a zero byte");
  return storage.empty() ? text : module.keep(std::move(storage));
}

void printString(std::string_view bytes, std::string& output) {
  output += '"';
  for (size_t i = 0; i < bytes.size(); i++) {
    const char c = bytes[i];
    if (const size_t known = escapedBytes.find(c); known != std::string_view::npos) {
      output += {'\\', escapeLetters[known]};
    } else if (c >= ' ' && c <= '~') {
      output += c;
    } else if (c == '\0' && (i + 1 == bytes.size() || !isDigit(bytes[i + 1]))) {
      output += "\\0";
    } else {
      fmt::format_to(std::back_inserter(output), "\\x{:02x}", static_cast<uint8_t>(c));
    }
  }
  output += '"';
}

std::string nestedName(const Symbol& parent, std::string_view name) {
  return fmt::format("{}/{}", parent.name, name);
}

Operand readSymbol(Lexer& lexer, const Module& module, SymbolId scope) {
  const Token name = lexer.take();
  std::string storage;
  const std::string_view text = textOf(name, storage);
  for (; scope && !module.dialects.empty(); scope = module.symbols[scope].parent) {
    if (const SymbolId nested = module.find(nestedName(module.symbols[scope], text));
        nested && module.symbols[nested].parent == scope)
      return Operand::of(nested, readOffset(lexer));
  }
  const SymbolId symbol = module.find(text);
  // What only generated code may call has no location, and the input has to declare it to use it.
  if (!symbol || module.symbols[symbol].parent ||
      module.symbols[symbol].location.offset == Location::unknown) {
    fail(name.location, "unknown global '{}'", spelling(name));
  }
  return Operand::of(symbol, readOffset(lexer));
}

void printSymbol(const Symbol& symbol, std::string& output) {
  output += '@';
  if (isOneToken(symbol.name) && symbol.name.find_first_of("\"]") == std::string_view::npos) {
    output += symbol.name;
  } else {
    printString(symbol.name, output);
  }
}

}  // namespace usm::text
