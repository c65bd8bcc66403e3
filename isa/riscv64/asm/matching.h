#pragma once

#include <boost/container/static_vector.hpp>

#include "isa/riscv64/asm/roles.h"

namespace usm::riscv64 {

// An instruction's text, with the form that its mnemonic and operands select.
struct Matched {
  std::string_view mnemonic;
  const AssemblyForm* form = nullptr;
  boost::container::static_vector<OperandText, assembly::OperandList::capacity> operands;
};

// Fails if there is no such form.
Matched matchInstruction(std::string_view text, Location location);

}  // namespace usm::riscv64
