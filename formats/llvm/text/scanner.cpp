#include "formats/llvm/text/scanner.h"

#include <algorithm>
#include <charconv>

namespace usm::llvm {
namespace {

const char* endOfLine(const char* text) {
  return findFirst(text, [](Chunk c) { return (c == '\n') | (c == '\r') | (c == 0); });
}

}  // namespace

std::string unescape(std::string_view text) {
  std::string bytes;
  bytes.reserve(text.size());
  for (size_t i = 0; i < text.size(); i++) {
    auto byte = static_cast<uint8_t>(text[i]);
    if (byte == '\\' && i + 1 < text.size()) {
      const char* digits = &text[i + 1];
      uint8_t coded = 0;
      if (*digits == '\\') {
        i++;
      } else if (i + 2 < text.size() && std::from_chars(digits, digits + 2, coded, 16).ptr == digits + 2) {
        byte = coded;
        i += 2;
      }
    }
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

Name Scanner::readSpelledName() {
  if (*at_ == '"') {
    const std::string_view text = readString();
    return {.text = text, .isPlain = !text.empty() && std::ranges::all_of(text, isNameCharacter)};
  }
  const char* end = findFirst(at_, endsName<Chunk>);
  const bool isPlain = *end != '-';
  while (*end == '-') end = findFirst(end + 1, endsName<Chunk>);
  if (end == at_) failExpecting("a name");
  const std::string_view text(at_, end);
  skip(text);
  return {.text = text, .isPlain = isPlain};
}

Bits128 Scanner::readInteger() {
  const Location start = location();
  const bool isNegative = *at_ == '-';
  const char* next = isNegative ? at_ + 1 : at_;
  if (!isDigit(*next)) failExpecting("an integer");
  constexpr Bits128 largest = ~Bits128{0};
  uint64_t head = 0;
  while (isDigit(*next) && head < UINT64_MAX / 10) head = 10 * head + static_cast<unsigned>(*next++ - '0');
  Bits128 value = head;
  for (; isDigit(*next); next++) {
    const auto digit = static_cast<unsigned>(*next - '0');
    if (value >= largest / 10 && (value > largest / 10 || digit > largest % 10)) {
      fail(start, "the integer has more than 128 bits");
    }
    value = 10 * value + digit;
  }
  if (isNameCharacter(*next)) failExpecting("an integer");
  at_ = Space::after(next);
  return isNegative ? -value : value;
}

std::vector<uint64_t> Scanner::readWords(size_t count) {
  const bool isNegative = *at_ == '-';
  const char* next = isNegative ? at_ + 1 : at_;
  if (!isDigit(*next)) failExpecting("an integer");
  std::vector<uint64_t> words(count);
  const auto multiplyAndAdd = [&](unsigned factor, Bits128 carry) {
    for (uint64_t& word : words) {
      carry += Bits128{word} * factor;
      word = static_cast<uint64_t>(carry);
      carry >>= 64;
    }
    return carry != 0;
  };
  for (; isDigit(*next); next++) {
    if (multiplyAndAdd(10, static_cast<unsigned>(*next - '0')))
      fail(location(), "the integer has more than {} bits", 64 * count);
  }
  if (isNameCharacter(*next)) failExpecting("an integer");
  at_ = Space::after(next);
  if (isNegative) {
    for (uint64_t& word : words) word = ~word;
    multiplyAndAdd(1, 1);
  }
  return words;
}

uint64_t Scanner::readCount(std::string_view description, uint64_t limit) {
  const Location start = location();
  if (!isDigit(*at_)) failExpecting(description);
  const Bits128 value = readInteger();
  if (value > limit) fail(start, "{} may be at most {} here", description, limit);
  return static_cast<uint64_t>(value);
}

uint64_t Scanner::readPowerOfTwo(uint64_t limit) {
  const Location start = location();
  const uint64_t alignment = readCount("an alignment", limit);
  if (!std::has_single_bit(alignment)) fail(start, "an alignment must be a power of two");
  return alignment;
}

uint32_t Scanner::readAlignment() { return static_cast<uint32_t>(readPowerOfTwo(TypeTable::alignmentLimit)); }

uint32_t Scanner::readPromisedAlignment() {
  constexpr uint64_t largest = uint64_t{1} << 32;
  return static_cast<uint32_t>(std::min(readPowerOfTwo(largest), largest / 2));
}

[[gnu::always_inline]] inline const char* Scanner::endOfString(const char* start) const {
  const char* end = findFirst(start + 1, [](Chunk c) { return (c == '"') | (c == '\n') | (c == 0); });
  if (*end != '"') fail(locationOf(start), "the string does not end on its line");
  return end;
}

std::string_view Scanner::readString() {
  if (*at_ != '"') failExpecting("a string");
  const char* end = endOfString(at_);
  const std::string_view text(at_ + 1, end);
  at_ = Space::after(end + 1);
  return text;
}

const char* Space::afterAny(const char* next) {
  // As between two instructions, two nodes of metadata or two blocks.
  if (std::memcmp(next, "\n  ", 3) == 0 && !opensSpace(next[3])) return next + 3;
  if (*next == '\n' && !opensSpace(next[1])) return next + 1;
  if (std::memcmp(next, "\n\n", 2) == 0 && !opensSpace(next[2])) return next + 2;
  for (;;) {
    next = findFirst(next, [](Chunk c) { return c != ' '; });
    if (*next == '\t' || isNewline(*next)) {
      next++;
    } else if (*next == ';') {
      next = endOfLine(next);
      if (std::memcmp(next, "\n  ", 3) == 0 && !opensSpace(next[3])) return next + 3;
    } else if (next[0] == '/' && next[1] == '*') {
      const char* const end = std::strstr(next + 2, "*/");
      if (end == nullptr) return next;
      next = end + 2;
    } else {
      return next;
    }
  }
}

template <char opener, char closer, bool hasManyLines>
const char* Scanner::skipGroup() {
  const Location start = location();
  const char* next = at_ + 1;
  const char* candidate = at_;
  for (size_t depth = 1;;) {
    // Strings and most comments end with their line, so a line without a brace or a slash needs no look.
    if (hasManyLines && next > candidate) {
      candidate = findFirst(next, [](Chunk c) { return (Chunk(c - 1) >= 'z') | (c == '/'); });
      if (const void* end = memrchr(next, '\n', static_cast<size_t>(candidate - next)))
        next = static_cast<const char*>(end);
    }
    next = findFirst(next, [](Chunk c) {
      return (c == opener) | (c == closer) | (c == '"') | (c == ';') | (c == '/') | (c == 0);
    });
    if (*next == closer && --depth == 0) break;
    if (*next == closer || *next == opener) {
      depth += *next++ == opener ? 1 : 0;
    } else if (*next == ';') {
      next = endOfLine(next);
    } else if (*next == '"') {
      next = endOfString(next) + 1;
    } else {
      if (*next == 0) fail(start, "this '{}' is never closed by a '{}'", opener, closer);
      at_ = next;
      skipSpace();
      if (at_ == next) failExpecting("a comment that */ ends");
      next = at_;
    }
  }
  at_ = Space::after(next + 1);
  return next;
}
template const char* Scanner::skipGroup<'(', ')'>();
template const char* Scanner::skipGroup<'[', ']'>();
template const char* Scanner::skipGroup<'{', '}'>();
template const char* Scanner::skipGroup<'{', '}', true>();

void Scanner::skipToken() {
  switch (*at_) {
    case '(': skipGroup<'(', ')'>(); break;
    case '[': skipGroup<'[', ']'>(); break;
    case '{': skipGroup<'{', '}'>(); break;
    case '"': readString(); break;
    default:
      if (*at_ < ' ' || *at_ == '/') failExpecting("a word, a number or punctuation");
      at_ = Space::after(isNameCharacter(*at_) ? findFirst(at_, endsName<Chunk>) : at_ + 1);
  }
}

void Scanner::skipMetadata() {
  expect('!');
  if (*at_ >= 'A' && *at_ <= 'Z') {  // as in DILocation(...)
    readWord();
    return skipParentheses();
  }
  if (!isDigit(*at_) && *at_ != '{' && *at_ != '"') failExpecting("metadata");
  skipToken();
}

void Scanner::skipAttachment() {
  expect(',');
  if (*at_ != '!') failExpecting("metadata");
  readName('!');
  skipMetadata();
}

void Scanner::failExpectingKeyword(std::string_view description) const {
  if (*at_ < 'a' || *at_ > 'z') failExpecting(description);
  failUnknown(location(), fmt::format("expected {}, not {}", description, describeNext()));
}

bool Scanner::isFirstOnLine() const {
  const char* start = at_;
  while (start != source_.data() && isBlank(start[-1])) start--;
  return start == source_.data() || isNewline(start[-1]);
}

}  // namespace usm::llvm
