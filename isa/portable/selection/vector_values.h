#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "isa/portable/opcodes.h"

// What the selectors of all vector units know of constants and shuffles.
namespace usm::portable {

constexpr unsigned widestVectorBytes = 32;

// The bytes of a register vector, as they would lie in memory. An undefined one is zero here.
struct VectorConstant {
  std::array<char, widestVectorBytes> bytes{};
  uint32_t definedBytes = 0;  // a bit for each
  unsigned size = 0;

  static VectorConstant splat(unsigned size, unsigned laneBits, int64_t value);

  std::string_view view() const { return {bytes.data(), size}; }
  int64_t lane(unsigned laneBits, unsigned index) const;  // sign-extended
  void setLane(unsigned laneBits, unsigned index, int64_t value);
  // What all lanes of that width hold, sign-extended, where they are defined.
  std::optional<int64_t> uniformValue(unsigned laneBits) const;
  bool isZero() const { return uniformValue(8) == 0; }
  bool isAllOnes() const { return uniformValue(8) == -1; }
};

// For each lane of a shuffle's result: anyLane, zeroLane, a lane of the first source, or secondSource plus a
// lane of the second. The sources may have another count of lanes than the result.
struct ShuffleMask {
  static constexpr int zeroLane = -2;
  static constexpr int secondSource = widestVectorBytes;

  std::array<int8_t, widestVectorBytes> lanes{};
  unsigned count = 0;

  template <class LaneOf>
  static ShuffleMask of(unsigned count, LaneOf laneOf) {
    ShuffleMask mask{.count = count};
    for (unsigned i = 0; i < count; i++) mask.set(i, static_cast<int>(laneOf(i)));
    return mask;
  }
  static constexpr unsigned sideOf(int lane) { return lane >= secondSource ? 1 : 0; }
  static constexpr unsigned positionOf(int lane) { return static_cast<unsigned>(lane) % secondSource; }

  int operator[](unsigned i) const { return lanes[i]; }
  void set(unsigned i, int lane) { lanes[i] = static_cast<int8_t>(lane); }

  bool reads(unsigned side) const;
  bool hasZeros() const;
  // Whether each lane is anyLane or what the function gives for its index.
  template <class LaneOf>
  bool matches(LaneOf laneOf) const {
    for (unsigned i = 0; i < count; i++) {
      if (lanes[i] != anyLane && lanes[i] != static_cast<int>(laneOf(i))) return false;
    }
    return true;
  }
  // The same, with `change` applied to each lane that comes from a source.
  template <class Change>
  ShuffleMask mapped(Change change) const {
    return of(count,
              [&](unsigned i) { return lanes[i] < 0 ? int{lanes[i]} : static_cast<int>(change(lanes[i])); });
  }

  // For sources that have changed places.
  ShuffleMask commuted() const;
  // The same shuffle, of lanes that are `factor` times as narrow, or as wide if it keeps those whole.
  ShuffleMask narrowed(unsigned factor) const;
  std::optional<ShuffleMask> widened(unsigned factor) const;
};

}  // namespace usm::portable
