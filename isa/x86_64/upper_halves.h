#pragma once

#include <vector>

#include "engine/ir/function.h"

namespace usm::x86_64 {

// What a function does with registers of 256 bits. SSE code is slow while their upper halves are *dirty*,
// which they are from the first write of one until a vzeroupper (Intel's optimisation manual, "Mixing AVX
// Code with SSE Code").
class UpperHalves {
 public:
  // Before allocation, while operands still have their types.
  explicit UpperHalves(const Function& function);

  size_t valueCount() const { return valueCount_; }
  // Only known if there is such a value.
  bool movesStackPointer() const { return movesStackPointer_; }

  // After allocation. Puts a vzeroupper before each call and return that dirty halves may reach, unless it
  // passes such a value. No other is in a register there, since a call preserves no upper half.
  void clean(Function& function) const;

 private:
  bool cleanBlock(Function& function, BlockId block, bool isDirty) const;

  size_t valueCount_ = 0;
  bool movesStackPointer_ = false;
  // By instruction.
  std::vector<bool> takesValue_;
  std::vector<bool> givesValue_;
};

}  // namespace usm::x86_64
