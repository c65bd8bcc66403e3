#pragma once

#include <unordered_map>

#include "isa/portable/selection/calling_convention.h"

namespace usm::portable {

// Moves the vectors that cross calls to and from memory. One that no register holds has been left whole by
// the legaliser, and gets a *home* in memory that is written once: a slot, or the place where it arrived. No
// phi has such a vector, so its home always holds the value that a use means.
class VectorHomes {
 public:
  void start(const TargetMachine& machine, const CallingConvention& convention);
  bool isInRegister(Type vector) const;

  // Of its bytes, which must not be changed. An undefined vector has an undefined address.
  Operand addressOf(const LoweringBuilder& builder, const Operand& vector);
  // `address` has room for all of the vector's size.
  void store(const LoweringBuilder& builder, const Operand& address, const Operand& vector);
  // Gives `target` the bytes at an address, which stay as they are until this code runs again.
  void define(const LoweringBuilder& builder, const Operand& target, const Operand& address);
  // Copies a vector or an aggregate.
  void copy(const LoweringBuilder& builder, const Operand& to, const Operand& from, Type type) const;
  // Takes the `join` or `split` that the builder is before.
  void lowerJoinOrSplit(const LoweringBuilder& builder);

  // A slot of at least 16 bytes, whose address takes no instruction to make.
  static Operand newSlotFor(const LoweringBuilder& builder, Type vector);

 private:
  unsigned registerBits() const;

  const TargetMachine* machine_ = nullptr;
  const CallingConvention* convention_ = nullptr;
  std::unordered_map<uint32_t, Operand> homes_;  // by register
};

}  // namespace usm::portable
