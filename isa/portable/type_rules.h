#pragma once

#include "engine/ir/function.h"

namespace usm::portable {

// Fails unless the instruction has the operands, and they the types, that its opcode asks for.
void verifyInstruction(const Function& function, InstructionId id);

}  // namespace usm::portable
