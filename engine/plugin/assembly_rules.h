#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/ir/inline_assembly.h"
#include "engine/ir/register_file.h"

namespace usm {

class AssemblyText;
class TargetMachine;

// The places that one code of a constraint allows.
struct ConstraintCode {
  RegisterMask registers = 0;  // all of one bank
  bool allowsMemory = false;
  bool isAddress = false;  // the value is the address of the memory that the text names
  bool allowsSymbol = false;
  // For an integer constant, which has been sign-extended from so many bits.
  bool (*allowsNumber)(int64_t value, unsigned bits) = nullptr;
};

// An operand, as the text is to name it.
struct AssemblyOperand {
  const Constraint* constraint = nullptr;
  // A machine register, a number or a symbol. If the constraint is indirect, it is the base of an address.
  Operand value;
};

// What inline assembly means on one target. The codes, names and modifiers are those of GCC's manual, as
// LLVM's LangRef spells them.
class AssemblyRules {
 public:
  // Any but `i`, `n`, `s`, `m`, `o`, `V`, `<`, `>`, `p`, `r`, `g`, `X` and names in braces.
  virtual std::optional<ConstraintCode> meaningOf(std::string_view code) const = 0;
  // Under any of its names, without the braces.
  virtual MachineRegister registerNamed(std::string_view name) const = 0;
  // A clobber may also name a part of a register that no operand can be in.
  virtual MachineRegister clobberedBy(std::string_view name) const { return registerNamed(name); }
  virtual bool isIntelKeyword(std::string_view /*symbol*/) const { return false; }
  // Whether it names state in which generated code keeps nothing, so that clobbering it has no effect.
  virtual bool isUnusedState(std::string_view name) const = 0;
  // Whether it names a flag output, as `@ccz` does.
  virtual bool isCondition(std::string_view /*name*/) const { return false; }
  // Whether the codes ask for a register of a float stack. Such a value comes and goes through memory.
  virtual bool isStackRegister(std::string_view /*codes*/) const { return false; }

  // Surrounds the text of a statement with the directives that let it use the machine's instructions.
  virtual std::string withFeatures(std::string text, const TargetMachine& /*machine*/) const { return text; }
  // Respells what LLVM's assembler accepts and GNU's does not.
  virtual std::string forGnuAssembler(std::string text) const { return text; }

  // False if the modifier, which is 0 for none, does not suit the operand. `all` are the statement's.
  virtual bool printOperand(AssemblyText& text, const AssemblyOperand& operand, char modifier, bool isIntel,
                            std::span<const AssemblyOperand> all) const = 0;
  // Each of these writes whole lines, and leaves the flags as they are.
  virtual void printMove(AssemblyText& text, MachineRegister to, MachineRegister from) const = 0;
  virtual void printNumber(AssemblyText& text, MachineRegister to, size_t number) const = 0;
  virtual void printCondition(AssemblyText& /*text*/, MachineRegister /*to*/,
                              std::string_view /*name*/) const {}
  virtual void printStackInputs(AssemblyText& /*text*/, std::span<const AssemblyOperand> /*all*/) const {}
  virtual void printStackOutputs(AssemblyText& /*text*/, std::span<const AssemblyOperand> /*all*/) const {}

  std::string_view commentStart;
  std::string_view jumpMnemonic;
  // The directives around text in Intel's dialect. They are empty if the target has no such dialect.
  std::string_view intelOpening;
  std::string_view intelClosing;
  // The most bytes that one statement of the text can become, if it is no directive. It is 0 if the assembler
  // chooses the forms of the target's branches itself.
  uint32_t longestInstruction = 0;
  MachineRegister link = noMachineRegister;  // holds the return address, and is never allocated
  // An operand in memory may be any slot, symbol or register plus an offset. Otherwise it is a register
  // alone.
  bool foldsAddresses = false;
  // Programs expect an integer that is narrower than a register to be extended in it, as LLVM's loads leave
  // it: with zeros, or one of 32 bits by its sign.
  bool extendsOperands = false;
  bool signExtendsWords = false;

 protected:
  ~AssemblyRules() = default;
};

// Fails if the hardware ISA has none.
const AssemblyRules& requireAssemblyRules(const Isa& hardware, Location location);

// Any code of the target, with those that all targets share. It gives nothing for an unknown one, a flag
// output or a stack register.
std::optional<ConstraintCode> meaningOfConstraintCode(const Target& target, std::string_view code);

// The number in a name such as `xmm12`, if the name has this prefix and the number is below `count`.
std::optional<unsigned> numberInRegisterName(std::string_view name, std::string_view prefix, unsigned count);

// Removes the comments that run from `//` to the end of a line.
std::string withoutSlashComments(std::string_view text);

}  // namespace usm
