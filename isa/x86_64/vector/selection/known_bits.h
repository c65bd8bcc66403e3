#pragma once

#include "isa/x86_64/vector/selection/writer.h"

namespace usm::x86_64 {

// How many of the highest bits of every lane are zero, and how many are equal.
struct UpperBits {
  unsigned zeros = 0;
  unsigned equal = 1;
};

// For the writer's lanes. It looks only a few definitions deep.
UpperBits upperBitsOf(const VectorWriter& w, const Operand& value);
// A value that takes less to compute, or this one, with the same lowest bits in each lane.
Operand withSameLowBits(const VectorWriter& w, const Operand& value, unsigned count);

}  // namespace usm::x86_64
