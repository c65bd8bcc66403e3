#pragma once

#include <optional>
#include <vector>

#include "engine/ir/replacements.h"
#include "engine/plugin/vector_unit.h"
#include "isa/portable/wide/word_builder.h"

namespace usm::portable {

using Operands = std::vector<Operand>;

// Writes vector instructions of any type, and knows what has become of the values that are legal already.
//
// A vector that no register holds consists of *parts* of one type: register vectors, of which the last may
// end in padding, or single lanes. Padding holds anything. With a vector unit, a mask has no parts of its
// own, and stands for a full mask.
class VectorBuilder : public WordBuilder {
 public:
  // Where a lane comes from: a scalar, or a lane of a vector.
  struct Origin {
    Operand value;
    unsigned lane = 0;
  };

  void start(Function& target, const TargetMachine& machine);

  // What the machine has.

  unsigned registerBits() const { return registerBits_; }
  unsigned lanesPerPart(Type type) const;
  Type partTypeOf(Type type) const;
  unsigned partCountOf(Type type) const { return (laneCountOf(type) - 1) / lanesPerPart(type) + 1; }
  bool hasScalarParts(Type type) const { return lanesPerPart(type) == 1; }
  bool fitsRegister(Type type) const {
    return !isVector(type) || (!isMask(type) && partTypeOf(type) == type);
  }
  bool standsForFullMask(Type type) const { return isMask(type) && registerBits_ != 0; }

  // Whether the target selects the instruction as it is.
  bool selects(Opcode opcode, Type result, OperandList uses) const;
  // The most lanes of an operation on lanes that registers hold at once.
  unsigned lanesThatFit(Type result, OperandList uses) const;
  // The most that the target selects at once, or 0.
  unsigned lanesSelected(Opcode opcode, Type result, OperandList uses) const;
  // Whether it selects the operation on operands of this type, whole or in pieces.
  bool has(Opcode opcode, Type type) const;
  bool hasConversion(Opcode opcode, Type to, Type from) const {
    return lanesSelected(opcode, to, {anyValue(from)}) != 0;
  }
  // An operand to ask questions with.
  static Operand anyValue(Type type) { return Operand::of(RegisterId(0), type); }

  // What has become of values.

  Operand resolved(Operand value);
  // The instruction is legal, and stays.
  void settle(InstructionId id);
  bool isSettled(InstructionId id) const { return id.index < isSettled_.size() && isSettled_[id] != 0; }
  // Writes such an instruction.
  Operand computeSettled(Opcode opcode, Type type, OperandList uses);
  // Of the settled instruction that defines it. Phi stands for all of which nothing is known.
  Opcode opcodeOf(const Operand& value) const;
  Operand operandOf(const Operand& value, size_t index);
  Origin originOf(Operand vector, unsigned lane);
  // The lanes as immediates, with zero for those that are undefined.
  std::optional<Operands> constantLanesOf(const Operand& vector);
  // The scalar that is known to be in each lane, or none.
  Operand splatOf(const Operand& vector);
  bool isSplatOf(const Operand& vector, int64_t value) { return isConstant(splatOf(vector), value); }

  // Taking values apart, and putting them together. What is known already costs no instruction.

  Operand laneOf(const Operand& vector, unsigned lane);
  Operand partOf(const Operand& vector, unsigned index);
  Operands partsOf(const Operand& vector);
  // `count` is a power of two that divides `first` and is no more than a part's.
  Operand chunkOf(const Operand& vector, unsigned first, unsigned count);
  Operand fromParts(Type type, const Operands& parts);
  Operand fromChunks(Type type, Operands chunks);
  Operand fromLanes(Type type, const Operands& lanes);
  // The constant whose lanes `valueOf(index)` gives.
  template <class ValueOf>
  Operand tabulate(Type type, ValueOf valueOf) {
    Operands lanes;
    for (unsigned i = 0; i < laneCountOf(type); i++)
      lanes.push_back(Operand::constant(laneTypeOf(type), static_cast<int64_t>(valueOf(i))));
    return fromLanes(type, lanes);
  }
  // The shuffle whose indices `indexOf(lane)` gives.
  template <class IndexOf>
  Operand permute(const Operand& first, const Operand& second, unsigned count, IndexOf indexOf) const {
    std::vector<int> lanes;
    for (unsigned i = 0; i < count; i++) lanes.push_back(static_cast<int>(indexOf(i)));
    return shuffle(first, second, lanes);
  }
  template <class IndexOf>
  Operand permute(const Operand& vector, IndexOf indexOf) const {
    return permute(vector, Operand::undefined(vector.type), laneCountOf(vector.type), indexOf);
  }
  Operand withPart(const Operand& vector, unsigned index, const Operand& part);
  // The same bits in integer lanes of this width.
  Operand withLaneBits(const Operand& vector, unsigned bits) const {
    return reinterpret(vector, vectorType(integerType(bits), bitsOf(vector.type) / bits));
  }

  Operand maskFor(const Operand& fullMask);
  // At whatever width it has.
  Operand fullMaskOf(const Operand& mask);

  // Gives a register that stays whole, such as a parameter, the parts or the full mask of `value`.
  void share(const Operand& whole, const Operand& value);

  Replacements replacements;

 private:
  struct Value {
    InstructionId definition;
    uint32_t firstPage = UINT32_MAX;  // into pages_
    Operand fullMask;
  };
  // Vectors share pages of parts, so that a chain of inserts does not take quadratic room.
  static constexpr unsigned partsPerPage = 64;

  Value valueOf(const Operand& value) const {
    return value.isRegister() && value.id < values_.size() ? values_[value.reg()] : Value();
  }
  Value& edit(const Operand& value);
  bool hasParts(const Operand& value) const { return valueOf(value).firstPage != UINT32_MAX; }

  const TargetMachine* machine_ = nullptr;
  const VectorUnit* unit_ = nullptr;
  unsigned registerBits_ = 0;
  IdVector<RegisterId, Value> values_;
  IdVector<InstructionId, uint8_t> isSettled_;
  std::vector<uint32_t> pages_;  // into parts_
  Operands parts_;
};

}  // namespace usm::portable
