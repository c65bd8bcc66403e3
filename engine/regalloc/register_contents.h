#pragma once

#include <array>

#include "engine/ir/function.h"
#include "engine/ir/register_file.h"

namespace usm {

// Which value is in which register, at the point that an allocator's walk has reached.
class RegisterContents {
 public:
  const RegisterFile& file() const { return *file_; }
  RegisterMask allocatable() const { return allocatable_; }
  RegisterMask bankOf(RegisterId value) const {
    return allocatable_ & file_->allocatable[isInteger(function_->registers[value].type) ? 0 : 1];
  }
  RegisterMask occupied() const { return occupied_; }
  RegisterMask usableWithoutSaving() const { return allocatable_ & (~file_->calleeSaved | everUsed_); }
  RegisterId occupantOf(MachineRegister reg) const { return occupants_[reg]; }
  // More than one only while an instruction's operands are being placed.
  RegisterMask registersOf(RegisterId value) const { return registers_[value]; }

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

 protected:
  void reset(const Function& function, const RegisterFile& file, RegisterMask allocatable) {
    function_ = &function;
    file_ = &file;
    registers_.assign(function.registers.size());
    allocatable_ = allocatable;
    occupied_ = everUsed_ = 0;
  }

  // Of occupied registers: one that holds a second copy, or else the one whose value is idlest.
  template <class Idleness>
  MachineRegister idlestOf(RegisterMask candidates, Location location, Idleness idlenessOf) const {
    if (candidates == 0) fail(location, "this instruction needs more registers than there are");
    std::pair<uint64_t, MachineRegister> best;
    for (const MachineRegister reg : RegistersIn{candidates})
      best = std::max(
          best,
          {registersOf(occupants_[reg]) != maskOf(reg) ? UINT64_MAX : idlenessOf(occupants_[reg]), reg});
    return best.second;
  }

  const Function* function_ = nullptr;
  const RegisterFile* file_ = nullptr;
  RegisterMask everUsed_ = 0;

 private:
  IdVector<RegisterId, RegisterMask> registers_;
  std::array<RegisterId, 64> occupants_;
  RegisterMask allocatable_ = 0;
  RegisterMask occupied_ = 0;
};

}  // namespace usm
