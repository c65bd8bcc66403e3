#include "assembly/syntax/operand_text.h"

#include <algorithm>
#include <charconv>

namespace usm::assembly {
namespace {

constexpr bool startsIdentifier(char c) { return isLetter(c) || c == '_'; }
constexpr bool continuesIdentifier(char c) { return startsIdentifier(c) || isDecimal(c); }

// The index of the last character of the string or character constant that starts at `start`. The closing
// quote of a character constant is optional.
size_t endOfQuoted(std::string_view text, size_t start, Location location) {
  size_t i = start + 1;
  if (text[start] == '\'') {
    if (i < text.size() && text[i] == '\\') i++;
    if (i + 1 < text.size() && text[i + 1] == '\'') i++;
  } else {
    while (i < text.size() && text[i] != '"') i += text[i] == '\\' ? 2 : 1;
  }
  if (i >= text.size()) fail(location, "unterminated quote in '{}'", text);
  return i;
}

}  // namespace

std::string_view takeUntil(std::string_view& text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text = trim(text.substr(std::min(head.size() + 1, text.size())));
  return head;
}

bool isAmong(std::string_view word, std::string_view words, char separator) {
  if (word.empty()) return false;
  for (size_t at = words.find(word); at != words.npos; at = words.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == separator) && (end == words.size() || words[end] == separator))
      return word.find(separator) == word.npos;
  }
  return false;
}

uint32_t bitsOfLetters(std::string_view letters, std::string_view alphabet) {
  uint32_t bits = 0;
  for (const char letter : letters) {
    const size_t place = alphabet.find(letter);
    if (place == alphabet.npos) return 0;
    bits |= 1U << place;
  }
  return bits;
}

MnemonicAndRest splitMnemonic(std::string_view text) {
  text = trim(text);
  size_t length = 0;
  while (length < text.size() && (continuesIdentifier(text[length]) || text[length] == '.')) length++;
  if (length == 0) length = std::min(text.find_first_of(" \t"), text.size());
  return {text.substr(0, length), trim(text.substr(length))};
}

OperandList splitOperands(std::string_view text, Location location) {
  OperandList operands;
  if (trim(text).empty()) return operands;
  size_t start = 0;
  int depth = 0;
  for (size_t i = 0; i < text.size() && depth >= 0; i++) {
    switch (text[i]) {
      case '(':
      case '[':
      case '{': depth++; break;
      case ')':
      case ']':
      case '}': depth--; break;
      case '"':
      case '\'': i = endOfQuoted(text, i, location); break;
      case ',':
        if (depth > 0) break;
        if (operands.size() + 1 == OperandList::capacity) fail(location, "too many operands in '{}'", text);
        operands.push_back(trim(text.substr(start, i - start)));
        start = i + 1;
        break;
      default: break;
    }
  }
  if (depth != 0) fail(location, "unbalanced brackets in '{}'", text);
  operands.push_back(trim(text.substr(start)));
  return operands;
}

size_t matchVirtualName(std::string_view text) {
  if (text.size() < 3 || text[0] != '<' || !startsIdentifier(text[1])) return 0;
  size_t end = 2;
  while (end < text.size() && continuesIdentifier(text[end])) end++;
  return end < text.size() && text[end] == '>' ? end + 1 : 0;
}

std::optional<int64_t> literalIn(std::string_view text) {
  const bool isNegative = text.starts_with('-');
  if (isNegative) text.remove_prefix(1);
  const bool isHexadecimal = text.starts_with("0x");
  if (isHexadecimal) text.remove_prefix(2);
  if (!isHexadecimal && text.size() > 1 && text[0] == '0') return std::nullopt;
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, isHexadecimal ? 16 : 10);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return static_cast<int64_t>(isNegative ? -value : value);
}

std::optional<int64_t> smallLiteralIn(std::string_view text) {
  if (text.empty()) return 0;
  const std::optional<int64_t> magnitude = literalIn(text.substr(text.starts_with('-') ? 1 : 0));
  return magnitude && *magnitude >= 0 && *magnitude <= UINT32_MAX ? literalIn(text) : std::nullopt;
}

void failOnOperands(std::string_view mnemonic, std::string_view operands, Location location) {
  if (operands.empty()) fail(location, "'{}' needs operands", mnemonic);
  fail(location, "'{}' does not take the operands '{}'", mnemonic, operands);
}

}  // namespace usm::assembly
