#pragma once

#include "isa/portable/builder.h"

// The steps of counting and reordering bits without branches, as in Warren's "Hacker's Delight". They take
// integers of 8, 16, 32 or 64 bits, or vectors of those.
namespace usm::portable {

// Exchanges each field of `length` bits with its neighbour.
Operand swapFields(const Builder& builder, const Operand& value, unsigned length);
// Replaces each byte by the number of its ones.
Operand countOnesOfBytes(const Builder& builder, const Operand& value);
// Sets every bit below the highest one, of the lowest `width` bits.
Operand smearRight(const Builder& builder, Operand value, unsigned width);
// Ones in the place of the trailing zeros, and nowhere else.
Operand trailingZerosOf(const Builder& builder, const Operand& value);

}  // namespace usm::portable
