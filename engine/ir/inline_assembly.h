#pragma once

#include <string_view>
#include <vector>

#include "engine/ir/function.h"

// The constraints of inline assembly, in the part of their syntax that every target shares.
// docs/inline-assembly.md describes them.
namespace usm {

struct Constraint {
  enum class Kind : uint8_t { Input, Output, Clobber, Label };
  static constexpr size_t untied = SIZE_MAX;
  static constexpr size_t countLimit = 256;  // in one statement

  std::string_view text;  // all of it, for messages
  Kind kind = Kind::Input;
  bool isEarly = false;     // an output that is written before all inputs are read
  bool isIndirect = false;  // its operand is an address, and so is a use even for an output
  std::string_view codes;   // each names a place that would do
  size_t tie = untied;      // of an input: the index of the output whose place it shares
  unsigned bits = 0;        // of the value, in machine code
  size_t position = 0;      // among the instruction's definitions, its uses, or the labels

  bool isDef() const { return kind == Kind::Output && !isIndirect; }
  bool isUse() const { return kind == Kind::Input || (kind == Kind::Output && isIndirect); }
  bool isTied() const { return tie != untied; }
  // What stands between the braces if the codes are one name, as `{rax}` is. Otherwise it is empty.
  std::string_view name() const;
};

// The text refers to an operand by its index here.
struct Constraints : std::vector<Constraint> {
  // The list has to outlive this. It fails if the list is malformed.
  Constraints(std::string_view list, Location location);

  // With the number of the label that was taken, which follows the outputs if there are labels.
  size_t defCount = 0;
  size_t useCount = 0;
  size_t labelCount = 0;
};

// Removes the first of some codes, and gives it: a letter, a number, `^` and two letters, `@` and a count of
// letters, or a name in braces.
std::string_view takeConstraintCode(std::string_view& codes);

// Whether the text has a label that no second copy of the text could define again.
bool definesSymbol(std::string_view text);

// Fails unless the operands of an `asm` in machine code suit its constraints.
void verifyMachineAssembly(const Function& function, InstructionId id);

}  // namespace usm
