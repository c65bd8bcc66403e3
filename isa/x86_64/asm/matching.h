#pragma once

#include "assembly/syntax/operand_text.h"
#include "isa/x86_64/asm/roles.h"

namespace usm::x86_64 {

// An instruction's text, with the form that its mnemonic and operands select.
struct Matched {
  static constexpr size_t mostOperands = 4;

  std::span<const WrittenOperand> written() const { return {operands.data(), operandCount}; }

  const AssemblyForm* form = nullptr;  // none if there are only prefixes
  std::string_view mnemonic;           // as it is written, but without a suffix
  std::array<WrittenOperand, mostOperands> operands;
  size_t operandCount = 0;
  unsigned size = 0;    // of the operation, if its form has sizes
  unsigned length = 0;  // of its vectors
  bool isRepeated = false;
  bool hasSegment = false;
  bool hasShortAddress = false;
};

// Fails if there is no such form.
Matched matchInstruction(std::string_view text, Location location);

}  // namespace usm::x86_64
