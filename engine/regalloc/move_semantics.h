#pragma once

#include <cstdint>

#include "engine/ir/function.h"

namespace usm {

// The whole effect, but for the flags, of an instruction that only copies a value or makes a constant.
struct DecodedMove {
  Operand to;             // a machine register or a slot
  Operand from;           // the same, or an immediate with all 64 bits that `to` gets
  unsigned bits = 64;     // how many of the source's low bits arrive
  uint64_t keptBits = 0;  // with an immediate: the bits of `to` that stay as they were

  // False for any other instruction.
  explicit operator bool() const { return !to.isNone() && !from.isNone(); }
};

// What the allocation checker has to know of a target. It describes the hardware and the convention, and
// must not call the MoveEmitter or its helpers, whose mistakes it is there to find.
struct MoveSemantics {
  // Of a machine instruction whose registers have been allocated.
  DecodedMove (*decode)(const Function&, InstructionId) = nullptr;
  // Whether a move of an immediate of up to 32 bits clears the register's upper half. If not, the register
  // gets the number as it is written.
  bool zeroExtendsNarrowImmediates = false;
  // How much of a callee-saved float register a callee preserves.
  unsigned floatBitsKeptByCalls = 64;
};

// The slot at whose start an address points, or nothing.
constexpr Operand slotAt(const Operand& base, const Operand& index) {
  return base.isSlot() && base.value == 0 && index.isNone() ? base : Operand();
}

constexpr DecodedMove constantMove(const Operand& to, uint64_t value, uint64_t keptBits = 0) {
  return {.to = to, .from = Operand::immediate(Type::I64, static_cast<int64_t>(value)), .keptBits = keptBits};
}

}  // namespace usm
