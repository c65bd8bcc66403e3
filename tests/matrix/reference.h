#pragma once

#include <string>
#include <vector>

#include "tests/matrix/program.h"
#include "tools/testing/executor.h"

namespace usm::test::matrix {

constexpr unsigned secondsToRun = 300;
inline const std::vector<std::string> families{"operators", "comparisons", "conversions",
                                               "functions", "reductions",  "moves"};

// A program of the matrix, with what the interpreter makes of it. That is the same for all machines.
class Reference {
 public:
  // A sample of the cases of these opcodes.
  static const Reference& ofFamily(const std::string& family);
  // All of its cases.
  static const Reference& ofOpcode(Opcode opcode);

  Reference(std::string name, const std::vector<Opcode>& opcodes, bool isWhole);

  Source source() const { return Source::fromText(name_ + ".usm", text_); }
  // Otherwise the current test fails, and the program is left in a file.
  void expectSame(const target_tests::Execution& execution, std::string_view circumstance) const;

 private:
  std::string name_;
  MatrixProgram program_;
  std::string text_;
  target_tests::Execution interpreted_;
};

}  // namespace usm::test::matrix
