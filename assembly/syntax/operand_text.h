#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "engine/support/error.h"

// Takes the text of an instruction apart, as far as that is the same for every target. Nothing allocates, and
// every piece, even an empty one, is a view into the text, so that its offset there is known.
namespace usm::assembly {

constexpr bool isDecimal(char c) { return c >= '0' && c <= '9'; }
constexpr bool isLetter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
constexpr char lowerOf(char c) { return isLetter(c) ? static_cast<char>(c | 0x20) : c; }

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && (text.front() == ' ' || text.front() == '\t')) text.remove_prefix(1);
  while (!text.empty() && (text.back() == ' ' || text.back() == '\t')) text.remove_suffix(1);
  return text;
}

// Removes and returns what precedes the first `separator`, which goes too, with the blanks after it.
std::string_view takeUntil(std::string_view& text, char separator);
// Whether `word` is one of `words`, which have the separator between them.
bool isAmong(std::string_view word, std::string_view words, char separator = ' ');
// A bit for each letter, by its place in the alphabet. Zero if one is not there.
uint32_t bitsOfLetters(std::string_view letters, std::string_view alphabet);

struct MnemonicAndRest {
  std::string_view mnemonic;
  std::string_view rest;  // trimmed
};

// The mnemonic is the leading run of letters, digits, dots and underscores. If there is none, it is all up to
// the first blank, for a message to name.
MnemonicAndRest splitMnemonic(std::string_view text);

class OperandList {
 public:
  static constexpr size_t capacity = 8;

  size_t size() const { return count_; }
  bool empty() const { return count_ == 0; }
  std::string_view operator[](size_t index) const { return items_[index]; }
  std::string_view front() const { return items_[0]; }
  std::string_view back() const { return items_[count_ - 1]; }
  const std::string_view* begin() const { return items_.data(); }
  const std::string_view* end() const { return items_.data() + count_; }

  void push_back(std::string_view operand) { items_[count_++] = operand; }
  void pop_back() { count_--; }

 private:
  std::array<std::string_view, capacity> items_;
  size_t count_ = 0;
};

// Splits at the commas that are outside (), [], {}, strings and character constants, and trims the pieces,
// which may be empty. Blank text has no operands. Fails for too many, and if brackets do not balance.
OperandList splitOperands(std::string_view text, Location location);

// A mnemonic or a register's name in lower case. It holds the letters, so it must outlive its views. A text
// that is too long to be either is cut short.
class Lowered {
 public:
  explicit Lowered(std::string_view text) : size_(text.size() < capacity ? text.size() : capacity) {
    for (size_t i = 0; i < size_; i++) letters_[i] = lowerOf(text[i]);
  }

  std::string_view view() const { return {letters_.data(), size_}; }
  operator std::string_view() const { return view(); }  // NOLINT(google-explicit-constructor)
  bool operator==(std::string_view other) const { return view() == other; }

 private:
  static constexpr size_t capacity = 32;

  std::array<char, capacity> letters_;
  size_t size_;
};

inline Lowered lowered(std::string_view text) { return Lowered(text); }

// The length of a leading `<identifier>`, with its brackets, or 0.
size_t matchVirtualName(std::string_view text);

// One or two digits with no leading zero, as in a register's name. For any other text it gives `noNumber`,
// which is greater than all of those.
constexpr unsigned noNumber = 100;
constexpr unsigned registerNumberIn(std::string_view text) {
  if (text.size() == 1 && isDecimal(text[0])) return text[0] - '0';
  if (text.size() != 2 || text[0] == '0' || !isDecimal(text[0]) || !isDecimal(text[1])) return noNumber;
  return 10 * (text[0] - '0') + (text[1] - '0');
}

// A decimal or hexadecimal number with an optional sign, which needs no reader to evaluate it.
std::optional<int64_t> literalIn(std::string_view text);
// The same, for an offset: it has at most 32 bits and a sign, and nothing at all is zero.
std::optional<int64_t> smallLiteralIn(std::string_view text);

// For a known mnemonic of which no form fits the operands.
[[noreturn]] void failOnOperands(std::string_view mnemonic, std::string_view operands, Location location);

}  // namespace usm::assembly
