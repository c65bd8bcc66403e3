#pragma once

#include "formats/llvm/module_index.h"
#include "isa/portable/opcodes.h"

namespace usm::llvm {

class Locals;

// An LLVM value. Its parts lie in the emitter's pool.
struct Value {
  const IrType* type = nullptr;
  uint32_t firstPart = 0;
};

// A value of a scalar type, with its parts at hand.
struct Number {
  const IrType* type = nullptr;
  Operand low;
  Operand high;            // if the type is wide
  uint32_t firstPart = 0;  // if it is long: all of its parts lie in the pool, from here on

  unsigned bits() const { return type->bits; }
};

inline Operand word(int64_t value) { return Operand::immediate(Type::I64, value); }

// Adds portable instructions to a function.
struct Emitter : Inserter {
  Operand part(Value value, size_t i = 0) const { return parts[value.firstPart + i]; }
  // A value whose parts are those that are pushed next.
  Value startValue(const IrType* type) const { return {type, static_cast<uint32_t>(parts.size())}; }
  Value valueOf(const Number& number) const {
    const Value value = startValue(number.type);
    parts.push_back(number.low);
    if (number.type->isWide()) {
      parts.push_back(number.high);
      for (size_t i = 2; i < number.type->partCount; i++) parts.push_back(parts[number.firstPart + i]);
    }
    return value;
  }
  [[gnu::always_inline]] Value valueOf(const IrType* type, const Operand& onlyPart) const {
    const Value value = startValue(type);
    parts.push_back(onlyPart);
    return value;
  }
  // A vector's element, or a scalar itself.
  Number lane(Value value, size_t i = 0) const {
    if (value.type->isVector()) return {value.type->element, part(value, i)};
    return {value.type, part(value), value.type->isWide() ? part(value, 1) : Operand(), value.firstPart};
  }

  [[gnu::always_inline]] Operand compute(Opcode opcode, Type type, OperandList uses) const {
    const Operand result = function->addTemporary(type);
    add(opcode, {result}, uses);
    return result;
  }
  // A comparison gives an I1.
  Operand binary(Opcode opcode, const Operand& left, const Operand& right) const {
    return compute(opcode, portable::isComparison(opcode) ? Type::I1 : left.type, {left, right});
  }
  Operand binary(Opcode opcode, const Operand& left, int64_t right) const {
    if (right == 0 && portable::isShift(opcode)) return left;
    return binary(opcode, left, Operand::constant(left.type, right));
  }
  Operand select(const Operand& condition, const Operand& ifSet, const Operand& ifClear) const {
    return compute(portable::Select, ifSet.type, {condition, ifSet, ifClear});
  }
  Operand negation(const Operand& flag) const { return binary(portable::Xor, flag, 1); }
  Operand resize(const Operand& integer, Type type, bool isSigned = false) const;
  // The same bits, as an integer or a float.
  Operand reinterpret(const Operand& operand, Type type) const;
  Operand offset(const Operand& address, uint64_t distance) const;
  // For a cast between a pointer and an integer, through which llvm.objectsize must not look.
  Operand withoutObject(const Operand& address) const {
    return !index.asksObjectSizes || address.isImmediate()
               ? address
               : compute(portable::Extent, Type::I64, {address, word(-1)});
  }
  // Lays `sources` end to end, lowest first, and takes a value of `type` from the bit `start` on.
  Operand extractBits(std::span<const Operand> sources, unsigned start, Type type) const;

  Operand stackSlot(uint64_t size, uint32_t alignment) const;
  // These touch exactly the bytes that LLVM's accesses do.
  Operand loadPart(Type type, const Operand& address, uint16_t flags = 0) const;
  void storePart(const Operand& address, const Operand& operand, uint16_t flags = 0) const;
  Value load(const IrType* type, const Operand& address, uint16_t flags = 0) const;
  void store(const Operand& address, Value value, uint16_t flags = 0) const;
  // The address of a new copy in memory.
  Operand spill(Value value) const;

  const ModuleIndex& index;
  TypeStore& types;
  FlatArray<Operand>& parts;
  std::vector<Operand>& operands;  // of the call, phi or switch being made
  Locals& locals;
};

}  // namespace usm::llvm
