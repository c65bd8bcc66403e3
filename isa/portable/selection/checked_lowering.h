#pragma once

#include <vector>

#include "isa/portable/selection/bit_operations.h"

namespace usm::portable {

// Turns the checked arithmetic that a target lacks into plain arithmetic and comparisons.
class CheckedLowering {
 public:
  void start() {
    isFlag_.clear();
    leavesAny_ = false;
  }
  // Takes the instruction that the builder is before.
  void lower(const LoweringBuilder& builder, const TargetMachine& machine);
  // Whether the selector gets any.
  bool leavesAny() const { return leavesAny_; }

 private:
  bool isFlag(const Operand& value) const {
    return value.isRegister() && value.id < isFlag_.size() && isFlag_[value.id];
  }

  std::vector<bool> isFlag_;  // by register: all of its 64 bits are the number 0 or 1
  bool leavesAny_ = false;
};

// Makes one instruction of the 64-bit mulh or umulh that the builder is before and a nearby mul of the same
// factors. The lower half is its second result. False if there is no such mul.
bool pairProductHalves(const LoweringBuilder& builder);

}  // namespace usm::portable
