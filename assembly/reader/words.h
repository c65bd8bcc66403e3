#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <string>
#include <string_view>

#include "assembly/syntax/operand_text.h"

// The pieces of a statement.
namespace usm::gas {

using assembly::isDecimal;
using assembly::isLetter;
using assembly::matchVirtualName;
using assembly::trim;

template <class Value>
using NameMap = boost::unordered_flat_map<std::string_view, Value, std::hash<std::string_view>>;

constexpr bool isSpace(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }
constexpr bool isInName(char c) {
  return isLetter(c) || isDecimal(c) || c == '_' || c == '.' || c == '$' || (c & 0x80) != 0;
}

constexpr std::string_view leadingName(std::string_view text) {
  size_t length = 0;
  while (length < text.size() && isInName(text[length])) length++;
  return text.substr(0, length);
}

// Of the string that `text` starts with, with both quotes. Fails if it is not closed on its line.
size_t lengthOfString(std::string_view text);
// Of the character constant that `text` starts with: 'a, '\n or 'a'.
size_t lengthOfCharacter(std::string_view text);

std::string_view unquoted(std::string_view text);
// The bytes that the inside of a string stands for.
std::string unescaped(std::string_view text);
std::string lowerCase(std::string_view text);

// These remove what they give from the front of `text`, with the blanks and the comma after it.
// A symbol's name, without its quotes. Fails if there is none.
std::string_view takeSymbol(std::string_view& text);
// All up to a comma outside parentheses and quotes.
std::string_view takeOperand(std::string_view& text);

}  // namespace usm::gas
