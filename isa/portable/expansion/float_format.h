#pragma once

#include "engine/ir/type.h"

namespace usm::portable {

// One of IEEE 754's binary formats.
struct FloatFormat {
  int64_t fractionBits;
  int64_t bias;  // which is also the highest exponent

  // The bits of two to this power.
  constexpr int64_t powerOfTwo(int64_t exponent) const { return (exponent + bias) << fractionBits; }
  constexpr int64_t infinity() const { return powerOfTwo(bias + 1); }
  constexpr int64_t quietBit() const { return int64_t{1} << (fractionBits - 1); }
};

constexpr FloatFormat halfFormat{10, 15};

// Of a float, or of a vector's lanes.
constexpr FloatFormat formatOf(Type type) {
  return laneTypeOf(type) == Type::F32 ? FloatFormat{23, 127} : FloatFormat{52, 1023};
}

}  // namespace usm::portable
