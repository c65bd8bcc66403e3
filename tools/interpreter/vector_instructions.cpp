// What an instruction does if it has a vector. A vector lies in the frame as it does in memory.
#include "isa/portable/evaluate_lanes.h"
#include "tools/interpreter/activation.h"

namespace usm::interpreter {

using namespace portable;

class Activation::VectorStep {
 public:
  VectorStep(Activation& activation, const Step& step) : activation_(activation), step_(step) {}

  void run() {
    switch (opcode_) {
      case core::Copy:
      case Hide:
      case Freeze:
      case Bitcast:
      case Join:
      case Split: return moveBytes();
      case Load: return give(step_.defs[0], activation_.addressIn(step_.uses[0]));
      case Store: return copyOut(step_.uses[1], activation_.addressIn(step_.uses[0]));
      case MaskedLoad:
      case Gather: return loadMasked();
      case MaskedStore:
      case Scatter: return storeMasked();
      case VaArg: return takeVariadic();
      case IsConstant: return activation_.write(step_.defs[0], 0);
      case Barrier: return;
      case Assembly:
      case PureAssembly: activation_.machine_.stop(step_.location, "assembly cannot be interpreted");
      case Intrinsic:
      case IntrinsicEffect:
        activation_.machine_.stop(step_.location, "a target's intrinsic cannot be interpreted");
      default: return compute();
    }
  }

 private:
  static size_t sizeOf(const Operand& value) { return (bitsOf(value.type) + 7) / 8; }
  uint8_t* bytesIn(const Operand& reg) const { return activation_.frame_->at(reg.value); }

  Operand laneOf(size_t use, unsigned lane) const {
    const Operand& operand = step_.uses[use];
    const Type type = laneTypeOf(operand.type);
    if (!isVector(operand.type)) return Operand::constant(type, activation_.read(operand));
    int64_t bits = 0;
    const size_t position = size_t{lane} * bitsOf(type);
    if (operand.isRegister()) std::memcpy(&bits, bytesIn(operand) + position / 8, bytesOf(type));
    return Operand::constant(type, bits >> position % 8);
  }

  // The bits after a mask's last lane become zeros.
  void copyOut(const Operand& value, uint8_t* to) const {
    const size_t size = sizeOf(value);
    if (livesInFrame(value.type) && value.isRegister()) {
      std::memcpy(to, bytesIn(value), size);
    } else {
      const int64_t word = activation_.read(value);
      std::memset(to, word < 0 ? -1 : 0, size);
      std::memcpy(to, &word, std::min(size, sizeof word));
    }
    if (const unsigned rest = bitsOf(value.type) % 8; rest != 0) to[size - 1] &= (1U << rest) - 1;
  }

  void give(const Operand& target, const uint8_t* from) const {
    if (livesInFrame(target.type)) return void(std::memcpy(bytesIn(target), from, sizeOf(target)));
    int64_t word = 0;
    std::memcpy(&word, from, sizeOf(target));
    activation_.write(target, word);
  }

  void moveBytes() {
    uint8_t* place = result_;
    for (const Operand& use : std::span(step_.uses, step_.useCount))
      copyOut(use, std::exchange(place, place + sizeOf(use)));
    place = result_;
    for (const Operand& def : std::span(step_.defs, step_.defCount))
      give(def, std::exchange(place, place + sizeOf(def)));
  }

  void compute() {
    const Operand& target = step_.defs[0];
    const LaneEvaluator evaluateLane(opcode_, target.type, {step_.uses, step_.useCount},
                                     [this](size_t use, unsigned lane) { return laneOf(use, lane); });
    const unsigned width = laneBitsOf(target.type);
    std::memset(result_, 0, sizeOf(target));
    for (unsigned lane = 0; lane < laneCountOf(target.type); lane++) {
      const std::optional<Operand> value = evaluateLane(lane);
      if (!value && isDivision(opcode_)) {
        activation_.machine_.stop(step_.location,
                                  laneOf(1, lane).value == 0
                                      ? "division by zero"
                                      : "the division of the most negative value by -1 overflows");
      }
      const int64_t bits = value ? value->value : 0;
      if (width == 1) {
        result_[lane / 8] |= static_cast<uint8_t>((bits & 1) << lane % 8);
      } else {
        std::memcpy(result_ + size_t{lane} * width / 8, &bits, (width + 7) / 8);
      }
    }
    give(target, result_);
  }

  uint8_t* addressOf(unsigned lane, size_t laneSize) const {
    if (isVector(step_.uses[0].type)) return pointerOf(laneOf(0, lane).value);
    return activation_.addressIn(step_.uses[0]) + lane * laneSize;
  }

  void loadMasked() {
    const Operand& target = step_.defs[0];
    const size_t laneSize = bytesOf(laneTypeOf(target.type));
    copyOut(step_.uses[2], result_);
    for (unsigned lane = 0; lane < laneCountOf(target.type); lane++) {
      if (laneOf(1, lane).value != 0)
        std::memcpy(result_ + lane * laneSize, addressOf(lane, laneSize), laneSize);
    }
    give(target, result_);
  }

  void storeMasked() const {
    const Type type = step_.uses[1].type;
    const size_t laneSize = bytesOf(laneTypeOf(type));
    for (unsigned lane = 0; lane < laneCountOf(type); lane++) {
      const int64_t bits = laneOf(1, lane).value;
      if (laneOf(2, lane).value != 0) std::memcpy(addressOf(lane, laneSize), &bits, laneSize);
    }
  }

  // An interpreted caller that passes a small vector leaves no argument in a register.
  void takeVariadic() const {
    const Operand& target = step_.defs[0];
    const size_t size = bytesOf(target.type);
    uint8_t* const address = activation_.addressIn(step_.uses[0]);
    VariadicList list;
    std::memcpy(&list, address, sizeof list);
    if (size <= 16 && list.floatOffset < VariadicList::floatsEnd)
      activation_.machine_.stop(step_.location, "a variadic vector from C cannot be interpreted");
    const uint8_t* const place =
        pointerOf(static_cast<int64_t>(alignUp(static_cast<uint64_t>(numberOf(list.overflow)), size)));
    give(target, place);
    list.overflow = pointerOf(numberOf(place + alignUp(size, 8)));
    std::memcpy(address, &list, sizeof list);
  }

  Activation& activation_;
  const Step& step_;
  const Opcode opcode_ = step_.trueOpcode;
  uint8_t result_[bytesOf(vectorType(Type::I64, laneCountLimit))];  // since the target may be an operand too
};

void Activation::performOnVectors(const Step& step) { VectorStep(*this, step).run(); }

}  // namespace usm::interpreter
