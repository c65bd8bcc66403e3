#pragma once

#include "engine/plugin/target_machine.h"
#include "isa/portable/selection/lowering_builder.h"

namespace usm::portable {

// Writes mulh, umulh, rotl, bswap, clz, ctz or popcount of any width in what the target has, and gives
// the result, whose type may be wider. The count of a rotation is already reduced as for a shift.
Operand lowerBitOperation(const LoweringBuilder& builder, const TargetMachine& machine, Opcode opcode,
                          const Operand& value, const Operand& second);

}  // namespace usm::portable
