#pragma once

#include "assembly/syntax/syntax.h"

namespace usm::riscv64 {

// Syntax::read
void readInstruction(std::string_view text, assembly::InstructionSink& sink);

}  // namespace usm::riscv64
