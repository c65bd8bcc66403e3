#pragma once

#include "engine/code/runtime_symbols.h"
#include "formats/llvm/translate/emitter.h"
#include "formats/llvm/translate/operations.h"

namespace usm::llvm {

// Arithmetic on all float types, and on vectors of them whose lanes are not odd. An x87 number goes through
// memory, fp128 to libgcc's routines, and a float of 16 bits through float.
struct Floats {
  Value binary(FloatOperation operation, const Value& left, const Value& right) const;
  // The opcode is Min, Max, Minimum or Maximum.
  Value extreme(Opcode opcode, const Value& left, const Value& right) const;
  Operand compare(FloatPredicate predicate, const Value& left, const Value& right) const;
  Operand negate(const Value& number) const;
  Operand magnitude(const Value& number) const;
  Operand copySign(const Value& number, const Value& sign) const;
  // The bits of `classes` are those of llvm.is.fpclass.
  Operand isInClass(const Value& number, const Operand& classes) const;

  Value convert(const Value& number, const IrType* type) const;
  Value fromInteger(const Operand& integer, const IrType* type, bool isSigned) const;
  Operand toInteger(const Value& number, Type type, bool isSigned) const;
  Operand toIntegerSaturating(const Value& number, Type type, bool isSigned) const;

  const Emitter& out;

 private:
  Operand compareOrdered(unsigned outcomes, const Value& left, const Value& right) const;
  Operand spill80(const Value& number) const;
  Value compute80(Opcode opcode, const Operand& first, const Operand& second = {}) const;
  std::string_view conversionRoutine(const runtime::Family& family, const IrType* type) const;
  Value scale(const Value& number, const Operand& exponent) const;
  Value fromLongInteger(const Operand& integer, const IrType* type, bool isSigned) const;
  Operand toLongInteger(const Value& number, Type type) const;
};

// The member of a family of libgcc's routines, and of the C library's, that works on a float type. For 16
// bits, it is that for float.
std::string_view libgccRoutine(const runtime::Family& family, const IrType* type);
std::string_view mathRoutine(const ModuleContext& context, const runtime::Family& family, const IrType* type);

}  // namespace usm::llvm
