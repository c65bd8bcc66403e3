#pragma once

#include "isa/portable/builder.h"

namespace usm::portable {

// The register width in which an integer is computed. The bits above its own width are arbitrary.
constexpr Type containerOf(Type type) {
  if (!isInteger(type)) return type;
  return isIntegerUpTo(type, 32) ? Type::I32 : Type::I64;
}

// Writes the portable instructions into which selection first breaks up the larger ones. They never
// leave that pass, so they may name frame slots and read a register at another width than its own.
struct LoweringBuilder : Builder {
  // A comparison gives an I32, which needs no widening.
  Operand binary(Opcode opcode, const Operand& left, const Operand& right) const {
    return compute(opcode, isComparison(opcode) ? Type::I32 : left.type, {left, right});
  }
  Operand binary(Opcode opcode, const Operand& left, int64_t right) const {
    return binary(opcode, left, Operand::constant(left.type, right));
  }
  // Of two floats, through integer registers.
  Operand selectByBits(const Operand& condition, const Operand& ifSet, const Operand& otherwise) const;

  // Reads exactly `size` bytes, at most 8, into the low end of an I64.
  Operand loadBytes(const Operand& address, uint64_t distance, uint32_t size) const;
  // To any wider type, or to its own.
  Operand extend(const Operand& value, Type type, bool isSigned) const;
  Operand widen(const Operand& value, bool isSigned) const {
    return extend(value, containerOf(value.type), isSigned);
  }
  Operand alignAddress(const Operand& address, uint64_t alignment) const;
  // The address of a new piece of the frame.
  Operand allocate(uint64_t size, uint64_t alignment) const;
  // What the stack pointer is aligned to at this function's calls.
  uint32_t stackAlignment() const;
  // Moves the stack pointer down to a multiple of `alignment`, and gives what it was.
  Operand alignStack(uint32_t alignment) const;
};

}  // namespace usm::portable
