#pragma once

#include "isa/portable/vector/vector_builder.h"

namespace usm::portable {

// A run of bits in scalar registers, lowest first. Bitcasts, and masks in memory, go by way of one.
struct BitString {
  Operands pieces;  // integers, with zeros above pieceBits
  unsigned pieceBits = 64;

  // An integer of `count` bits. That is a power of two up to 64, and divides `first`. Zeros follow the end.
  Operand field(VectorBuilder& out, unsigned first, unsigned count) const;
};

// The highest bit of each lane of a vector or a mask, and then zeros.
BitString signBitsOf(VectorBuilder& out, const Operand& vector);
// The value of any type that has these bits. It ignores those that follow.
Operand valueOfBits(VectorBuilder& out, Type type, const BitString& bits);

}  // namespace usm::portable
