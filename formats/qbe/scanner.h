#pragma once

#include <string>
#include <string_view>

#include "engine/support/text_cursor.h"

namespace usm::qbe {

// The tokens of QBE's IL.
class Scanner : public TextCursor<'#'> {
 public:
  using TextCursor::TextCursor;

  // Where the sigil before a name stands.
  Location sigilOf(std::string_view name) const { return locationOf(name.data() - 1); }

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

  bool atLineEnd() const { return isNewline(*at_) || *at_ == '#' || *at_ == '}'; }
  void endLine() {
    if (!atLineEnd()) failExpecting("the end of the line");
    skipSpace();
  }

  // The name after the sigil at which the scanner stands.
  [[gnu::always_inline]] std::string_view readName() {
    at_++;
    const std::string_view name = readWord();
    if (name.empty()) failWithoutName(name.data());
    return name;
  }
  [[gnu::always_inline]] std::string_view expectName(char sigil, const char* description) {
    if (*at_ != sigil) failExpecting(description);
    return readName();
  }
  // $name or $"name". The result lies in the source, unless there were escapes: then it is `storage`.
  std::string_view readSymbolName(std::string& storage);

  bool atFloat() const { return (*at_ == 's' || *at_ == 'd') && at_[1] == '_'; }
  int64_t readInteger();
  uint64_t readCount(std::string_view description, uint64_t limit);
  int64_t readFloatBits();
  uint32_t readAlignment();
  std::string readString();

 private:
  char readEscape();
  [[noreturn, gnu::cold]] void failWithoutName(const char* start);
};

}  // namespace usm::qbe
