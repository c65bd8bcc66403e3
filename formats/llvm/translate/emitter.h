#pragma once

#include <optional>
#include <span>
#include <vector>

#include "formats/llvm/translate/module_context.h"
#include "isa/portable/builder.h"

namespace usm::llvm {

class Locals;
using portable::word;

// An LLVM value.
struct Value {
  const IrType* type = nullptr;
  // The one part of a scalar or a vector. The parts of an aggregate lie in the emitter's pool, from
  // `operand.id` on.
  Operand operand;

  unsigned bits() const { return type->bits; }
};

// The portable builder, with what it takes to work on LLVM's values.
struct Emitter : portable::Builder {
  using Builder::load;
  using Builder::store;

  Operand part(const Value& value, size_t i) const {
    return value.type->isSingle() ? value.operand : parts[value.operand.id + i];
  }
  // The span lasts until a part is added.
  std::span<const Operand> partsOf(const Value& value) const {
    if (value.type->isSingle()) return {&value.operand, 1};
    return {parts.begin() + value.operand.id, value.type->partCount};
  }
  // The value whose parts lie in the pool from `first` on.
  Value valueAt(const IrType* type, size_t first) const {
    return {type, type->isSingle() ? parts[first]
                                   : Operand(0, static_cast<uint32_t>(first), Type::None, Operand::noDetail,
                                             Operand::Kind::None)};
  }
  // The value whose part i is make(i). That may emit instructions, but may make no aggregates.
  template <class Make>
  Value valueOf(const IrType* type, Make make) const {
    if (type->isSingle()) return {type, make(0)};
    const size_t first = parts.size();
    for (size_t i = 0; i < type->partCount; i++) parts.push_back(make(i));
    return valueAt(type, first);
  }
  Value memberOf(const Value& whole, const IrType::Member& path) const;
  const IrType* withLanesOf(const IrType* shape, const IrType* lane) const {
    return types.withLanesOf(shape, lane, location);
  }

  // Each value of a wide or a vector type has to come from something that calls this. It spares other
  // functions the legalisers' search.
  void noteType(Type type) const {
    function->mayHaveWideIntegers |= isWide(type);
    function->mayHaveVectors |= isVector(type);
  }
  Operand temporary(Type type) const {
    noteType(type);
    return function->addTemporary(type);
  }
  // The words are lowest first, and as many as the type has.
  Operand constant(Type type, std::span<const uint64_t> words) const;
  Operand constant(Type type, Bits128 bits) const;  // in each lane, which has at most 128 bits
  // The same, for lanes of any width. The sign is extended.
  Operand number(Type type, int64_t value) const {
    noteType(type);
    return Builder::constant(type, value);
  }
  // The inverse, of an immediate or of a constant that has just been made. Nothing for any other operand.
  std::optional<std::vector<int64_t>> wordsOfConstant(const Operand& operand) const;
  // The lane of a vector that has just been made as a splat. Any other operand comes back as it is.
  Operand laneIfUniform(const Operand& operand) const;
  // Between a wide integer and its I64 words.
  Operand join(Type type, const std::vector<Operand>& words) const;
  std::vector<Operand> split(const Operand& integer) const;

  Operand negation(const Operand& flag) const { return binary(portable::Xor, flag, 1); }
  // All ones if the integer is negative, and otherwise zero.
  Operand signOf(const Operand& integer) const {
    return binary(portable::Sar, integer, laneBitsOf(integer.type) - 1);
  }
  // For a cast between a pointer and an integer, through which llvm.objectsize must not look.
  Operand withoutObject(const Operand& address) const {
    return !context.asksObjectSizes || address.isImmediate()
               ? address
               : compute(portable::Extent, Type::I64, {address, word(-1)});
  }
  // Lays `sources` end to end, lowest first, and takes a value of `type` from the bit `start` on.
  Operand extractBits(std::span<const Operand> sources, unsigned start, Type type) const;

  // These touch exactly the bytes that LLVM's accesses do.
  Operand loadPart(Type type, const Operand& address, MemoryAccess access = {}) const;
  void storePart(const Operand& address, const Operand& operand, MemoryAccess access = {}) const;
  Value load(const IrType* type, const Operand& address, MemoryAccess access = {}) const;
  void store(const Operand& address, const Value& value, MemoryAccess access = {}) const;
  // The address of a new copy in memory.
  Operand spill(const Value& value) const;

  const ModuleContext& context;
  TypeStore& types;
  FlatArray<Operand>& parts;
  std::vector<Operand>& operands;  // of the call, phi or switch being made
  Locals& locals;
};

}  // namespace usm::llvm
