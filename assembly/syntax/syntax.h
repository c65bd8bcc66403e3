#pragma once

#include <optional>
#include <string>
#include <vector>

#include "assembly/syntax/instruction.h"

namespace usm::assembly {

// Where a target's Syntax puts what it finds in one instruction.
class InstructionSink {
 public:
  // Every expression in the operands must come here, without its relocation operator (`@PLT`, `:lo12:`,
  // `%hi`), since that is how the reader learns which labels have their address taken. Gives the value if it
  // is a constant. The label in `%pcrel_lo(label)` is no address, and must not come here.
  virtual std::optional<int64_t> evaluate(std::string_view expression) = 0;
  // Instead of `evaluate`, for where a direct jump, branch or call goes.
  virtual void setTarget(std::string_view expression) = 0;

  MentionIndex add(const Mention& mention) {
    mentions.push_back(mention);
    return static_cast<MentionIndex>(mentions.size() - 1);
  }

  Location location;  // for `fail`
  // These are empty at the start of each instruction.
  std::vector<Mention> mentions;
  std::vector<Step> steps;
  Control control;

 protected:
  ~InstructionSink() = default;
};

struct Conventions {
  std::string_view lineComment;  // "#" or "//"
  unsigned wordBytes = 4;        // of `.word`
  unsigned vectorBytes = 8;      // of a whole register of the float bank
  MachineRegister flags = noMachineRegister;
  ByteMask allFlags = 0;
  MachineRegister link = noMachineRegister;  // none if a call pushes the return address
  RegisterMask alwaysDefined = 0;            // never allocated, never changed: the thread pointer
  RegisterMask linkerScratch = 0;            // what a veneer or PLT entry may overwrite
  RegisterMask ofThePlatform = 0;     // scratch on Linux, but never taken, since other systems reserve it
  RegisterMask hiddenArguments = 0;   // what C passes besides the RegisterFile's arguments
  RegisterMask lowByteArguments = 0;  // those of them in which only the low byte is passed
};

// A target's GNU assembly: how to read an instruction, and how to write the few that allocation adds. Of a
// callee-saved register of the float bank, the low 8 bytes are preserved.
class Syntax {
 public:
  explicit Syntax(const Conventions& targetConventions) : conventions(targetConventions) {}

  // `text` is one statement, trimmed, with no label, comment or alias left. Fails, naming it, for an
  // instruction, register or form of operands that it does not know.
  virtual void read(std::string_view text, InstructionSink& sink) const = 0;
  // For the few instructions and prefixes that people write as data. False for any other bytes.
  virtual bool readBytes(std::string_view bytes, InstructionSink& sink) const = 0;

  // By any of its names, with or without `%`. None if there is no such register.
  virtual MachineRegister findRegister(std::string_view name) const = 0;
  // The text to put in a mention's place.
  virtual std::string spell(MachineRegister reg, uint8_t view) const = 0;
  // The name for messages: that of the whole register.
  virtual std::string nameOf(MachineRegister reg) const = 0;
  virtual unsigned dwarfNumber(MachineRegister reg) const = 0;

  // One instruction each, which leaves the flags and all other registers alone. Nothing if out of range.
  virtual std::optional<std::string> adjustStack(int64_t amount) const = 0;
  // The low `size` bytes of a register (8, or in the float bank also 16 or 32), at `offset` from the stack
  // pointer, which is a multiple of `size` or of 16. A load may zero the rest.
  virtual std::optional<std::string> store(MachineRegister reg, unsigned size, int64_t offset) const = 0;
  virtual std::optional<std::string> load(MachineRegister reg, unsigned size, int64_t offset) const = 0;
  // The instruction with `amount` added to the constant of its address, or of its one Add step. Nothing if
  // it has no such constant, writes its address back, or could not be encoded.
  virtual std::optional<std::string> displace(std::string_view text, int64_t amount) const = 0;

  const Conventions conventions;

 protected:
  ~Syntax() = default;
};

}  // namespace usm::assembly
