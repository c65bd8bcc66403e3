#pragma once

#include "engine/ir/function.h"

namespace usm::portable {

// Of `frameaddress` and `returnaddress`. Each level takes a load.
constexpr int64_t deepestFrameLevel = 255;

// Fails unless the instruction has the operands, and they the types, that its opcode asks for.
// Whether a dialect has yet to find this type, or to spell out its conversions.
bool isUnsettled(const Module& module, Type type);

void verifyInstruction(const Function& function, InstructionId id);

}  // namespace usm::portable
