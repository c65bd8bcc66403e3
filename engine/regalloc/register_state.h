#pragma once

#include <array>

#include "engine/regalloc/allocation.h"

namespace usm {

// Which value is in which register at the point that the quick allocator has reached, and the policy
// for choosing and freeing registers.
class RegisterState {
 public:
  using Position = LiveIntervals::Position;

  void reset(const Function& function, const RegisterFile& file, const BlockOrder& order,
             LiveIntervals& intervals);
  void startBlock(BlockId block);
  void advance() { position_++; }
  Position position() const { return position_; }

  RegisterMask allocatable() const { return allocatable_; }
  RegisterMask bankOf(RegisterId value) const {
    return allocatable_ & file_->allocatable[isInteger(function_->registers[value].type) ? 0 : 1];
  }
  RegisterMask occupied() const { return occupied_; }
  RegisterMask usableWithoutSaving() const { return allocatable_ & (~file_->calleeSaved | everUsed_); }
  RegisterId occupantOf(MachineRegister reg) const { return occupants_[reg]; }
  // More than one only while an instruction's operands are being placed.
  RegisterMask registersOf(RegisterId value) const { return values_[value].registers; }
  bool outlives(RegisterId value) const { return (*intervals_)[value].end > position_; }

  void occupy(MachineRegister reg, RegisterId value) {
    occupants_[reg] = value;
    occupied_ |= maskOf(reg);
    everUsed_ |= maskOf(reg);
    values_[value].registers |= maskOf(reg);
  }
  // The registers need not be occupied.
  void release(RegisterMask registers) {
    for (const MachineRegister reg : RegistersIn{registers & occupied_})
      values_[occupants_[reg]].registers &= ~maskOf(reg);
    occupied_ &= ~registers;
  }
  void noteUse(RegisterId value) { values_[value].lastUse = position_; }
  // Tells a phi, and through it its other inputs, where this value was put.
  void noteDefinition(RegisterId value, MachineRegister reg);

  // The best of the free registers among `candidates`, or none.
  MachineRegister pickFree(RegisterId value, RegisterMask candidates) const;
  // A free register of the value's bank outside `excluded`. If there is none, the value that is needed
  // last gives up its own.
  MachineRegister take(RegisterId value, RegisterMask excluded, Location location);
  bool isUsedInCurrentLoop(RegisterId value);

 private:
  struct Value {
    RegisterMask registers = 0;
    Position lastUse = 0;
    MachineRegister preferred = noMachineRegister;  // of a phi
  };

  uint64_t distanceToNextUse(RegisterId value);

  const Function* function_ = nullptr;
  const RegisterFile* file_ = nullptr;
  const BlockOrder* order_ = nullptr;
  LiveIntervals* intervals_ = nullptr;
  IdVector<RegisterId, Value> values_;
  std::array<RegisterId, 64> occupants_;
  RegisterMask allocatable_ = 0;
  RegisterMask occupied_ = 0;
  RegisterMask everUsed_ = 0;
  Position position_ = 0;
  Position blockEnd_ = 0;
  Position loopStart_ = 0;  // of the innermost loop; an empty range outside loops
  Position loopEnd_ = 0;
};

}  // namespace usm
