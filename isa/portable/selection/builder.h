#pragma once

#include "engine/ir/function.h"
#include "isa/portable/opcodes.h"

namespace usm::portable {

// The register width in which an integer is computed. The bits above its own width are arbitrary.
constexpr Type containerOf(Type type) {
  if (!isInteger(type)) return type;
  return type <= Type::I32 ? Type::I32 : Type::I64;
}

constexpr Operand integer64(int64_t value) { return Operand::immediate(Type::I64, value); }

// Writes the portable instructions into which selection first breaks up the larger ones. They never
// leave that pass, so they may name frame slots and read a register at another width than its own.
class Builder : public Inserter {
 public:
  Operand compute(Opcode opcode, Type type, OperandList uses) const {
    const Operand result = function->addTemporary(type);
    add(opcode, {result}, uses);
    return result;
  }
  Operand binary(Opcode opcode, const Operand& left, const Operand& right) const {
    return compute(opcode, isComparison(opcode) ? Type::I32 : left.type, {left, right});
  }
  Operand binary(Opcode opcode, const Operand& left, int64_t right) const {
    return binary(opcode, left, Operand::constant(left.type, right));
  }
  Operand select(const Operand& condition, const Operand& ifSet, const Operand& otherwise) const {
    return compute(Select, ifSet.type, {condition, ifSet, otherwise});
  }
  // Of two floats, through integer registers.
  Operand selectByBits(const Operand& condition, const Operand& ifSet, const Operand& otherwise) const;
  void copy(const Operand& to, const Operand& from) const { add(core::Copy, {to}, {from}); }

  Operand offset(const Operand& address, uint64_t distance) const;
  Operand load(Type type, const Operand& address, uint64_t distance = 0) const {
    return compute(Load, type, {offset(address, distance)});
  }
  void store(const Operand& address, uint64_t distance, const Operand& value) const {
    add(Store, {}, {offset(address, distance), value});
  }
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
