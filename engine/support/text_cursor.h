#pragma once

#include <string_view>

#include "engine/support/characters.h"
#include "engine/support/error.h"

namespace usm {

// What may stand between two tokens, unless a language has more.
struct Blanks {
  // There is nearly always one blank or none.
  [[gnu::always_inline]] static const char* after(const char* next) {
    next += *next == ' ' ? 1 : 0;
    if (*next <= ' ') {
      while (isBlank(*next)) next++;
    }
    return next;
  }
};

// A position in a source that is padded with zeros, for a reader that has no token objects: its parser looks
// at the next character and asks for what it expects. Whatever reads a token also skips the space after it.
// A language's scanner derives from this, and adds its own names, numbers and strings.
template <char commentMark, class Space = Blanks>
class TextCursor {
 public:
  TextCursor(std::string_view source, size_t offset) : source_(source), at_(source.data() + offset) {}

  char peek() const { return *at_; }
  const char* position() const { return at_; }
  void moveTo(const char* position) { at_ = position; }
  bool atEnd() const { return at_ == source_.data() + source_.size(); }
  bool atInteger() const { return isDigit(*at_) || *at_ == '-'; }
  Location location() const { return locationOf(at_); }
  Location locationOf(const char* text) const { return {static_cast<uint32_t>(text - source_.data())}; }

  [[gnu::always_inline]] bool accept(char c) {
    if (*at_ != c) return false;
    at_ = afterBlanks(at_ + 1);
    return true;
  }
  [[gnu::always_inline]] void expect(char c) {
    if (!accept(c)) failExpecting(c);
  }

  // A word is a run of name characters, which may be empty.
  [[gnu::always_inline]] std::string_view peekWord() const { return {at_, findFirst(at_, endsName<Chunk>)}; }
  void skip(std::string_view peeked) { at_ = afterBlanks(at_ + peeked.size()); }
  [[gnu::always_inline]] std::string_view readWord() {
    const std::string_view word = peekWord();
    skip(word);
    return word;
  }
  [[gnu::always_inline]] bool acceptWord(std::string_view word) {
    if (std::memcmp(at_, word.data(), word.size()) != 0 || isNameCharacter(at_[word.size()])) return false;
    skip(word);
    return true;
  }
  [[gnu::always_inline]] void expectWord(std::string_view word) {
    if (!acceptWord(word)) failExpectingWord(word);
  }

  // Fails with "expected DESCRIPTION, not" whatever stands here.
  [[noreturn, gnu::cold, gnu::noinline]] void failExpecting(std::string_view description) const {
    fail(location(), "expected {}, not {}", description, describeNext());
  }

 protected:
  [[gnu::always_inline]] static const char* afterBlanks(const char* next) { return Space::after(next); }
  [[noreturn, gnu::cold, gnu::noinline]] void failExpecting(char c) const { failExpectingWord({&c, 1}); }

  std::string describeNext() const {
    constexpr size_t longestQuote = 40;  // so that the message fits a line
    if (atEnd()) return "the end of the file";
    if (isNewline(*at_) || *at_ == commentMark) return "the end of the line";
    const auto byte = static_cast<uint8_t>(*at_);
    if (byte >= 0x80) return fmt::format("the non-ASCII byte 0x{:02X}", byte);
    if (byte < ' ' || byte == 0x7F) return fmt::format("the control character 0x{:02X}", byte);
    const bool opensWord = isNameCharacter(*at_) || std::strchr("%@:-", *at_) != nullptr;
    const std::string_view next(at_, opensWord ? findFirst(at_ + 1, endsName<Chunk>) : at_ + 1);
    return fmt::format("'{}'", next.substr(0, longestQuote));
  }

  std::string_view source_;
  const char* at_;

 private:
  [[noreturn, gnu::cold, gnu::noinline]] void failExpectingWord(std::string_view word) const {
    failExpecting(fmt::format("'{}'", word));
  }
};

}  // namespace usm
