#pragma once

#include "engine/regalloc/live_intervals.h"
#include "engine/regalloc/register_contents.h"

namespace usm {

// The quick allocator's policy for choosing and freeing registers. It is the state of an OperandPlacer.
//
// It records no spills: a value that is ever reloaded is spilled at its definition, so evicting one is free.
class QuickState : public RegisterContents {
 public:
  void reset(const Function& function, const RegisterFile& file, const BlockOrder& order,
             LiveIntervals& intervals, Allocation& allocation);
  void startBlock(BlockId block);
  void startInstruction(InstructionId id) {
    instruction_ = id;
    position_++;
  }

  bool outlives(RegisterId value) const { return (*intervals_)[value].end > position_; }
  void noteUse(RegisterId value) { values_[value].lastUse = position_; }
  // Tells a phi, and through it its other inputs, where this value was put.
  void noteDefinition(RegisterId value, MachineRegister reg);

  void finishUses() {}

  void define(RegisterId value, MachineRegister reg) {
    occupy(reg, value);
    noteDefinition(value, reg);
    Allocation::Value& decided = allocation_->values[value];
    decided.definition = instruction_;
    decided.block = block_;
    decided.firstRegister = reg;
  }
  void preserveAcrossCall(const Convention& callee, RegisterMask excluded);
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

  const BlockOrder* order_ = nullptr;
  LiveIntervals* intervals_ = nullptr;
  IdVector<RegisterId, Value> values_;

  Position blockEnd_ = 0;
  Position loopStart_ = 0;  // of the innermost loop; an empty range outside loops
  Position loopEnd_ = 0;
};

}  // namespace usm
