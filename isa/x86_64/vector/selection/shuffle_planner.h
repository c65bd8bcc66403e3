// Finds short sequences of instructions for shuffles.
//
// A shuffle is a mask of 16 or 32 bytes, each of which is a byte of one of two sources, zero, or anything.
// That hides the type of the lanes, so one instruction matches whatever moves the bytes as it does. If none
// does, several strategies each split the mask into simpler ones, and the cheapest outcome wins. One strategy
// at each level always succeeds. The planner only builds a graph of steps, so trying costs no code: `emit`
// writes the steps that the chosen one needs.
//
// Nearly all instructions of 256 bits do the same to each half. shuffle_planner.cpp plans for one half, and
// shuffle_halves.cpp brings the bytes into the right halves.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "isa/x86_64/vector/selection/writer.h"

namespace usm::x86_64 {

class ShufflePlanner {
 public:
  using Mask = portable::ShuffleMask;
  using Plan = Id<struct ShuffleStepTag>;  // invalid where a strategy fails
  using Sources = std::array<Plan, 2>;

  // The writer only says whether the lanes are floats.
  explicit ShufflePlanner(const VectorWriter& writer) : w_(writer) {}

  // The pattern that takes lanes of `size` bytes from each source in turn, from the byte `start` on.
  static auto unpacking(unsigned size, unsigned start) {
    return [=](unsigned i) {
      return static_cast<int>(i / size % 2 * second + start + i / (2 * size) * size + i % size);
    };
  }

  Plan input(const Operand& value);
  // The mask may have any count of bytes.
  Plan shuffle(Mask mask, Sources sources);
  // The lowest byte of each doubleword of four registers.
  Plan truncateFour(const std::array<Operand, 4>& values, bool isWide);
  // The first, unless the second costs less.
  Plan cheaper(Plan first, Plan second);
  Operand emit(Plan plan);

 private:
  enum class Kind : uint8_t { Input, Constant, Load, Unary, Binary, Shift, Blend, UpperHalf, ClearUpperHalf };
  struct Step {
    Kind kind;
    Vec mnemonic = noVec;
    bool isWide = false;
    std::array<Plan, 3> operands{};
    std::optional<unsigned> immediate{};
    Operand value{};  // of an input, or once it is emitted
    LoadedBytes loaded{};
    portable::VectorConstant constant{};
    uint32_t visit = 0;
    unsigned readerCount = 0;
  };
  // While it lives, the steps that are added have 256 bits, or 128.
  class Width {
   public:
    Width(ShufflePlanner& planner, bool isWide)
        : planner_(planner), wasWide_(std::exchange(planner.isWide_, isWide)) {}
    Width(const Width&) = delete;
    ~Width() { planner_.isWide_ = wasWide_; }

   private:
    ShufflePlanner& planner_;
    bool wasWide_;
  };
  static constexpr int any = portable::anyLane;
  static constexpr int zeroed = Mask::zeroLane;
  static constexpr int second = Mask::secondSource;

  // shuffle_steps.cpp
  Plan add(Kind kind, Vec mnemonic, std::array<Plan, 3> operands, std::optional<unsigned> immediate = {});
  Plan unary(Vec mnemonic, Plan source, std::optional<unsigned> immediate = {}) {
    return add(Kind::Unary, mnemonic, {source}, immediate);
  }
  Plan binary(Vec mnemonic, Sources sources, std::optional<unsigned> immediate = {}) {
    return add(Kind::Binary, mnemonic, {sources[0], sources[1]}, immediate);
  }
  Plan shift(Vec mnemonic, Plan source, unsigned count) {
    return add(Kind::Shift, mnemonic, {source}, count);
  }
  Plan constant(const portable::VectorConstant& value);
  Plan zero() { return constant({.size = isWide_ ? 32U : 16U}); }
  // For an instruction that can only read memory, and an input that has loaded bytes.
  Plan load(Vec mnemonic, Plan loaded, Plan first = {});
  // The function is asked for `count` bytes, which repeat to fill the register.
  template <class ByteOf>
  Plan bytes(unsigned count, ByteOf byteOf) {
    portable::VectorConstant value{.size = isWide_ ? 32U : 16U};
    for (unsigned i = 0; i < value.size; i++) value.setLane(8, i, byteOf(i % count));
    return constant(value);
  }
  unsigned costOf(const Step& step) const;
  // Whether it is as short as a plan can be for a mask that no one instruction gives.
  bool isShort(Plan plan, Sources sources) const;
  unsigned visit(Plan plan);
  Operand emitStep(Plan plan);
  VectorWriter writer(bool isWide) const { return w_.as(isWide ? Type::V256 : Type::V128); }
  bool has(size_t feature) const { return w_.has(feature); }
  bool usesFloats() const { return hasFloatLanes(w_.type()) || (isWide_ && !has(feature::Avx2)); }
  Vec either(Vec ofIntegers, Vec ofFloats) const { return usesFloats() ? ofFloats : ofIntegers; }
  unsigned loadedBytesOf(Plan plan) const;
  // Leaves a mask that reads the first source if it reads any, and the second only if that is another.
  static void normalize(Mask& mask, Sources& sources);
  // The bytes that come from one source, as a mask for it alone, with `rest` for those from the other.
  static Mask partOf(const Mask& mask, unsigned side, int rest);
  // The blend of those two parts.
  static Mask sidesOf(const Mask& mask);
  // The sources for which an instruction with this pattern gives the mask. Either may be a zero.
  template <class Pattern>
  std::optional<Sources> bind(const Mask& mask, Sources sources, Pattern pattern);

