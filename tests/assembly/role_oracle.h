#pragma once

#include <functional>
#include <string>
#include <vector>

#include "assembly/syntax/syntax.h"

// Checks what a Syntax says of instructions against the system's assembler, and by running them.
namespace usm::test {

const assembly::Syntax& syntaxOf(const std::string& target);

// One instruction as a Syntax reads it. Only plain numbers are constants.
struct ReadInstruction final : assembly::InstructionSink {
  ReadInstruction() = default;
  ReadInstruction(const assembly::Syntax& syntax, std::string_view text) { syntax.read(text, *this); }

  std::optional<int64_t> evaluate(std::string_view expression) override;
  void setTarget(std::string_view expression) override { target = expression; }

  std::vector<std::string> symbols;  // the expressions that were no numbers
  std::string target;
};

struct OracleTarget {
  std::string name;
  std::string preamble;  // the directives that enable the extensions
  std::vector<std::string> emulatorOptions;
  // Assembly that defines `void runCase(State*, void* code)`. It loads `registers` from the state and jumps
  // to the code, which ends with `resume`; then it stores them back. The state has 16 bytes for each
  // MachineRegister. Flag i, if there are any, is the low bit of byte i, and the byte's other bits are zero.
  std::string trampoline;
  std::string resume;
  RegisterMask registers = 0;  // an instruction may mention no others, but for the flags
  // Instructions whose steps are a deliberate simplification.
  std::function<bool(std::string_view)> hasLooseSteps = [](std::string_view) { return false; };
};

// Those of the one-line candidates that the assembler takes with no error or warning, in one run.
std::vector<std::string> acceptedByAssembler(const OracleTarget& target,
                                             const std::vector<std::string>& candidates);

// Runs each instruction on random registers and memory, and gives a line for each that breaks one of these:
//   - no byte outside `writes` changes, nor any memory outside the Store steps;
//   - nothing that it writes depends on a byte outside `reads`;
//   - no byte of a result depends on a higher byte of a LowToHigh operand;
//   - every exact step is true.
// The base of an access points into 512 bytes of memory, at their middle, and any other Address is below 8.
// The instructions must go on to the next one, and may use the symbol `literal`: 16 bytes that are near.
std::vector<std::string> findWrongRoles(const OracleTarget& target, const assembly::Syntax& syntax,
                                        const std::vector<std::string>& instructions);

}  // namespace usm::test
