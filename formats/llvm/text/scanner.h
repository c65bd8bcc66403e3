#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/support/text_cursor.h"
#include "formats/llvm/translate/types.h"
#include "formats/llvm/translate/versions.h"

namespace usm::llvm {

// What follows a sigil, or stands before a label's colon.
struct Name {
  static constexpr uint32_t noNumber = UINT32_MAX;

  std::string_view text;  // without quotes, and with its escapes as they are
  uint32_t number = noNumber;
  bool isPlain = true;  // of name characters only
};

// Lets a switch tell words of up to eight letters apart. A longer word has the key 0.
constexpr uint64_t key(std::string_view word) {
  uint64_t bytes = 0;
  for (size_t i = 0; i < word.size(); i++) bytes |= static_cast<uint64_t>(word[i]) << 8 * i;
  return bytes;
}
inline uint64_t keyOf(std::string_view wordInSource) {
  return wordInSource.size() > 8 ? 0 : loadPrefix(wordInSource.data(), wordInSource.size());
}

std::string unescape(std::string_view text);

// White space, and the first character of either kind of comment.
inline constexpr auto spaceOpeners = [] {
  std::array<bool, 256> table{};
  for (const uint8_t c : {' ', '\t', '\n', '\r', ';', '/'}) table[c] = true;
  return table;
}();
constexpr bool opensSpace(char c) { return spaceOpeners[static_cast<uint8_t>(c)]; }

// Each of these passes blanks, line breaks and comments. It stays before a /* that is never closed.
struct Space {
  static const char* afterAny(const char* next);
  // Where there is nearly always one blank or none.
  [[gnu::always_inline]] static const char* after(const char* next) {
    next += *next == ' ' ? 1 : 0;
    return opensSpace(*next) ? afterAny(next) : next;
  }
  // Where an instruction may well end.
  [[gnu::always_inline]] static const char* afterLine(const char* next) {
    constexpr uint32_t usual = key("\n  %");
    return load<uint32_t>(next) == usual ? next + 3 : *next == ',' ? next : afterAny(next);
  }
};

// The tokens of LLVM's text. A line break is space like any other.
class Scanner : public TextCursor<';', Space> {
 public:
  using TextCursor::TextCursor;

  [[gnu::always_inline]] void skipSpace() { at_ = Space::after(at_); }
  // For what is not read. The first skips a whole group if a (, [ or { stands here.
  void skipToken();
  void skipParentheses() {  // if there are any
    if (*at_ == '(') skipGroup<'(', ')'>();
  }
  // Gives the position of the closing bracket.
  template <char opener, char closer, bool hasManyLines = false>
  const char* skipGroup();
  void skipMetadata();  // from its '!'
  // The metadata that may close an instruction.
  [[gnu::always_inline]] void skipAttachments() {
    while (*at_ == ',') {
      if (acceptText(", !dbg !") || acceptText(", !tbaa !")) {
        const char* const end = findFirst(at_, [](Chunk c) { return Chunk(c - '0') > 9; });
        end != at_ ? void(at_ = Space::afterLine(end)) : (at_--, skipMetadata());
      } else {
        skipAttachment();
      }
    }
  }
  bool isFirstOnLine() const;
  // As failExpecting, where another version of LLVM may have more words.
  [[noreturn, gnu::cold]] void failExpectingKeyword(std::string_view description) const;

  // Exactly these bytes, which are a common way to spell several tokens. It skips no space.
  [[gnu::always_inline]] bool acceptText(std::string_view text) {
    if (std::memcmp(at_, text.data(), text.size()) != 0) return false;
    at_ += text.size();
    return true;
  }
  // A comma that does not introduce metadata.
  [[gnu::always_inline]] bool acceptComma() {
    if (*at_ != ',') return false;
    const char* const next = Space::after(at_ + 1);
    if (*next == '!') return false;
    at_ = next;
    return true;
  }

  [[gnu::always_inline]] Name readName(char sigil) {
    if (*at_ != sigil) failExpecting(sigil);
    at_++;
    return readBareName();
  }
  // A sigil, a name and an '='.
  [[gnu::always_inline]] Name readDefinedName() {
    at_++;
    return readBareName<true>();
  }
  template <bool isDefined = false>
  [[gnu::always_inline]] Name readBareName() {
    constexpr ptrdiff_t mostDigits = 9;
    const char* start = at_;
    const char* end = start;
    uint32_t number = 0;
    while (isDigit(*end)) number = 10 * number + static_cast<uint32_t>(*end++ - '0');
    const bool isNumber = end != start && end - start <= mostDigits;
    const Name name = isNumber ? Name{{start, end}, number} : readSpelledName();
    if (isDefined && isNumber && std::memcmp(end, " = ", 3) == 0 && !opensSpace(end[3])) {
      at_ = end + 3;
      return name;
    }
    if (isNumber) at_ = Space::after(end);
    if (isDefined) expect('=');
    return name;
  }

  // Reads a decimal number that surely fits, if one stands here.
  [[gnu::always_inline]] bool acceptSmallNumber(int64_t& number) {
    constexpr ptrdiff_t mostDigits = 18;
    const char* end = at_;
    uint64_t value = 0;
    while (isDigit(*end)) value = 10 * value + static_cast<uint64_t>(*end++ - '0');
    if (end == at_ || end - at_ > mostDigits || isNameCharacter(*end)) return false;
    number = static_cast<int64_t>(value);
    at_ = Space::after(end);
    return true;
  }
  Bits128 readInteger();                          // in two's complement
  std::vector<uint64_t> readWords(size_t count);  // the same, lowest first
  uint64_t readCount(std::string_view description, uint64_t limit);
  uint32_t readAlignment();
  uint32_t readPromisedAlignment();  // of an address, which may be any that LLVM has; it gives at most 2^31
  std::string_view readString();     // with its escapes as they are

 private:
  const char* endOfString(const char* start) const;
  void skipAttachment();
  Name readSpelledName();
  uint64_t readPowerOfTwo(uint64_t limit);
};

}  // namespace usm::llvm
