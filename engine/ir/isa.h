#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "engine/ir/opcode.h"

namespace usm {

class Function;
class SsaConstructionScheme;
struct Target;

// A vocabulary of instructions.
struct Isa {
  std::string_view name;
  std::span<const OpcodeRow> rows;
  // The index in `rows` of the unconditional jump, whose one operand is a block.
  Opcode jumpRow = 0;
  std::unique_ptr<SsaConstructionScheme> (*newScheme)(Function&) = nullptr;
  // Fails unless the instruction's operands suit its opcode. Hardware needs none: its rows have roles.
  void (*verify)(const Function&, InstructionId) = nullptr;
  const Target* target = nullptr;  // for hardware
  Opcode firstOpcode = 0;          // the opcode of rows[0], set by the Registry

  Opcode opcodeOf(size_t row) const { return static_cast<Opcode>(firstOpcode + row); }
  bool owns(Opcode opcode) const { return opcode >= firstOpcode && opcode < firstOpcode + rows.size(); }
};

}  // namespace usm
