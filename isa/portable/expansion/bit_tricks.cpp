#include "isa/portable/expansion/bit_tricks.h"

namespace usm::portable {
namespace {

// Runs of `length` ones and of as many zeros, in turn, from the lowest bit.
int64_t stripesOf(unsigned length) {
  return static_cast<int64_t>(UINT64_MAX / ((uint64_t{1} << length) + 1));
}

}  // namespace

Operand swapFields(const Builder& builder, const Operand& value, unsigned length) {
  const Operand stripes = builder.constant(value.type, stripesOf(length));
  const Operand upper = builder.binary(And, builder.binary(Shr, value, length), stripes);
  const Operand lower = builder.binary(Shl, builder.binary(And, value, stripes), length);
  return builder.binary(Or, lower, upper);
}

// Sums neighbouring fields of 1, 2 and 4 bits.
Operand countOnesOfBytes(const Builder& builder, const Operand& value) {
  Operand sums = builder.binary(Sub, value, builder.binary(And, builder.binary(Shr, value, 1), stripesOf(1)));
  const Operand pairs = builder.constant(value.type, stripesOf(2));
  const Operand upper = builder.binary(And, builder.binary(Shr, sums, 2), pairs);
  sums = builder.binary(Add, builder.binary(And, sums, pairs), upper);
  return builder.binary(And, builder.binary(Add, sums, builder.binary(Shr, sums, 4)), stripesOf(4));
}

Operand smearRight(const Builder& builder, Operand value, unsigned width) {
  for (unsigned distance = 1; distance < width; distance *= 2)
    value = builder.binary(Or, value, builder.binary(Shr, value, distance));
  return value;
}

Operand trailingZerosOf(const Builder& builder, const Operand& value) {
  const Operand below = builder.binary(Add, value, -1);
  return builder.binary(And, below, builder.binary(Xor, value, -1));
}

}  // namespace usm::portable