  // shuffle_instructions.cpp: one instruction, or none
  Plan oneInstruction(const Mask& mask, Sources sources);
  Plan broadcast(const Mask& mask, Plan source);
  Plan permuteByImmediate(const Mask& mask, Plan source);
  Plan extendWithZeros(const Mask& mask, Plan source);
  Plan shiftBytes(const Mask& mask, Plan source);
  Plan blendByImmediate(const Mask& mask, Sources sources);
  Plan unpack(const Mask& mask, Sources sources);
  Plan unpackOf(unsigned size, bool isHigh, Sources sources);
  Plan alignBytes(const Mask& mask, Sources sources);
  Plan shuffleFloats(const Mask& mask, Sources sources);
  Plan insertFloat(const Mask& mask, Sources sources);
  Plan shuffleBytes(const Mask& mask, Plan source);

  // shuffle_planner.cpp
  Plan inHalf(Mask mask, Sources sources);
  Plan ofOneSource(const Mask& mask, Plan source);
  Plan ofTwoSources(const Mask& mask, Sources sources);
  Plan blend(const Mask& mask, Sources sources);
  Plan thenClear(const Mask& mask, Sources sources);
  Plan pack(const Mask& mask, Sources sources);
  Plan packLanes(unsigned size, unsigned stride, unsigned offset, Sources sources);
  Plan interleave(const Mask& mask, Sources sources);
  Plan interleavedPart(Mask mask, Sources sources, bool mayExtend);
  Plan combineThenPermute(const Mask& mask, Sources sources);
  Plan permuteCombination(const Mask& mask, const Mask& combination, Sources sources);
  Plan shuffleFloatsTwice(const Mask& mask, Sources sources);
  Plan permuteWords(const Mask& words, Plan source);
  Plan permuteWordsInQuads(const Mask& words, Plan source);
  Plan permuteBytesAsWords(const Mask& mask, Plan source);

  // shuffle_halves.cpp
  Plan intoOneHalf(Mask mask, Sources sources);
  Plan intoBothHalves(Mask mask, Sources sources);
  Plan inBothHalves(Mask mask, Sources sources);
  Plan moveHalves(const Mask& halves, Sources sources);
  Plan permuteAcross(const Mask& mask, Plan source);
  Plan gatherHalvesFirst(const Mask& mask, Sources sources);
  Plan gatherQuadsFirst(const Mask& mask, Plan source);
  Plan placeQuadsLast(const Mask& mask, Sources sources);
  Plan placeHalvesLast(const Mask& mask, Sources sources);

  VectorWriter w_;
  IdVector<Plan, Step> steps_;
  bool isWide_ = false;
  uint32_t visit_ = 0;
  unsigned nesting_ = 0;  // of the strategies that are splitting a mask
};

template <class Pattern>
auto ShufflePlanner::bind(const Mask& mask, Sources sources, Pattern pattern) -> std::optional<Sources> {
  constexpr int unbound = -1;
  constexpr int toZero = 2;
  std::array sides{unbound, unbound};
  for (unsigned i = 0; i < mask.count; i++) {
    const int given = static_cast<int>(pattern(i));
    if (mask[i] == any || (mask[i] == zeroed && given == zeroed)) continue;
    if (given < 0 || (mask[i] != zeroed && Mask::positionOf(mask[i]) != Mask::positionOf(given))) return {};
    const int wanted = mask[i] == zeroed ? toZero : static_cast<int>(Mask::sideOf(mask[i]));
    int& side = sides[Mask::sideOf(given)];
    if (side != unbound && side != wanted) return {};
    side = wanted;
  }
  Sources bound;
  for (size_t i = 0; i < bound.size(); i++) {
    const int side = sides[i] == unbound ? std::max(sides[1 - i], 0) : sides[i];
    bound[i] = side == toZero ? zero() : sources[static_cast<size_t>(side)];
  }
  return bound;
}

// The first of at most `capacity` places that holds the item, which is added if it is new.
template <size_t capacity>
struct Places {
  std::array<int, capacity> items{};
  unsigned count = 0;

  std::optional<unsigned> of(int item) {
    for (unsigned i = 0; i < count; i++) {
      if (items[i] == item) return i;
    }
    if (count == capacity) return std::nullopt;
    items[count] = item;
    return count++;
  }
  int operator[](unsigned i) const { return i < count ? items[i] : portable::anyLane; }
};

}  // namespace usm::x86_64
