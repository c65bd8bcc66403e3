#pragma once

#include "formats/llvm/text/module_index.h"
#include "isa/portable/builder.h"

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

using portable::word;

// Adds portable instructions to a function.
struct Emitter : portable::Builder {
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

  Operand negation(const Operand& flag) const { return binary(portable::Xor, flag, 1); }
  // For a cast between a pointer and an integer, through which llvm.objectsize must not look.
  Operand withoutObject(const Operand& address) const {
    return !index.asksObjectSizes || address.isImmediate()
               ? address
               : compute(portable::Extent, Type::I64, {address, word(-1)});
  }
  // Lays `sources` end to end, lowest first, and takes a value of `type` from the bit `start` on.
  Operand extractBits(std::span<const Operand> sources, unsigned start, Type type) const;

  // These touch exactly the bytes that LLVM's accesses do.
  Operand loadPart(Type type, const Operand& address, MemoryAccess access = {}) const;
  void storePart(const Operand& address, const Operand& operand, MemoryAccess access = {}) const;
  Value load(const IrType* type, const Operand& address, MemoryAccess access = {}) const;
  void store(const Operand& address, Value value, MemoryAccess access = {}) const;
  // The address of a new copy in memory.
  Operand spill(Value value) const;

  const ModuleIndex& index;
  TypeStore& types;
  FlatArray<Operand>& parts;
  std::vector<Operand>& operands;  // of the call, phi or switch being made
  Locals& locals;
};

}  // namespace usm::llvm
