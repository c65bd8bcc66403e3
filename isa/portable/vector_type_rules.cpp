// The type rules of the instructions that compute with vectors.
#include "isa/portable/operand_check.h"

namespace usm::portable {
namespace {

class VectorCheck : OperandCheck {
 public:
  using OperandCheck::OperandCheck;

  void run() const {
    for (const Operand& use : uses_) require(!use.isBlock(), "takes no label");
    if (!knowsTypes_) return;
    if (isIntrinsic(opcode_)) return require(!uses_.empty() && uses_[0].isImmediate(), "needs a name");
    if (isMaskedAccess(opcode_)) return checkMaskedAccess();
    if (opcode_ == Join || opcode_ == Split) return checkParts();
    require(defs_.size() == 1, "has one target");
    isArithmetic(opcode_) ? checkLanewise() : checkOnLanes();
  }

 private:
  void vector(const Operand& operand) const { expect(isVector(operand.type), operand, "a vector"); }
  void scalar(const Operand& operand) const {
    expect(isIntegerUpTo(operand.type, 64), operand, "an integer of at most 64 bits");
  }
  void kindOfLanes(const Operand& operand) const {
    if (takesIntegers(opcode_)) integerLanes(operand);
    if (takesFloats(opcode_)) floatLanes(operand);
  }
  void maskFor(const Operand& mask, Type data) const {
    if (mask.type != withIntegerLanes(data)) same(mask, withLanesOf(data, Type::I1));
  }

  void checkLanewise() const {
    counts(1, operandCountOf(opcode_));
    const Operand& result = defs_[0];
    const Operand& first = uses_[0];
    if (opcode_ == Bitcast)
      return require(bitsOf(result.type) == bitsOf(first.type), "needs two types with one number of bits");
    if (opcode_ == Select) {
      vector(result);
      isVector(first.type) ? same(first, withLanesOf(result.type, Type::I1)) : scalar(first);
      same(uses_[1], result.type);
      return same(uses_[2], result.type);
    }
    vector(first);
    if (isConversion(opcode_)) {
      vector(result);
      require(laneCountOf(result.type) == laneCountOf(first.type), "keeps the number of lanes");
      return convertsLanes(result, first);
    }
    kindOfLanes(first);
    isComparison(opcode_) ? maskFor(result, first.type) : same(first, result.type);
    if ((isShift(opcode_) || isRotation(opcode_)) && !isVector(uses_[1].type)) return scalar(uses_[1]);
    for (const Operand& use : uses_) same(use, first.type);
    if (opcode_ == BSwap) expect(!isMask(first.type), first, "whole bytes");
  }

  void checkOnLanes() const {
    const Operand& result = defs_[0];
    const Type lane = laneTypeOf(result.type);
    if (isReduction(opcode_) || opcode_ == Extract || opcode_ == SignBits) return checkScalarOfVector();
    vector(result);
    switch (opcode_) {
      case Splat:
      case Build:
        counts(1, opcode_ == Splat ? 1 : laneCountOf(result.type));
        for (const Operand& use : uses_) same(use, lane);
        return;
      case Insert:
        counts(1, 3);
        same(uses_[0], result.type);
        same(uses_[1], lane);
        return scalar(uses_[2]);
      case Shuffle: return checkShuffle();
      case Swizzle:
        counts(1, 2);
        integerLanes(result);
        same(uses_[0], result.type);
        return same(uses_[1], result.type);
      default:
        counts(1, 3);
        same(uses_[0], withIntegerLanes(result.type));
        same(uses_[1], result.type);
        return same(uses_[2], result.type);
    }
  }

  void checkScalarOfVector() const {
    counts(1, opcode_ == Extract ? 2 : 1);
    const Operand& whole = uses_[0];
    vector(whole);
    kindOfLanes(whole);
    if (opcode_ == Extract) scalar(uses_[1]);
    if (opcode_ != SignBits) return same(defs_[0], laneTypeOf(whole.type));
    scalar(defs_[0]);
    require(bitsOf(defs_[0].type) >= laneCountOf(whole.type), "needs a bit in its target for each lane");
  }

  void checkShuffle() const {
    counts(1, 2 + laneCountOf(defs_[0].type));
    vector(uses_[0]);
    same(uses_[0], withLanesOf(uses_[0].type, laneTypeOf(defs_[0].type)));
    same(uses_[1], uses_[0].type);
    const int64_t highest = 2 * int64_t{laneCountOf(uses_[0].type)} - 1;
    for (const Operand& index : uses_.subspan(2)) {
      same(index, Type::I32);
      if (!index.isImmediate() || index.value < anyLane || index.value > highest)
        fail(instruction_.location, "'shuffle' needs constants from {} to {} for its lanes", anyLane,
             highest);
    }
  }

  void checkMaskedAccess() const {
    const bool loads = opcode_ == MaskedLoad || opcode_ == Gather;
    counts(loads ? 1 : 0, 3);
    const Operand& data = uses_[loads ? 2 : 1];
    expect(isVector(data.type) && !isMask(data.type), data, "a vector that is no mask");
    if (loads) same(data, defs_[0].type);
    same(uses_[0], opcode_ == Gather || opcode_ == Scatter ? withLanesOf(data.type, Type::I64) : Type::I64);
    maskFor(uses_[loads ? 1 : 2], data.type);
  }

  void checkParts() const {
    const auto whole = opcode_ == Join ? defs_ : uses_;
    require(whole.size() == 1, opcode_ == Join ? "has one target" : "has one operand");
    vector(whole[0]);
    uint64_t size = 0;
    for (const Operand& part : opcode_ == Join ? uses_ : defs_) {
      const unsigned bits = bitsOf(part.type);
      expect(!isWide(part.type) && !isMask(part.type) && bits >= 8 && std::has_single_bit(bits), part,
             "a part that fills its bytes");
      size += bits / 8;
    }
    require(size == accessedBytesOf(whole[0].type), "needs parts with as many bytes as the vector");
  }

  const Opcode opcode_ = instruction_.opcode;
};

}  // namespace

void verifyVectorInstruction(const Function& function, InstructionId id, bool knowsTypes) {
  VectorCheck(function, id, knowsTypes).run();
}

}  // namespace usm::portable
