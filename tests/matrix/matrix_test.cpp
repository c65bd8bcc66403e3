// Compiled code must compute what the interpreter does, for each opcode on vectors and for those on scalars
// that have a generic expansion. docs/testing.md says how to run the whole matrix.
#include <gtest/gtest.h>

#include "tests/matrix/machines.h"
#include "tests/matrix/reference.h"

namespace usm::test::matrix {
namespace {

void checkMachine(const Machine& machine, const Reference& reference) {
  Options options{.target = machine.target, .cpu = machine.cpu, .verify = true};
  const target_tests::Executor execute = target_tests::executorFor(options);
  if (execute == nullptr) GTEST_SKIP() << "this machine cannot run code for " << machine;
  for (const bool optimizes : {false, true}) {
    options.optimizes = optimizes;
    reference.expectSame(execute(reference.source(), options, {}, secondsToRun),
                         optimizes ? "at -O2" : "at -O0");
  }
}

using Matrix = testing::TestWithParam<std::tuple<Machine, std::string>>;
TEST_P(Matrix, SampleAgreesWithTheInterpreter) {
  checkMachine(std::get<0>(GetParam()), Reference::ofFamily(std::get<1>(GetParam())));
}
INSTANTIATE_TEST_SUITE_P(Quick, Matrix,
                         testing::Combine(testing::ValuesIn(machines()), testing::ValuesIn(families)),
                         [](const auto& test) {
                           return std::get<0>(test.param).name() + "__" + std::get<1>(test.param);
                         });

using WholeMatrix = testing::TestWithParam<std::tuple<Machine, Opcode>>;
TEST_P(WholeMatrix, DISABLED_AgreesWithTheInterpreter) {
  checkMachine(std::get<0>(GetParam()), Reference::ofOpcode(std::get<1>(GetParam())));
}
INSTANTIATE_TEST_SUITE_P(
    Slow, WholeMatrix, testing::Combine(testing::ValuesIn(machines()), testing::ValuesIn(opcodesOfMatrix())),
    [](const auto& test) {
      return std::get<0>(test.param).name() + "__" + testName(nameOf(std::get<1>(test.param)));
    });

}  // namespace
}  // namespace usm::test::matrix
