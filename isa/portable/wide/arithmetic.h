#pragma once

#include <optional>
#include <string_view>

#include "isa/portable/wide/word_builder.h"

namespace usm::portable {

// The width of the divisions and the conversions of floats that libgcc has routines for.
constexpr unsigned libraryWidth = 128;

// Writes the operations on integers of any width in terms of their words. The code for each is about as
// long as its operands: what would be quadratic is a loop. Two operands have the same width.
class WideArithmetic : public WordBuilder {
 public:
  struct Checked {
    Words value;
    Operand flag;
  };

  // arithmetic.cpp
  Words resized(Words value, unsigned bits, bool isSigned = false);
  Words bitwise(Opcode opcode, Words left, const Words& right) const;
  Words chosen(const Operand& condition, Words ifSet, const Words& otherwise) const;
  // The opcode is AddCarry or SubBorrow.
  Checked sum(Opcode opcode, Words left, const Words& right, Operand carry = word(0)) const;
  Checked signedSum(Opcode opcode, const Words& left, const Words& right) const;
  // Negates the value if `sign`, from signOf, is all ones.
  Words withSign(const Words& value, const Operand& sign) const;
  // A word that is zero only if the value is.
  Operand anyBit(const Words& value) const;
  Operand compare(Opcode comparison, const Words& left, const Words& right) const;
  // An I64 with the same remainder by `bits`. It is less than `bits` unless that is a power of two.
  Operand countModulo(const Words& count, unsigned bits) const;
  // These two take what countModulo gives.
  Words shifted(Opcode opcode, const Words& value, const Operand& count);
  Words rotated(const Words& value, const Operand& count);
  // BSwap or BitReverse.
  Words reversed(Opcode opcode, const Words& value);
  // Clz, Ctz or Popcount, as an I64.
  Operand countBits(Opcode opcode, Words value) const;

  // products.cpp
  Words product(const Words& left, const Words& right);
  Words upperProduct(const Words& left, const Words& right, bool isSigned);
  Checked checkedProduct(const Words& left, const Words& right, bool isSigned);

  // quotients.cpp. Any of the four divisions; nothing if a library routine is the best way.
  std::optional<Words> divided(Opcode opcode, const Words& left, const Words& right);
  // The address of the value as a string: in decimal, with any sign.
  Operand decimalText(const Words& value);

  // floats.cpp. Nothing if a library routine is the best way.
  std::optional<Operand> toFloat(const Words& value, Type type, bool isSigned);
  Words fromFloat(const Operand& number, unsigned bits);

 private:
  struct Division {
    Words quotient;
    Words remainder;
  };

  Words inWholeWords(const Words& value, bool isSigned = false) {
    return resized(value, 64 * static_cast<unsigned>(value.size()), isSigned);
  }
  // Whether the value is known to be the extension of its first word.
  bool isOneWord(const Words& value, bool isSigned) const;
  Operand isLess(const Words& left, const Words& right, bool isSigned, bool isNegated) const;

  void accumulate(Operand& low, Operand& high, const Operand& term) const;
  Words multiplyWords(Words left, Words right, size_t count);
  Words multiplyInLoops(const Words& left, const Words& right, size_t count);
  Words wholeProduct(const Words& left, const Words& right, bool isSigned);

  Division divideUnsigned(const Words& dividend, const Words& divisor);
  Division divideByHalfWord(Words dividend, int64_t divisor) const;
  Division divideBitByBit(const Words& dividend, const Words& divisor);
};

}  // namespace usm::portable
