#pragma once

#include <string>
#include <string_view>

#include "engine/support/error.h"

namespace usm::text {

struct Token {
  enum Kind : uint8_t {
    Word,
    Register,  // %
    Type,      // $
    Label,     // .
    Global,    // @
    Number,    // #
    Star,      // *
    Caret,     // ^
    Slot,      // &
    Colon,     // :
    Offset,    // + or -, which stays in the text
    String,
    Equals,
    OpenBrace,
    CloseBrace,
    OpenBracket,
    CloseBracket,
    Newline,
    End,
  };

  std::string_view text;  // without the sigil and the quotes; escapes are not undone
  Location location;
  Kind kind = End;
  bool isQuoted = false;
};

// Reads tokens one ahead, from a source that is padded with zeros. Cheap to copy.
class Lexer {
 public:
  Lexer(std::string_view source, size_t offset) : source_(source) { seek(offset); }

  void seek(size_t offset) {
    cursor_ = source_.data() + offset;
    advance();
  }
  void advance();

  const Token& peek() const { return token_; }
  Location location() const { return token_.location; }
  bool at(Token::Kind kind) const { return token_.kind == kind; }
  bool atWord(std::string_view word) const { return at(Token::Word) && token_.text == word; }
  bool atEllipsis() const { return at(Token::Label) && token_.text == ".."; }
  bool atLineEnd() const { return token_.kind >= Token::Newline; }

  Token take() {
    const Token token = token_;
    advance();
    return token;
  }
  bool accept(Token::Kind kind) { return at(kind) && (advance(), true); }
  bool acceptWord(std::string_view word) { return atWord(word) && (advance(), true); }
  Token expect(Token::Kind kind, std::string_view wanted) {
    if (!at(kind)) unexpected(wanted);
    return take();
  }
  void expectLineEnd() const {
    if (!atLineEnd()) unexpected("the end of the line");
  }
  void skipNewlines() {
    while (at(Token::Newline)) advance();
  }
  [[noreturn]] void unexpected(std::string_view wanted) const;

  // Whether ']' ends the tokens after the current one, as it does inside an address.
  void stopAtBracket(bool stops) { stopsAtBracket_ = stops; }

 private:
  const char* requireEnd(const char* zero) const;
  const char* skipBlanks(const char* position) const;
  const char* endOfToken(const char* position) const;
  void scanQuoted(const char* quote);
  Location locationOf(const char* position) const {
    return {static_cast<uint32_t>(position - source_.data())};
  }

  std::string_view source_;
  const char* cursor_ = nullptr;
  Token token_;
  bool stopsAtBracket_ = false;
};

// The token as it is written, shortened for a message.
std::string spelling(const Token& token);

// Whether the name, after a sigil, would be read as one whole token.
bool isOneToken(std::string_view name);

}  // namespace usm::text
