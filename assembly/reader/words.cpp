#include "assembly/reader/words.h"

#include <algorithm>
#include <charconv>

#include "engine/support/error.h"

namespace usm::gas {
namespace {

void dropThroughComma(std::string_view& text, size_t length) {
  text = trim(text.substr(length));
  if (text.starts_with(',')) text = trim(text.substr(1));
}

// `text` is what follows a backslash.
char takeEscape(std::string_view& text) {
  const bool isHex = text[0] == 'x' || text[0] == 'X';
  const std::string_view digits = isHex ? text.substr(1) : text.substr(0, 3);
  uint64_t code = 0;
  const char* const end = std::from_chars(digits.begin(), digits.end(), code, isHex ? 16 : 8).ptr;
  if (end != digits.begin()) {
    text = {end, text.end()};
    return static_cast<char>(code);
  }
  const char letter = text[0];
  text.remove_prefix(1);
  const size_t known = std::string_view("bfnrtv").find(letter);
  return known == text.npos ? letter : "\b\f\n\r\t\v"[known];
}

}  // namespace

size_t lengthOfString(std::string_view text) {
  for (size_t i = 1; i < text.size() && text[i] != '\n'; i++) {
    if (text[i] == '"') return i + 1;
    if (text[i] == '\\' && !text.substr(i + 1).starts_with('\n')) i++;
  }
  fail({}, "the string is not closed");
}

size_t lengthOfCharacter(std::string_view text) {
  text = text.substr(0, 4);
  text = text.substr(0, text.find('\n'));
  const size_t length = std::min<size_t>(text.substr(1).starts_with('\\') ? 3 : 2, text.size());
  return length + (text.substr(length).starts_with('\'') ? 1 : 0);
}

std::string_view unquoted(std::string_view text) {
  const bool isQuoted = text.size() >= 2 && text.front() == '"' && text.back() == '"';
  return isQuoted ? text.substr(1, text.size() - 2) : text;
}

std::string unescaped(std::string_view text) {
  std::string bytes;
  while (!text.empty()) {
    const char c = text[0];
    text.remove_prefix(1);
    bytes += c == '\\' && !text.empty() ? takeEscape(text) : c;
  }
  return bytes;
}

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = assembly::lowerOf(c);
  return lower;
}

std::string_view takeSymbol(std::string_view& text) {
  const std::string_view name =
      text.starts_with('"') ? text.substr(0, lengthOfString(text)) : leadingName(text);
  if (text.empty()) fail({}, "a symbol's name is missing");
  if (name.empty() || isDecimal(name[0])) fail({}, "expected a symbol's name, not '{}'", text);
  dropThroughComma(text, name.size());
  return unquoted(name);
}

std::string_view takeOperand(std::string_view& text) {
  size_t length = 0;
  for (int depth = 0; length < text.size() && (text[length] != ',' || depth > 0);) {
    const char c = text[length];
    depth += (c == '(') - (c == ')');
    length += c == '"'    ? lengthOfString(text.substr(length))
              : c == '\'' ? lengthOfCharacter(text.substr(length))
                          : 1;
  }
  const std::string_view operand = trim(text.substr(0, length));
  dropThroughComma(text, length);
  return operand;
}

}  // namespace usm::gas
