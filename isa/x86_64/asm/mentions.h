#pragma once

#include "isa/x86_64/asm/matching.h"

namespace usm::x86_64 {

// What became of the operand that has one role.
struct Described {
  bool isMemory() const { return kind == Kind::Memory; }

  Kind kind = Kind::Segment;
  // A register's, unless steps cannot speak of it: %ah, or one that is not mentioned.
  assembly::MentionIndex mention = assembly::noMention;
  std::optional<int64_t> immediate;
  // Of memory: its base in `left`, displacement and size; and in `right` an index that is not scaled.
  assembly::Step address;
};

// Syntax::describe
void describeInstruction(const Matched& instruction, assembly::InstructionSink& sink);
// steps.cpp. Adds the steps of an instruction whose mentions are in the sink. `operands` go with its form's
// roles.
void addSteps(const Matched& instruction, std::span<const Described> operands,
              assembly::InstructionSink& sink);

}  // namespace usm::x86_64
