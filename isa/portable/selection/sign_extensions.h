#pragma once

#include <vector>

#include "engine/ir/function.h"
#include "engine/support/list_pool.h"

namespace usm::portable {

// Finds the registers of a lowered function whose 64 bits are the sign extension of their low 32. It is for
// hardware that leaves them so, and takes for granted that the target selects:
// - for arithmetic, loads and conversions with a result of up to 32 bits, instructions that extend it;
// - for and, or, xor and select, instructions that work on all 64 bits;
// - for a constant, its sign extension; for a parameter or result of 32 bits, nothing: the sender extends it.
class SignExtensions {
 public:
  // Also turns the extensions that would change no bit into moves.
  void removeNeedless(Function& function);

  bool isExtended(const Operand& value) const {
    return value.isRegister() ? lacksExtension_[value.reg()] == 0
                              : value.isImmediate() && fitsSigned(value.value, 32);
  }

 private:
  void classify(const Function& function, InstructionId id);
  void inherit(RegisterId result, std::span<const Operand> sources);
  void markLacking(RegisterId reg);

  IdVector<RegisterId, uint8_t> lacksExtension_;
  IdVector<RegisterId, uint8_t> isBit_;  // 0 or 1
  ListPool<RegisterId, RegisterId> heirs_;
  std::vector<RegisterId> toPropagate_;
  std::vector<InstructionId> extensions_;
};

}  // namespace usm::portable
