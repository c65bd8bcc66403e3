#pragma once

#include "formats/llvm/translate/integers.h"

// The intrinsics on integers, at any width.
namespace usm::llvm {

struct Checked {
  Number result;
  Operand overflows;
};

// The opcode is Add, Sub or Mul.
Checked withOverflow(const Integers& integers, Opcode opcode, bool isSigned, const Number& left,
                     const Number& right);
// The opcode is Add or Sub.
Number saturating(const Integers& integers, Opcode opcode, bool isSigned, const Number& left,
                  const Number& right);

// The opcode is Clz, Ctz or Popcount.
Number countBits(const Integers& integers, Opcode opcode, const Number& number);
// Reverses the order of the bytes, or of all bits.
Number reverse(const Integers& integers, const Number& number, bool reversesBits);
Number funnelShift(const Integers& integers, bool isLeft, const Number& high, const Number& low,
                   const Number& count);

}  // namespace usm::llvm
