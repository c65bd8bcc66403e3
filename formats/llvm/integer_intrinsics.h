#pragma once

#include "formats/llvm/integers.h"

// The intrinsics on integers, at any width, in plain arithmetic.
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
Number magnitude(const Integers& integers, const Number& number);

Number countOnes(const Integers& integers, const Number& number);
Number countLeadingZeros(const Integers& integers, const Number& number);
Number countTrailingZeros(const Integers& integers, const Number& number);
// Reverses the order of the groups of `unit` bits.
Number reverse(const Integers& integers, const Number& number, unsigned unit);
Number funnelShift(const Integers& integers, bool isLeft, const Number& high, const Number& low,
                   const Number& count);

}  // namespace usm::llvm
