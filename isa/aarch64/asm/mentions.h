#pragma once

#include "isa/aarch64/asm/matching.h"

namespace usm::aarch64 {

// One instruction whose operands have become mentions and values.
struct Described {
  struct Argument {
    std::optional<int64_t> value;                          // of an immediate
    assembly::MentionIndex mention = assembly::noMention;  // the first, in a list; none for a zero register
    uint8_t count = 0;                                     // of registers
    uint8_t size = 0;                                      // of the data in each
    uint8_t elementSize = 0;
    uint8_t firstByte = 0;  // of a lane
  };
  struct Address {
    assembly::MentionIndex base = assembly::noMention;
    assembly::MentionIndex index = assembly::noMention;
    std::optional<int64_t> offset = 0;  // none if it is a register or a symbol
    bool isPreIndexed = false;
    bool isPostIndexed = false;
  };

  bool isRegister(size_t index) const { return arguments[index].count != 0; }
  // Leaves a register with those of the bytes that it reads which hold the bits from `first` up to `end`.
  void readOnlyBits(size_t index, int64_t first, int64_t end);
  void readOnlyBytes(size_t index, assembly::ByteMask bytes);

  assembly::InstructionSink& sink;
  std::string_view mnemonic;
  std::span<const TextOperand> operands;
  const AssemblyForm& form;
  std::array<Argument, AssemblyForm::mostWritten> arguments{};
  size_t last = 0;  // the last operand that is a register or an immediate
  TextShift shift{};
  std::optional<int64_t> shiftAmount = 0;
  std::string_view relocation{};
  Address address{};
  assembly::ByteMask testedFlags = 0;
  bool isCancelled = false;
};

// Syntax::describe
void describeInstruction(const Matched& instruction, assembly::InstructionSink& sink);
// steps.cpp. Adds the steps and the control flow, and what the immediates say of the roles.
void addSteps(Described& described);

}  // namespace usm::aarch64
