#pragma once

#include "engine/regalloc/optimizing/decisions.h"
#include "engine/regalloc/register_contents.h"

namespace usm::regalloc {

// Which value is in which register at the point that the walk has reached, and the policy for choosing and
// freeing registers within a block. It is the state of an OperandPlacer.
class Tracker : public RegisterContents {
 public:
  void reset(Context& context);
  void startBlock(BlockId block);
  // For the block's start.
  void admit(RegisterId value, MachineRegister reg, bool isStored);
  Decisions::Snapshot takeSnapshot();
  // Also lets a use read a slot, if that is better than loading it.
  void startInstruction(InstructionId id);
  // Whether it makes a constant that is better made where it is used.
  bool postpones(InstructionId id) const;

  const Liveness::Segment& segmentOf(RegisterId value) const {
    return context_->liveness.segments[values_[value].segment];
  }
  MachineRegister homeOf(RegisterId value) const;

  bool outlives(RegisterId value) const { return segmentOf(value).to > position_; }
  void noteUse(RegisterId /*value*/) {}
  void finishUses() { isReading_ = false; }
  void release(RegisterMask registers);
  void bring(RegisterId value, MachineRegister reg);
  void define(RegisterId value, MachineRegister reg);
  void shelterFromCall(RegisterMask excluded);
  MachineRegister pickFree(RegisterId value, RegisterMask candidates) const;
  MachineRegister take(RegisterId value, RegisterMask excluded, Location location);
  bool prefersSwap(const Operand& def, RegisterId first, RegisterId second) const;
  bool prefersCopy(RegisterId result, MachineRegister source) const;

 private:
  struct Value {
    SegmentId segment;                           // in the block at hand
    MachineRegister wish = noMachineRegister;    // for the sake of a later instruction
    MachineRegister latest = noMachineRegister;  // of the bundle that it leads
    bool isStored = false;
  };
  struct Claim {
    Position position;
    RegisterMask registers;
  };

  void surveyBlock();
  void foldUse(InstructionId id);
  RegisterMask claimedBefore(Position end) const;
  uint64_t idlenessOf(RegisterId value);

  Context* context_ = nullptr;
  IdVector<RegisterId, Value> values_;
  BlockId block_;
  InstructionId instruction_;
  Position position_ = 0;
  bool isReading_ = false;
  std::vector<Claim> claims_;  // of fixed operands that lie ahead in the block, the nearest last
};

}  // namespace usm::regalloc
