#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/support/text_cursor.h"
#include "formats/llvm/translate/types.h"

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

// The tokens of LLVM's text.
class Scanner : public TextCursor<';'> {
 public:
  using TextCursor::TextCursor;

  // Skips blanks, comments and line breaks.
  [[gnu::always_inline]] void skipSpace() {
    // As between two instructions.
    if (std::memcmp(at_, "\n  ", 3) == 0 && at_[3] > ' ' && at_[3] != ';') {
      at_ += 3;
    } else {
      skipAnySpace();
    }
  }
  void skipAnySpace() {
    for (;;) {
      at_ = findFirst(at_, [](Chunk c) { return (c != ' ') & (c != '\t') & (c != '\n') & (c != '\r'); });
      if (*at_ != ';') return;
      skipLine();
    }
  }
  void skipLine() {
    at_ = findFirst(at_, [](Chunk c) { return (c == '\n') | (c == '\r') | (c == 0); });
  }
  bool atLineEnd() const { return isNewline(*at_) || *at_ == ';' || atEnd(); }
  // Skips the metadata that may close a line, and the space after it.
  [[gnu::always_inline]] void endLine() {
    if (*at_ == ',' && *afterBlanks(at_ + 1) == '!') {
      skipLine();
    } else if (!atLineEnd()) {
      failExpecting("the end of the line");
    }
    skipSpace();
  }

  // Exactly these bytes, which are a common way to spell several tokens.
  [[gnu::always_inline]] bool acceptText(std::string_view text) {
    if (std::memcmp(at_, text.data(), text.size()) != 0) return false;
    at_ += text.size();
    return true;
  }
  // A comma that does not introduce metadata.
  bool acceptComma() { return *at_ == ',' && *afterBlanks(at_ + 1) != '!' && accept(','); }

  [[gnu::always_inline]] Name readName(char sigil) {
    if (*at_ != sigil) failExpecting(sigil);
    at_++;
    return readBareName();
  }
  [[gnu::always_inline]] Name readBareName() {
    constexpr ptrdiff_t mostDigits = 9;
    const char* start = at_;
    const char* end = start;
    uint32_t number = 0;
    while (isDigit(*end)) number = 10 * number + static_cast<uint32_t>(*end++ - '0');
    if (end == start || end - start > mostDigits) return readSpelledName();
    at_ = afterBlanks(end);
    return {{start, end}, number};
  }

  // Reads a decimal number that surely fits, if one stands here.
  [[gnu::always_inline]] bool acceptSmallNumber(int64_t& number) {
    constexpr ptrdiff_t mostDigits = 18;
    const char* end = at_;
    uint64_t value = 0;
    while (isDigit(*end)) value = 10 * value + static_cast<uint64_t>(*end++ - '0');
    if (end == at_ || end - at_ > mostDigits || isNameCharacter(*end)) return false;
    number = static_cast<int64_t>(value);
    at_ = afterBlanks(end);
    return true;
  }
  Bits128 readInteger();                          // in two's complement
  std::vector<uint64_t> readWords(size_t count);  // the same, lowest first
  uint64_t readCount(std::string_view description, uint64_t limit);
  uint32_t readAlignment();
  uint32_t readPromisedAlignment();  // of an address, which may be any that LLVM has; it gives at most 2^31
  std::string_view readString();     // with its escapes as they are
  void skipParentheses();            // if there are any

 private:
  Name readSpelledName();
  uint64_t readPowerOfTwo(uint64_t limit);
};

}  // namespace usm::llvm
