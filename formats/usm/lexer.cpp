#include "formats/usm/lexer.h"

#include <algorithm>
#include <array>

namespace usm::text {
namespace {

constexpr std::string_view sigils = "%$.@#*^&:";  // in the order of Token::Kind

constexpr std::array<Token::Kind, 256> kindByFirstByte = [] {
  std::array<Token::Kind, 256> kinds{};
  for (size_t i = 0; i < sigils.size(); i++) {
    kinds[static_cast<uint8_t>(sigils[i])] = static_cast<Token::Kind>(Token::Register + i);
  }
  kinds['+'] = kinds['-'] = Token::Offset;
  kinds['"'] = Token::String;
  kinds['='] = Token::Equals;
  kinds['{'] = Token::OpenBrace;
  kinds['}'] = Token::CloseBrace;
  kinds['['] = Token::OpenBracket;
  kinds[']'] = Token::CloseBracket;
  kinds['\n'] = Token::Newline;
  kinds[0] = Token::End;
  return kinds;
}();

constexpr bool isVisibleAscii(char c) { return static_cast<signed char>(c) > ' '; }
constexpr bool hasSigil(Token::Kind kind) { return kind >= Token::Register && kind <= Token::Colon; }

// The length of the character with Unicode's White_Space property that opens the text, or 0.
size_t spaceLength(std::string_view text) {
  if (text[0] == ' ' || (text[0] >= '\t' && text[0] <= '\r')) return 1;
  if (text.starts_with("\u0085") || text.starts_with("\u00A0")) return 2;
  const std::string_view three = text.substr(0, 3);
  const bool isSpace = (three >= "\u2000" && three <= "\u200A") || three == "\u1680" || three == "\u2028" ||
                       three == "\u2029" || three == "\u202F" || three == "\u205F" || three == "\u3000";
  return isSpace ? 3 : 0;
}

}  // namespace

const char* Lexer::requireEnd(const char* zero) const {
  if (locationOf(zero).offset < source_.size()) fail(locationOf(zero), "a zero byte: the text must be UTF-8");
  return zero;
}

inline const char* Lexer::skipBlanks(const char* position) const {
  while (true) {
    while (*position == ' ' || *position == '\t') position++;
    if (*position == ';') return std::find(position, source_.data() + source_.size(), '\n');
    if (isVisibleAscii(*position) || *position == '\n') return position;
    const size_t length = spaceLength({position, 3});
    if (length == 0) return position;
    position += length;
  }
}

inline const char* Lexer::endOfToken(const char* position) const {
  const char stop = stopsAtBracket_ ? ']' : ' ';
  for (;; position++) {
    while (isVisibleAscii(*position) && *position != stop) position++;
    if (*position == stop || *position == '\n') return position;
    if (*position == '\0') return requireEnd(position);
    if (spaceLength({position, 3}) != 0) return position;
  }
}

void Lexer::scanQuoted(const char* quote) {
  const char* end = quote + 1;
  for (; *end != '"'; end++) {
    if (*end == '\\') end++;
    if (*end == '\n' || *end == '\0') fail(locationOf(quote), "the closing quote is missing");
  }
  token_.text = {quote + 1, end};
  token_.isQuoted = true;
  cursor_ = end + 1;
}

void Lexer::advance() {
  const char* start = skipBlanks(cursor_);
  const Token::Kind kind = kindByFirstByte[static_cast<uint8_t>(*start)];
  token_.kind = kind;
  token_.location = locationOf(start);
  token_.isQuoted = false;
  if (kind == Token::End) {
    cursor_ = requireEnd(start);
  } else if (kind >= Token::Equals) {
    cursor_ = start + 1;
  } else if (kind == Token::String) {
    return scanQuoted(start);
  } else if (start[1] == '"' && (kind == Token::Global || kind == Token::Type)) {
    return scanQuoted(start + 1);
  } else {
    cursor_ = endOfToken(start + 1);
  }
  token_.text = {start + (hasSigil(kind) ? 1 : 0), cursor_};
}

void Lexer::unexpected(std::string_view wanted) const {
  if (!atLineEnd()) fail(location(), "expected {}, found '{}'", wanted, spelling(token_));
  fail(location(), "expected {}, found the end of the {}", wanted, at(Token::End) ? "file" : "line");
}

std::string spelling(const Token& token) {
  size_t length = std::min<size_t>(token.text.size(), 60);
  while (length > 0 && length < token.text.size() && (token.text[length] & 0xC0) == 0x80) length--;
  return fmt::format(
      "{0}{1}{2}{3}{1}", hasSigil(token.kind) ? sigils.substr(token.kind - Token::Register, 1) : "",
      token.isQuoted ? "\"" : "", token.text.substr(0, length), length < token.text.size() ? "..." : "");
}

bool isOneToken(std::string_view name) {
  for (size_t i = 0; i < name.size(); i++) {
    if (isVisibleAscii(name[i])) continue;
    if (static_cast<uint8_t>(name[i]) <= ' ' || spaceLength(name.substr(i)) != 0) return false;
  }
  return !name.empty();
}

}  // namespace usm::text
