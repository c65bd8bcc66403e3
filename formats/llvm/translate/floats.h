#pragma once

#include "formats/llvm/translate/emitter.h"

namespace usm::llvm {

// Arithmetic on all four float types. x86_fp80 goes through memory, and fp128 to libgcc's routines.
struct Floats {
  // A predicate is the set of outcomes for which it holds.
  enum Outcome : unsigned { Equal = 1, Greater = 2, Less = 4, Unordered = 8 };

  Number binary(Opcode opcode, const Number& left, const Number& right) const;
  Operand compare(unsigned predicate, const Number& left, const Number& right) const;
  Number negate(const Number& number) const;
  Number copySign(const Number& number, const Number& sign) const;
  // The bits of `classes` are those of llvm.is.fpclass.
  Operand isInClass(const Number& number, const Operand& classes) const;

  Number convert(const Number& number, const IrType* type) const;
  Number fromInteger(const Number& integer, const IrType* type, bool isSigned) const;
  Number toInteger(const Number& number, const IrType* type, bool isSigned) const;

  const Emitter& out;

 private:
  Operand compareOrdered(unsigned predicate, const Number& left, const Number& right) const;
  Operand spill80(const Number& number) const;
  Number compute80(Opcode opcode, const Operand& first, const Operand& second = {}) const;
  Number scale(const Number& number, const Operand& exponent) const;
  Number fromLongInteger(const Number& integer, const IrType* type, bool isSigned) const;
  Number toLongInteger(const Number& number, const IrType* type) const;
  Number asInteger(const Number& number) const;
};

// The C library's name for the function `stem` on floats of this many bits.
std::string mathRoutine(const ModuleIndex& index, std::string_view stem, unsigned bits);
// The letters for a float type in the names of libgcc's routines.
std::string_view modeOf(unsigned floatBits);

}  // namespace usm::llvm
