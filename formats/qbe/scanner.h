#pragma once

#include <string>
#include <string_view>

#include "engine/support/characters.h"
#include "engine/support/error.h"

namespace usm::qbe {

// A position in the source. There are no token objects: the parser looks at the next character and
// asks for what it expects. Whatever reads a token also skips the blanks after it.
class Scanner {
 public:
  Scanner(std::string_view source, size_t offset) : source_(source), at_(source.data() + offset) {}

  char peek() const { return *at_; }
  const char* position() const { return at_; }
  void moveTo(const char* position) { at_ = position; }
  bool atEnd() const { return at_ == source_.data() + source_.size(); }
  Location location() const { return locationOf(at_); }
  Location locationOf(const char* text) const { return {static_cast<uint32_t>(text - source_.data())}; }
  // Where the sigil before a name stands.
  Location sigilOf(std::string_view name) const { return locationOf(name.data() - 1); }

  void skipBlanks() { continueAt(at_); }
  // Skips blanks, comments and line breaks.
  void skipSpace() {
    for (;;) {
      const char* next = at_;
      while (isNewline(*next) || isBlank(*next)) next++;
      at_ = next;
      if (*next != '#') return;
      skipComment();
    }
  }
  void skipComment();

  bool accept(char c) {
    if (*at_ != c) return false;
    continueAt(at_ + 1);
    return true;
  }
  void expect(char c) {
    if (!accept(c)) failExpecting(c);
  }
  bool atLineEnd() const { return isNewline(*at_) || *at_ == '#' || *at_ == '}'; }
  void endLine() {
    if (!atLineEnd()) failExpecting("the end of the line");
    skipSpace();
  }

  // A run of name characters, which may be empty.
  [[gnu::always_inline]] std::string_view readWord() { return readWordAt(at_); }
  bool acceptWord(std::string_view word) {
    if (*at_ != word[0] || std::string_view(at_, word.size()) != word || isNameCharacter(at_[word.size()]))
      return false;
    continueAt(at_ + word.size());
    return true;
  }
  // The name after the sigil at which the scanner stands.
  [[gnu::always_inline]] std::string_view readName() {
    const std::string_view name = readWordAt(at_ + 1);
    if (name.empty()) failWithoutName(name.data());
    return name;
  }
  [[gnu::always_inline]] std::string_view expectName(char sigil, const char* description) {
    if (*at_ != sigil) failExpecting(description);
    return readName();
  }
  // $name or $"name". The result lies in the source, unless there were escapes: then it is `storage`.
  std::string_view readSymbolName(std::string& storage);

  bool atInteger() const { return isDigit(*at_) || *at_ == '-'; }
  bool atFloat() const { return (*at_ == 's' || *at_ == 'd') && at_[1] == '_'; }
  int64_t readInteger();
  uint64_t readCount(std::string_view description, uint64_t limit);
  int64_t readFloatBits();
  uint32_t readAlignment();
  std::string readString();

  // "expected ..., not" whatever stands here.
  [[noreturn, gnu::cold]] void failExpecting(std::string_view description) const;

 private:
  void continueAt(const char* next) {
    while (isBlank(*next)) next++;
    at_ = next;
  }
  [[gnu::always_inline]] std::string_view readWordAt(const char* start) {
    const char* end = findFirst(start, endsName<Chunk>);
    continueAt(end);
    return {start, static_cast<size_t>(end - start)};
  }
  char readEscape();
  std::string describeNext() const;
  [[noreturn, gnu::cold]] void failExpecting(char c) const;
  [[noreturn, gnu::cold]] void failWithoutName(const char* start);

  std::string_view source_;
  const char* at_;
};

}  // namespace usm::qbe
