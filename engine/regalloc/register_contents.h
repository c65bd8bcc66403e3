#pragma once

#include <array>

#include "engine/regalloc/allocation.h"
#include "engine/regalloc/call_clobbers.h"

namespace usm {

// Which value is in which register, at the point that an allocator's walk has reached. It writes what it does
// into the Allocation.
class RegisterContents {
 public:
  const RegisterFile& file() const { return *file_; }
  Position position() const { return position_; }
  RegisterMask allocatable() const { return allocatable_; }
  RegisterMask bankOf(RegisterId value) const {
    return allocatable_ & file_->allocatable[isInteger(function_->registers[value].type) ? 0 : 1];
  }
  RegisterMask occupied() const { return occupied_; }
  RegisterMask usableWithoutSaving() const { return allocatable_ & (~calleeSaved_ | everUsed_); }
  RegisterId occupantOf(MachineRegister reg) const { return occupants_[reg]; }
  // More than one only while an instruction's operands are being placed.
  RegisterMask registersOf(RegisterId value) const { return registers_[value]; }

  // The registers in which the value survives all of the function's calls.
  RegisterMask preservedByCalls(RegisterId value) const {
    return calls_->preservedFor(function_->registers[value]);
  }
  // The occupied registers whose values a call would destroy, wholly or in part.
  RegisterMask clobberedBy(const Convention& callee) const {
    RegisterMask clobbered = occupied_ & ~callee.preserved;
    for (const MachineRegister reg : RegistersIn{occupied_ & callee.preserved & file_->allocatable[1]})
      clobbered |= maskOf(reg) & ~preservedFor(callee, function_->registers[occupants_[reg]]);
    return clobbered;
  }

  void occupy(MachineRegister reg, RegisterId value) {
    occupants_[reg] = value;
    occupied_ |= maskOf(reg);
    everUsed_ |= maskOf(reg);
    registers_[value] |= maskOf(reg);
  }
  // The registers need not be occupied.
  void release(RegisterMask registers) {
    for (const MachineRegister reg : RegistersIn{registers & occupied_})
      registers_[occupants_[reg]] &= ~maskOf(reg);
    occupied_ &= ~registers;
  }
  // Puts the value in a free register before the instruction: by a move, a reload or a rematerialisation.
  void copyInto(MachineRegister reg, RegisterId value) {
    const RegisterMask holders = registersOf(value);
    Allocation::Value& decided = allocation_->values[value];
    decided.needsSlot |= holders == 0 && !decided.isRematerializable;
    allocation_->edits.push_back(
        {block_, instruction_, value, reg, holders != 0 ? lowestOf(holders) : noMachineRegister});
    occupy(reg, value);
  }

  // While the copy still has its virtual registers.
  void noteCopy() {
    const Operand& to = function_->defs(instruction_)[0];
    allocation_->copies.push_back(
        {block_, instruction_, to.isRegister() ? function_->registers[to.reg()].type : Type::I64});
  }

 protected:
  void reset(const Function& function, const RegisterFile& file, RegisterMask allocatable,
             const CommonConvention& calls, Allocation& allocation) {
    function_ = &function;
    file_ = &file;
    calls_ = &calls;
    allocation_ = &allocation;
    calleeSaved_ = file.conventions[function.signature().convention].preserved;
    registers_.assign(function.registers.size());
    allocatable_ = allocatable;
    occupied_ = everUsed_ = 0;
  }

  // Of occupied registers: one that holds a second copy, or else the one whose value has the highest score.
  template <class Score>
  MachineRegister chooseEviction(RegisterMask candidates, Location location, Score scoreOf) const {
    if (candidates == 0) fail(location, "this instruction needs more registers than there are");
    std::pair<uint64_t, MachineRegister> best;
    for (const MachineRegister reg : RegistersIn{candidates}) {
      const RegisterId value = occupants_[reg];
      best = std::max(best, {registersOf(value) != maskOf(reg) ? UINT64_MAX : scoreOf(value), reg});
    }
    return best.second;
  }

  const Function* function_ = nullptr;
  const RegisterFile* file_ = nullptr;
  Allocation* allocation_ = nullptr;
  RegisterMask calleeSaved_ = 0;  // by the function's own convention: the first use of one costs a save
  RegisterMask everUsed_ = 0;
  BlockId block_;
  InstructionId instruction_;
  Position position_ = 0;

 private:
  const CommonConvention* calls_ = nullptr;
  IdVector<RegisterId, RegisterMask> registers_;
  std::array<RegisterId, 64> occupants_;
  RegisterMask allocatable_ = 0;
  RegisterMask occupied_ = 0;
};

}  // namespace usm
