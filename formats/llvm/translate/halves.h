#pragma once

#include "formats/llvm/translate/emitter.h"

// Conversions of half and bfloat, as scalars or as vectors. Each result is rounded once.
namespace usm::llvm {

// To float, which is exact.
Value widenHalf(const Emitter& out, const Value& half);
// From any other float type.
Value narrowToHalf(const Emitter& out, const Value& number, const IrType* type);
Value halfFromInteger(const Emitter& out, const Operand& integer, const IrType* type, bool isSigned);
// left * right + addend
Value fuseHalves(const Emitter& out, const Value& left, const Value& right, const Value& addend);

}  // namespace usm::llvm
