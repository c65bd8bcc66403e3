#pragma once

#include "isa/portable/selection/lowering_builder.h"

namespace usm::portable {

// What a target can select on whole registers, of the operations that some hardware lacks.
struct NativeOperations {
  bool rotates = false;
  bool swapsBytes = false;
  bool countsZeros = false;
  bool fusesMultiplyAdd = false;
  // The widths, as in `32 | 64`, at which it has a flag in its condition codes for checked additions and
  // subtractions, with a carry too, and for checked multiplications. Selector says how it selects those.
  uint8_t checkedSums = 0;
  uint8_t checkedProducts = 0;
  bool multipliesWhole = false;  // mulh and umulh may have a second result, the lower half
};

// Writes mulh, umulh, rotl, bswap, clz, ctz or popcount of any width in what the target has, and gives
// the result, whose type may be wider. The count of a rotation is already reduced as for a shift.
Operand lowerBitOperation(const LoweringBuilder& builder, NativeOperations native, Opcode opcode,
                          const Operand& value, const Operand& second);

}  // namespace usm::portable
