#pragma once

#include <vector>

#include "engine/ir/function.h"
#include "isa/portable/opcodes.h"

namespace usm::portable {

constexpr Operand word(int64_t value) { return Operand::immediate(Type::I64, value); }

constexpr Operand laneIndex(int64_t lane) { return Operand::immediate(Type::I32, lane); }

// A value apart from its role in a call.
constexpr Operand plain(const Operand& operand) {
  return operand.withType(registerTypeOf(operand.type)).withDetail(Operand::noDetail);
}

// Writes portable instructions, for readers, dialects, passes and lowering alike.
struct Builder : Inserter {
  static Builder justBefore(Function& function, BlockId block, InstructionId id) {
    return {{&function, block, id, function[id].location}};
  }
  static Builder justAfter(Function& function, BlockId block, InstructionId id) {
    return {{&function, block, function.isPhi(id) ? function.firstAfterPhis(block) : function[id].next,
             function[id].location}};
  }
  // At the end of a new block, which is last in the layout.
  static Builder inNewBlock(Function& function, Location location, NameId name = {});
  // The same, but the block is the new entry.
  static Builder inNewEntry(Function& function);

  [[gnu::always_inline]] Operand compute(Opcode opcode, Type type, OperandList uses) const {
    const Operand result = function->addTemporary(type);
    add(opcode, {result}, uses);
    return result;
  }
  Operand unary(Opcode opcode, const Operand& value) const { return compute(opcode, value.type, {value}); }
  // A comparison gives an I1, or a mask.
  Operand binary(Opcode opcode, const Operand& left, const Operand& right) const {
    return compute(opcode, isComparison(opcode) ? withLanesOf(left.type, Type::I1) : left.type,
                   {left, right});
  }
  Operand binary(Opcode opcode, const Operand& left, int64_t right) const {
    if (right == 0 && isShift(opcode)) return left;
    if (isVector(left.type)) [[unlikely]]
      return binaryOnLanes(opcode, left, right);
    return binary(opcode, left, Operand::constant(left.type, right));
  }
  Operand select(const Operand& condition, const Operand& ifSet, const Operand& otherwise) const {
    return compute(Select, ifSet.type, {condition, ifSet, otherwise});
  }
  void copy(const Operand& to, const Operand& from) const { add(core::Copy, {to}, {from}); }
  // Extends or truncates an integer, or the lanes of a vector.
  Operand resize(const Operand& integer, Type type, bool isSigned = false) const;
  // The same bits, as another type.
  Operand reinterpret(const Operand& operand, Type type) const;

  // An immediate, or a vector with these bits in each lane.
  Operand constant(Type type, int64_t bits) const {
    return splat(type, Operand::constant(laneTypeOf(type), bits));
  }
  // For a scalar type, the lane itself.
  Operand splat(Type type, const Operand& lane) const {
    return isVector(type) ? compute(Splat, type, {lane}) : lane;
  }
  Operand extract(const Operand& vector, unsigned lane) const {
    return compute(Extract, laneTypeOf(vector.type), {vector, laneIndex(lane)});
  }
  Operand insert(const Operand& vector, const Operand& value, unsigned lane) const {
    return compute(Insert, vector.type, {vector, value, laneIndex(lane)});
  }
  Operand shuffle(const Operand& first, const Operand& second, std::span<const int> lanes) const;
  // `count` lanes, from `first` on. Those past the vector's end are unspecified.
  Operand slice(const Operand& vector, unsigned first, unsigned count) const;
  Operand concatenate(const Operand& low, const Operand& high) const;

  // The distance wraps, so it may be negative.
  Operand offset(const Operand& address, uint64_t distance) const;
  Operand load(Type type, const Operand& address, uint64_t distance = 0) const {
    return compute(Load, type, {offset(address, distance)});
  }
  void store(const Operand& address, uint64_t distance, const Operand& value) const {
    add(Store, {}, {offset(address, distance), value});
  }
  Operand stackSlot(uint64_t size, uint32_t alignment) const {
    return compute(StackSlot, Type::I64, {word(static_cast<int64_t>(size)), word(alignment)});
  }

  void jump(BlockId successor) const { add(Jump, {}, {Operand::of(successor)}); }
  // Gives the results. The arguments take the types and the passing of the callee's parameters.
  std::vector<Operand> call(SymbolId callee, std::vector<Operand> arguments) const;

 private:
  Operand binaryOnLanes(Opcode opcode, const Operand& left, int64_t right) const;
};

}  // namespace usm::portable
