#pragma once

#include <algorithm>

#include "isa/portable/evaluate.h"

namespace usm::portable {

// The meaning of each instruction on vectors for which isArithmetic or isOnLanes holds, one lane of the
// result at a time. No operand has a lane of more than 64 bits. `read(use, lane)` gives an immediate, and a
// scalar is its own lane 0. It allocates nothing.
template <class Read>
class LaneEvaluator {
 public:
  LaneEvaluator(Opcode opcode, Type result, std::span<const Operand> uses, Read read)
      : opcode_(opcode),
        lane_(laneTypeOf(result)),
        uses_(uses),
        read_(read),
        count_(laneCountOf(uses[0].type)) {}

  // Nothing where `evaluate` gives nothing.
  std::optional<Operand> operator()(unsigned lane) const {
    if (isReduction(opcode_)) return reduce(0, 1);
    switch (opcode_) {
      case Splat: return read_(0, 0);
      case Build: return read_(lane, 0);
      case Extract: return read_(0, static_cast<unsigned>(bitsAt(1, 0) % count_));
      case Insert: return lane == bitsAt(2, 0) % count_ ? read_(1, 0) : read_(0, lane);
      case Shuffle: return pick(uses_[2 + lane].value);
      case Swizzle:
        return bitsAt(1, lane) < count_ ? read_(0, static_cast<unsigned>(bitsAt(1, lane))) : number(0);
      case Blend: return number((bitsAt(0, lane) & bitsAt(1, lane)) | (~bitsAt(0, lane) & bitsAt(2, lane)));
      case SignBits: return signBits();
      case Bitcast: return reinterpret(lane);
      default: return compute(lane);
    }
  }

 private:
  Operand number(uint64_t bits) const { return Operand::constant(lane_, static_cast<int64_t>(bits)); }
  uint64_t bitsAt(size_t use, unsigned lane) const {
    return zeroExtend(read_(use, lane).value, laneBitsOf(uses_[use].type));
  }
  Operand pick(int64_t index) const {
    const auto position = static_cast<unsigned>(index);
    return index == anyLane ? number(0) : read_(position / count_, position % count_);
  }

  // Of the lanes from `first` on that are `stride` apart.
  Operand reduce(unsigned first, unsigned stride) const {
    if (first + stride >= count_) return read_(0, first);
    const std::array halves{reduce(first, 2 * stride), reduce(first + stride, 2 * stride)};
    return evaluate(reductionSteps[opcode_], lane_, halves).value();
  }

  Operand signBits() const {
    uint64_t bits = 0;
    for (unsigned i = 0; i < count_; i++) bits |= bitsAt(0, i) >> (laneBitsOf(uses_[0].type) - 1) << i;
    return number(bits);
  }

  Operand reinterpret(unsigned lane) const {
    const unsigned from = laneBitsOf(uses_[0].type);
    uint64_t bits = 0;
    for (unsigned done = 0; done < bitsOf(lane_);) {
      const unsigned position = lane * bitsOf(lane_) + done;
      bits |= bitsAt(0, position / from) >> position % from << done;
      done += from - position % from;
    }
    return number(bits);
  }

  std::optional<Operand> compute(unsigned lane) const {
    std::array<Operand, 3> operands;
    for (size_t i = 0; i < uses_.size(); i++) operands[i] = read_(i, isVector(uses_[i].type) ? lane : 0);
    const std::optional<Operand> result = evaluate(opcode_, lane_, std::span(operands).first(uses_.size()));
    if (result && isComparison(opcode_)) return number(result->value != 0 ? UINT64_MAX : 0);
    return result;
  }

  const Opcode opcode_;
  const Type lane_;
  const std::span<const Operand> uses_;
  const Read read_;
  const unsigned count_;  // of the first operand's lanes
};

}  // namespace usm::portable
