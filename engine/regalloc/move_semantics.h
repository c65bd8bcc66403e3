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

// What the allocation checker has to know of a target. It describes the hardware, and must not call the
// MoveEmitter or its helpers, whose mistakes it is there to find.
struct MoveSemantics {
  // Of a machine instruction whose registers have been allocated.
  DecodedMove (*decode)(const Function&, InstructionId) = nullptr;
  // Whether a move of an immediate of up to 32 bits clears the register's upper half. If not, the register
  // gets the number as it is written.
  bool zeroExtendsNarrowImmediates = false;
  // Optional, for a target that reads spill slots in place: the bytes that such an instruction reads, and the
  // alignment that it insists on.
  Slot (*slotNeededBy)(const Function&, InstructionId) = nullptr;
  // Optional: if all that the instruction does is to clear the upper part of every vector register, the bits
  // that it keeps. Otherwise 0.
  unsigned (*vectorBitsKeptBy)(const Function&, InstructionId) = nullptr;
};

// A load or store of so many bits, which has one register besides its address. It is a move only if the
// address is the start of a slot.
inline DecodedMove slotMove(const Function& function, InstructionId id, unsigned bits) {
  const OpcodeRow& row = function.rowOf(id);
  const auto uses = function.uses(id);
  const size_t base = row.use(0).accepts == OperandRole::Accepts::Base ? 0 : 1;
  if (!uses[base].isSlot() || uses[base].value != 0 || !uses[base + 1].isNone()) return {};
  if (!row.has(trait::WritesMemory)) return {function.defs(id)[0], uses[base], bits};
  const Operand& stored = uses[base == 0 ? 2 : 0];
  return stored.isMachine() ? DecodedMove{uses[base], stored, bits} : DecodedMove();
}

constexpr DecodedMove constantMove(const Operand& to, uint64_t value, uint64_t keptBits = 0) {
  return {.to = to, .from = Operand::immediate(Type::I64, static_cast<int64_t>(value)), .keptBits = keptBits};
}

}  // namespace usm
