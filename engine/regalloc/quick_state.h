#pragma once

#include "engine/regalloc/allocation.h"
#include "engine/regalloc/register_contents.h"

namespace usm {

// Which value is in which register at the point that the quick allocator has reached, and the policy
// for choosing and freeing registers.
class RegisterState : public RegisterContents {
 public:
  using Position = LiveIntervals::Position;

  void reset(const Function& function, const RegisterFile& file, const BlockOrder& order,
             LiveIntervals& intervals, Allocation& allocation);
  void startBlock(BlockId block);
  void startInstruction(InstructionId id) {
    instruction_ = id;
    position_++;
  }
  Position position() const { return position_; }

  bool outlives(RegisterId value) const { return (*intervals_)[value].end > position_; }
  void noteUse(RegisterId value) { values_[value].lastUse = position_; }
  // Tells a phi, and through it its other inputs, where this value was put.
  void noteDefinition(RegisterId value, MachineRegister reg);

  void finishUses() {}
  void bring(RegisterId value, MachineRegister reg);
  void define(RegisterId value, MachineRegister reg) {
    occupy(reg, value);
    noteDefinition(value, reg);
    allocation_->values[value].definition = instruction_;
    allocation_->values[value].firstRegister = reg;
  }
  void shelterFromCall(RegisterMask excluded);
  bool prefersSwap(const Operand& /*def*/, RegisterId first, RegisterId second) const {
    return outlives(first) && !outlives(second);
  }
  static bool prefersCopy(RegisterId /*result*/, MachineRegister /*source*/) { return false; }

  // The best of the free registers among `candidates`, or none.
  MachineRegister pickFree(RegisterId value, RegisterMask candidates) const;
  // A free register of the value's bank outside `excluded`. If there is none, the value that is needed
  // last gives up its own.
  MachineRegister take(RegisterId value, RegisterMask excluded, Location location);
  bool isUsedInCurrentLoop(RegisterId value);

 private:
  struct Value {
    Position lastUse = 0;
    MachineRegister preferred = noMachineRegister;  // of a phi
  };

  uint64_t distanceToNextUse(RegisterId value);

  Allocation* allocation_ = nullptr;
  const BlockOrder* order_ = nullptr;
  LiveIntervals* intervals_ = nullptr;
  IdVector<RegisterId, Value> values_;
  BlockId block_;
  InstructionId instruction_;
  Position position_ = 0;
  Position blockEnd_ = 0;
  Position loopStart_ = 0;  // of the innermost loop; an empty range outside loops
  Position loopEnd_ = 0;
};

}  // namespace usm
