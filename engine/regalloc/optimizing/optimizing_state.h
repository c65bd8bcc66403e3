#pragma once

#include "engine/regalloc/optimizing/context.h"
#include "engine/regalloc/register_contents.h"

namespace usm::regalloc {

// The optimising allocator's policy for choosing and freeing registers within a block. It is the state of an
// OperandPlacer. It records a spill wherever a live value loses its last register.
class OptimizingState : public RegisterContents {
 public:
  void reset(Context& context);
  void startBlock(BlockId block);
  // Says that a value starts the block in this register, or in none.
  void admit(RegisterId value, MachineRegister reg, bool isSpilled);
  Allocation::Snapshot takeSnapshot();
  // Also lets a use read a slot, if that is better than loading it.
  void startInstruction(InstructionId id);
  // Whether it makes a constant that is better made where it is used.
  bool isRematerializedAtUses(InstructionId id) const;

  const Liveness::Segment& segmentOf(RegisterId value) const {
    return context_->liveness.segments[values_[value].segment];
  }
  MachineRegister assignmentOf(RegisterId value) const;
  bool isSpilled(RegisterId value) const { return values_[value].isSpilled; }

  bool outlives(RegisterId value) const { return segmentOf(value).to > position_; }
  void noteUse(RegisterId /*value*/) {}
  void finishUses() { isReading_ = false; }
  void release(RegisterMask registers);
  void define(RegisterId value, MachineRegister reg);
  void preserveAcrossCall(const Convention& callee, RegisterMask excluded);
  MachineRegister pickFree(RegisterId value, RegisterMask candidates) const;
  MachineRegister take(RegisterId value, RegisterMask excluded, Location location);
  bool prefersSwap(const Operand& def, RegisterId first, RegisterId second) const;
  bool prefersCopy(RegisterId result, MachineRegister source) const;

 private:
  struct Value {
    SegmentId segment;                           // in the block at hand
    MachineRegister hint = noMachineRegister;    // where a later instruction wants it
    MachineRegister latest = noMachineRegister;  // where the bundle that it leads was last defined
    bool isSpilled = false;
  };
  struct FixedUse {
    Position position;
    RegisterMask registers;
  };

  void surveyBlock();
  void foldReload(InstructionId id);
  RegisterMask reservedBefore(Position end) const;
  RegisterMask worthSaving(bool isUsedAgain) const;
  uint64_t evictionScoreOf(RegisterId value);

  Context* context_ = nullptr;
  IdVector<RegisterId, Value> values_;
  bool isReading_ = false;  // the instruction's uses are being placed, so those that end here are still live
  std::vector<FixedUse> fixedAhead_;  // in the rest of the block, the nearest last
};

}  // namespace usm::regalloc
