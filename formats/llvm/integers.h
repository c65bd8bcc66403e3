#pragma once

#include "formats/llvm/emitter.h"

namespace usm::llvm {

Number numberOf(const IrType* type, Bits128 bits);

// Arithmetic on integers of up to 128 bits. A wide one is worked on as two whole words.
struct Integers {
  Number binary(Opcode opcode, const Number& left, const Number& right) const {
    if (left.type->isWide()) return wideBinary(opcode, left, right);
    return {left.type, out.binary(opcode, left.low, right.low)};
  }
  Number binary(Opcode opcode, const Number& left, Bits128 right) const {
    return binary(opcode, left, numberOf(left.type, right));
  }
  Operand compare(Opcode opcode, const Number& left, const Number& right) const {
    return left.type->isWide() ? wideCompare(opcode, left, right) : out.binary(opcode, left.low, right.low);
  }
  Operand compare(Opcode opcode, const Number& left, Bits128 right) const {
    return compare(opcode, left, numberOf(left.type, right));
  }
  Number select(const Operand& condition, const Number& ifSet, const Number& ifClear) const;
  Number resize(const Number& number, unsigned bits, bool isSigned = false) const;
  Number flag(const Operand& condition) const { return {out.types.integer(1), condition}; }
  // All 128 bits of the product of two unsigned words.
  Number multiplyWords(const Operand& left, const Operand& right) const;

  const Emitter& out;

 private:
  Number wideBinary(Opcode opcode, const Number& left, const Number& right) const;
  Number binary128(Opcode opcode, const Number& left, const Number& right) const;
  Number shift128(Opcode opcode, const Number& number, const Operand& count) const;
  Operand wideCompare(Opcode opcode, const Number& left, const Number& right) const;
};

}  // namespace usm::llvm
