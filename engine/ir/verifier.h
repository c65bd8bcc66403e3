#pragma once

#include "engine/ir/function.h"

namespace usm {

class Workspace;

// Fails, with a location, unless the blocks are well formed, every instruction's operands suit it and,
// if the function claims to be in SSA form, it is.
void verify(const Function& function, Workspace& workspace);

// The part of verify that a reader which checks types as it goes still needs: each label of a phi
// names a predecessor, once.
void verifyPhiLabels(const Function& function, Workspace& workspace);

// The first instruction that redefines a register or reads one whose definition does not dominate it,
// or an invalid id if there is none. Unreachable blocks are ignored.
InstructionId findSsaViolation(const Function& function, Workspace& workspace);

// Whether the operands of a machine instruction are those of `row`. Implicit ones may be missing.
bool matchesRow(const Function& function, InstructionId id, const OpcodeRow& row);

// The part of verify that checks one machine instruction against its row and the register file.
void verifyMachineInstruction(const Function& function, InstructionId id);
void verifyMachineSignature(const Function& function);

}  // namespace usm
