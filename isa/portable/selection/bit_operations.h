#pragma once

#include "isa/portable/selection/lowering_builder.h"

namespace usm::portable {

// What a target can select on whole registers, of the operations that some hardware lacks.
struct NativeOperations {
  bool rotates = false;
  bool swapsBytes = false;
  bool countsZeros = false;
  bool fusesMultiplyAdd = false;
};

// Writes mulh, umulh, rotl, bswap, clz, ctz or popcount of any width in what the target has, and gives
// the result, whose type may be wider. The count of a rotation is already reduced as for a shift.
Operand lowerBitOperation(const LoweringBuilder& builder, NativeOperations native, Opcode opcode,
                          const Operand& value, const Operand& second);

}  // namespace usm::portable
