// Compiled code must compute what the interpreter does, for each opcode on vectors and for those on scalars
// that have a generic expansion. docs/testing.md says how to run the whole matrix.
#include <gtest/gtest.h>

#include <fstream>
#include <map>

#include "tests/matrix/machines.h"
#include "tests/matrix/program.h"
#include "tools/testing/executor.h"

namespace usm::test::matrix {
namespace {

constexpr unsigned secondsToRun = 300;

// The interpreter's output is the same for all machines.
struct Reference {
  Reference(const std::vector<Opcode>& opcodes, bool isWhole)
      : program(opcodes, isWhole),
        text(program.text()),
        interpreted(
            target_tests::executeInterpreted(Source::fromText("matrix.usm", text), {}, {}, secondsToRun)) {}

  MatrixProgram program;
  std::string text;
  target_tests::Execution interpreted;
};

// A program that fails is left in a file.
void checkMatrix(const Machine& machine, const std::string& name, const std::vector<Opcode>& opcodes,
                 bool isWhole) {
  Options options{.target = machine.target, .verify = true};
  options.cpu = machine.cpu;
  const target_tests::Executor execute = target_tests::executorFor(options);
  if (execute == nullptr) GTEST_SKIP() << "this machine cannot run code for " << machine;
  static std::map<std::string, Reference> references;
  const Reference& reference = references.try_emplace(name, opcodes, isWhole).first->second;
  std::string fault = reference.interpreted.failure;
  for (const bool optimizes : {false, true}) {
    if (!fault.empty()) break;
    ASSERT_FALSE(reference.interpreted.output.empty());
    options.optimizes = optimizes;
    const auto execution = execute(Source::fromText("matrix.usm", reference.text), options, {}, secondsToRun);
    fault = execution.failure.empty()
                ? reference.program.differences(reference.interpreted.output, execution.output)
                : execution.failure;
    if (!fault.empty()) fault.insert(0, optimizes ? "at -O2:\n" : "at -O0:\n");
  }
  if (fault.empty()) return;
  const std::string path = testing::TempDir() + "usm-matrix-" + testName(name) + ".usm";
  std::ofstream(path) << reference.text;
  FAIL() << path << ", " << fault;
}

std::string familyOf(Opcode opcode) {
  using namespace portable;
  if (isComparison(opcode)) return "comparisons";
  if (isConversion(opcode)) return "conversions";
  if (isMathFunction(opcode)) return "functions";
  if (isArithmetic(opcode)) return "operators";
  return isReduction(opcode) ? "reductions" : "moves";
}

using Matrix = testing::TestWithParam<std::tuple<Machine, std::string>>;
TEST_P(Matrix, SampleAgreesWithTheInterpreter) {
  const std::string& family = std::get<1>(GetParam());
  std::vector<Opcode> opcodes = opcodesOfMatrix();
  std::erase_if(opcodes, [&](Opcode opcode) { return familyOf(opcode) != family; });
  checkMatrix(std::get<0>(GetParam()), family, opcodes, false);
}
INSTANTIATE_TEST_SUITE_P(Quick, Matrix,
                         testing::Combine(testing::ValuesIn(machines()),
                                          testing::Values("operators", "comparisons", "conversions",
                                                          "functions", "reductions", "moves")),
                         [](const auto& test) {
                           return std::get<0>(test.param).name() + "__" + std::get<1>(test.param);
                         });

using WholeMatrix = testing::TestWithParam<std::tuple<Machine, Opcode>>;
TEST_P(WholeMatrix, DISABLED_AgreesWithTheInterpreter) {
  const auto& [machine, opcode] = GetParam();
  checkMatrix(machine, nameOf(opcode), {opcode}, true);
}
INSTANTIATE_TEST_SUITE_P(
    Slow, WholeMatrix, testing::Combine(testing::ValuesIn(machines()), testing::ValuesIn(opcodesOfMatrix())),
    [](const auto& test) {
      return std::get<0>(test.param).name() + "__" + testName(nameOf(std::get<1>(test.param)));
    });

}  // namespace
}  // namespace usm::test::matrix
