#pragma once

#include <optional>
#include <vector>

#include "assembly/syntax/pattern.h"
#include "engine/support/error.h"

namespace usm::assembly {

// A machine register or a virtual one, as an instruction names it.
struct NamedRegister {
  bool isSameAs(const NamedRegister& other) const {
    return reg == other.reg && bank == other.bank &&
           (reg != noMachineRegister || virtualName() == other.virtualName());
  }
  std::string_view virtualName() const { return text.substr(text.find('<') + 1); }

  std::string_view text;                    // a part of the instruction's; empty if it is not written out
  MachineRegister reg = noMachineRegister;  // none if it is virtual
  Bank bank = Bank::Integer;
  uint8_t view = 0;
};

// Where a target's Syntax puts what it finds in one instruction.
class InstructionSink {
 public:
  // Every expression in the operands must come here, without its relocation operator (`@PLT`, `:lo12:`,
  // `%hi`), since that is how the reader learns which labels have their address taken. Gives the value if it
  // is a constant. A label that only ties two relocations together is no address, and must not come here.
  virtual std::optional<int64_t> evaluate(std::string_view expression) = 0;
  // Instead of `evaluate`, for where a direct jump, branch or call goes.
  virtual void setTarget(std::string_view expression) = 0;

  MentionIndex add(const Mention& mention) {
    mentions.push_back(mention);
    return static_cast<MentionIndex>(mentions.size() - 1);
  }
  // `mention` says what the instruction does with the register.
  MentionIndex add(const NamedRegister& name, Mention mention);
  // The general register of a role that is not written out. A write is to all of it.
  MentionIndex addImplied(const OperandRole& role);
  // No mention if all three are empty, and two if some flags are tested and others copied.
  void addFlags(MachineRegister flags, ByteMask tested, ByteMask copied, ByteMask set);

  std::string_view instructionText;  // while it is being read
  Location location;                 // for `fail`
  // These are empty at the start of each instruction.
  std::vector<Mention> mentions;
  std::vector<Step> steps;
  Control control;

 protected:
  ~InstructionSink() = default;
};

}  // namespace usm::assembly
