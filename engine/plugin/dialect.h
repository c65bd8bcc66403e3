#pragma once

#include <span>
#include <string_view>

#include "engine/ir/opcode.h"

namespace usm {

class Function;

// Instructions and types that mix with the portable ones in a file that says `use NAME`, until the dialect's
// own passes lower them. The names of those passes start with the dialect's.
struct Dialect {
  std::string_view name;
  std::span<const OpcodeRow> rows;
  std::span<const std::string_view> typeNames;  // each stands for 64 bits
  // Fails unless the operands of one of its instructions suit the opcode.
  void (*verify)(const Function&, InstructionId) = nullptr;
  // As for --passes. The first always runs right after reading. The second leaves portable code, and takes
  // the dialect out of Module::dialects.
  std::string_view reading;
  std::string_view lowering;
  // Registers and parameters need no type, and its types convert to others without an instruction. It is
  // lowered before any dialect that does not say so.
  bool infersTypes = false;
  // If it allows nested functions: the row that stands, alone in a block, for an enclosing function's block
  // of the same name. Its `reading` has to give their free registers types, and clear Symbol::parent.
  const OpcodeRow* outerBlockRow = nullptr;

  // Set by the Registry.
  Opcode firstOpcode = 0;
  Type firstType = Type::None;

  Opcode opcodeOf(size_t row) const { return static_cast<Opcode>(firstOpcode + row); }
  Type typeOf(size_t index) const { return static_cast<Type>(static_cast<size_t>(firstType) + index); }
  bool owns(Opcode opcode) const { return opcode >= firstOpcode && opcode < firstOpcode + rows.size(); }
  bool owns(Type type) const { return codeOf(type) - codeOf(firstType) < typeNames.size(); }
};

}  // namespace usm
