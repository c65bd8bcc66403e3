#pragma once

#include "isa/riscv64/asm/matching.h"

namespace usm::riscv64 {

// What became of an instruction's operands. The zero register has no mention.
struct Described {
  assembly::MentionIndex result = assembly::noMention;
  assembly::MentionIndex left = assembly::noMention;  // the first two sources
  assembly::MentionIndex right = assembly::noMention;
  assembly::MentionIndex base = assembly::noMention;  // of the address, or where control goes
  int64_t constant = 0;                               // the immediate or the offset
  bool isInexact = false;                             // that is not known
  bool readsOneRegisterTwice = false;
};

// Syntax::describe
void describeInstruction(const Matched& instruction, assembly::InstructionSink& sink);
// steps.cpp. Adds the steps and the control flow of an instruction whose mentions are in the sink.
void addSteps(const AssemblyForm& form, const Described& operands, assembly::InstructionSink& sink);

}  // namespace usm::riscv64
