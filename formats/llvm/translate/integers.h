#pragma once

#include "formats/llvm/translate/emitter.h"

namespace usm::llvm {

// For a type of at most 128 bits.
Number numberOf(const IrType* type, Bits128 bits);

// Arithmetic on integers of any width. A wide one is worked on as whole words, lowest first.
struct Integers {
  using Words = std::vector<Operand>;

  // Beyond 128 bits it is sign-extended.
  Number constant(const IrType* type, Bits128 bits) const {
    return type->isLong() ? resize(numberOf(out.types.integer(128), bits), type->bits, true)
                          : numberOf(type, bits);
  }
  Number binary(Opcode opcode, const Number& left, const Number& right) const {
    if (left.type->isWide()) return wideBinary(opcode, left, right);
    return {left.type, out.binary(opcode, left.low, right.low)};
  }
  Number binary(Opcode opcode, const Number& left, Bits128 right) const {
    return binary(opcode, left, constant(left.type, right));
  }
  Operand compare(Opcode opcode, const Number& left, const Number& right) const {
    if (!left.type->isWide()) return out.binary(opcode, left.low, right.low);
    const Words first = partsOf(left);
    return compareWords(opcode, first, partsOf(right));
  }
  Operand compare(Opcode opcode, const Number& left, Bits128 right) const {
    return compare(opcode, left, constant(left.type, right));
  }
  Number select(const Operand& condition, const Number& ifSet, const Number& ifClear) const;
  Number resize(const Number& number, unsigned bits, bool isSigned = false) const;
  Number flag(const Operand& condition) const { return {out.types.integer(1), condition}; }
  Number magnitude(const Number& number) const;
  // Negates it if `sign`, of the same type, is all ones and not zero.
  Number withSign(const Number& number, const Number& sign) const {
    return binary(portable::Sub, binary(portable::Xor, number, sign), sign);
  }
  Number signOf(const Number& number) const { return binary(portable::Sar, number, number.bits() - 1); }

  // The last may be narrower than a word.
  Words partsOf(const Number& number) const;
  // Leaves out the bits that the type has no room for.
  Number fromWords(const IrType* type, Words words) const;

  const Emitter& out;

 private:
  Words wordsOf(const Number& number, bool isSigned) const;
  Number wideBinary(Opcode opcode, const Number& left, const Number& right) const;
  Words addWords(Opcode opcode, Words left, const Words& right) const;
  Words multiplyWords(const Words& left, const Words& right) const;
  Words shiftWords(Opcode opcode, Words words, const Operand& count) const;
  Operand compareWords(Opcode opcode, const Words& left, const Words& right) const;
  Number divide(Opcode opcode, const Number& left, const Number& right) const;
  Words divideWords(bool wantsRemainder, const Words& dividend, const Words& divisor) const;
};

}  // namespace usm::llvm
