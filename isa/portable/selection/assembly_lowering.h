#pragma once

#include "engine/plugin/target_machine.h"
#include "isa/portable/selection/lowering_builder.h"

namespace usm::portable {

// Chooses a register, memory or a constant for each operand of the inline assembly at `at.before`, and
// converts the values to suit. The constraints are then those of machine code: a fixed register is the
// operand's detail, and each clobbered register is one more result. Only a clobber of the link register is
// still a constraint.
void lowerInlineAssembly(const LoweringBuilder& at, const TargetMachine& machine);

}  // namespace usm::portable
