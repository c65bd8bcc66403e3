#pragma once

#include "isa/aarch64/asm/roles.h"

namespace usm::aarch64 {

// An instruction's text, with the form that its mnemonic and operands select.
struct Matched {
  assembly::Lowered mnemonic;
  boost::container::static_vector<TextOperand, assembly::OperandList::capacity> operands;
  const AssemblyForm* form = nullptr;
};

// Fails if there is no such form.
Matched matchInstruction(std::string_view text, Location location);

}  // namespace usm::aarch64
