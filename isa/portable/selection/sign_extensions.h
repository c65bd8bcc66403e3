#pragma once

#include <vector>

#include "engine/ir/function.h"
#include "engine/support/list_pool.h"

namespace usm::portable {

// Finds the registers of a lowered function whose 64 bits are the sign extension of their low 32. It is for
// hardware that leaves them so, and takes for granted that the target selects:
// - for arithmetic, loads and conversions with a result of up to 32 bits, instructions that extend it.
//   A narrower load fills with zeros;
// - for and, or, xor and select, instructions that work on all 64 bits;
// - for a constant, its sign extension; for a parameter or result of 32 bits, nothing: the sender extends it.
//   One that it may not extend arrives with 64 bits.
class SignExtensions {
 public:
  // Also turns the extensions that would change no bit into moves.
  void removeNeedless(Function& function);

  bool isExtended(const Operand& value) const {
    return value.isRegister() ? lacksExtension_[value.reg()] == 0
                              : value.isImmediate() && fitsSigned(value.value, 32);
  }

 private:
  // How many low bits a register is known to be the zero extension of, and the sign extension of.
  struct Width {
    uint8_t asUnsigned = 64;
    uint8_t asSigned = 64;
  };

  Width widthOf(const Operand& value) const { return value.isRegister() ? widths_[value.reg()] : Width(); }
  Width widthOfResult(Opcode opcode, Type type, std::span<const Operand> uses) const;
  void classify(Function& function, InstructionId id);
  void inherit(RegisterId result, std::span<const Operand> sources);
  void markLacking(RegisterId reg);

  IdVector<RegisterId, uint8_t> lacksExtension_;
  IdVector<RegisterId, Width> widths_;
  ListPool<RegisterId, RegisterId> heirs_;
  std::vector<RegisterId> toPropagate_;
  std::vector<InstructionId> wordExtensions_;
};

}  // namespace usm::portable
