#include "formats/qbe/scanner.h"

#include <algorithm>
#include <charconv>
#include <clocale>
#include <cstdlib>

namespace usm::qbe {
namespace {

// The host program may have chosen a locale with a decimal comma.
locale_t plainLocale() {
  static const locale_t locale = newlocale(LC_ALL_MASK, "C", nullptr);
  return locale;
}

// -1 unless it is a digit of that base.
int digitValue(char c, int base) {
  int value = -1;
  std::from_chars(&c, &c + 1, value, base);
  return value;
}

}  // namespace

void Scanner::skipComment() {
  do {
    at_ = findFirst(at_ + 1, [](Chunk c) { return (c == '\n') | (c == '\r') | (c == 0); });
  } while (*at_ == '\0' && !atEnd());
}

std::string_view Scanner::readSymbolName(std::string& storage) {
  if (*at_ != '$') failExpecting("a global name such as $f");
  if (at_[1] != '"') return readName();
  const Location start = location();
  const char* text = ++at_ + 1;
  storage = readString();
  if (storage.empty() || storage.find('\0') != std::string::npos) {
    fail(start, "a global name cannot be empty or hold a zero byte");
  }
  const std::string_view written(text, storage.size());
  return written == storage ? written : storage;
}

int64_t Scanner::readInteger() {
  const bool isNegative = *at_ == '-';
  const char* next = at_ + (isNegative ? 1 : 0);
  if (!isDigit(*next)) failExpecting("an integer");
  uint64_t magnitude = 0;
  for (; isDigit(*next); next++) {
    if (__builtin_mul_overflow(magnitude, 10U, &magnitude) ||
        __builtin_add_overflow(magnitude, static_cast<unsigned>(*next - '0'), &magnitude)) {
      fail(location(), "the integer does not fit in 64 bits");
    }
  }
  if (isNameCharacter(*next)) failExpecting("a decimal integer");
  at_ = afterBlanks(next);
  return static_cast<int64_t>(isNegative ? 0 - magnitude : magnitude);
}

uint64_t Scanner::readCount(std::string_view description, uint64_t limit) {
  const Location start = location();
  if (!isDigit(*at_)) failExpecting(description);
  const auto count = static_cast<uint64_t>(readInteger());
  if (count > limit) fail(start, "{} may be at most {}", description, limit);
  return count;
}

// Unlike from_chars, strtod rounds what is out of range to zero or infinity, and takes hexadecimal.
int64_t Scanner::readFloatBits() {
  const char* start = at_ + 2;
  char* end = nullptr;
  const int64_t bits = *at_ == 's' ? std::bit_cast<uint32_t>(strtof_l(start, &end, plainLocale()))
                                   : std::bit_cast<int64_t>(strtod_l(start, &end, plainLocale()));
  if (*start <= ' ' || end == start || isNameCharacter(*end)) {
    fail(location(), "expected a floating-point number after '{}_'", *at_);
  }
  at_ = afterBlanks(end);
  return bits;
}

uint32_t Scanner::readAlignment() {
  const Location start = location();
  const uint64_t alignment = readCount("an alignment", TypeTable::alignmentLimit);
  if (!std::has_single_bit(alignment)) fail(start, "an alignment must be a power of two");
  return static_cast<uint32_t>(alignment);
}

std::string Scanner::readString() {
  if (*at_ != '"') failExpecting("a string");
  const Location start = location();
  std::string text;
  at_++;
  for (bool isEscaped = false; isEscaped || *at_ != '"';) {
    if (isNewline(*at_) || atEnd()) fail(start, "the string has no closing quote on its line");
    if (std::exchange(isEscaped, !isEscaped && *at_ == '\\')) {
      text += readEscape();
    } else if (const char c = *at_++; !isEscaped) {
      text += c;
    }
  }
  at_ = afterBlanks(at_ + 1);
  return text;
}

// What follows a backslash, by the GNU assembler's rules.
char Scanner::readEscape() {
  unsigned value = 0;
  if (isDigit(*at_)) {
    for (int i = 0; i < 3 && isDigit(*at_); i++) value = value * 8 + digitValue(*at_++, 10);
    return static_cast<char>(value);
  }
  switch (const char c = *at_++) {
    case 'b': return '\b';
    case 'f': return '\f';
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case 'v': return '\v';
    case 'x':
    case 'X':
      while (digitValue(*at_, 16) >= 0) value = value * 16 + digitValue(*at_++, 16);
      return static_cast<char>(value);
    default: return c;
  }
}

void Scanner::failWithoutName(const char* start) {
  at_ = start;
  failExpecting(fmt::format("a name after '{}'", start[-1]));
}

}  // namespace usm::qbe
