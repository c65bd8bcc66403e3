#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"

namespace usm::test {
namespace {

using testing::HasSubstr;

class Reduce : public testing::TestWithParam<std::string> {
 protected:
  TemporaryFolder folder;
};

// The stand-in for a fault is an `xor` that survives to the assembly.
TEST_P(Reduce, LeavesOnlyWhatTheFailureNeeds) {
  const std::string format = GetParam();
  const ProcessResult shape =
      runProcess({"python3", sourcePath("scripts/shapes.py"), "chain", "3", "--format", format});
  const std::string input = folder.write(format == "llvm" ? "a b.ll" : "a b." + format, shape.output);
  const std::string command = fmt::format("! {} -S -t x86_64 {{}} | grep -q xorq", toolPath());

  const std::string output = folder.pathOf(format == "llvm" ? "small.ll" : "small." + format);
  ASSERT_SUCCEEDS(runTool({"--reduce", command, input, "-o", output}));
  const std::string small = readFile(output);
  EXPECT_GT(std::ranges::count(shape.output, '\n'), 40);
  EXPECT_LE(std::ranges::count(small, '\n'), 20) << small;
  EXPECT_THAT(runTool({"-S", "-t", "x86_64", output}).output, HasSubstr("xorq"));
  EXPECT_EQ(readFile(input), shape.output);
}

INSTANTIATE_TEST_SUITE_P(, Reduce, testing::Values("usm", "qbe", "llvm"),
                         [](const auto& test) { return test.param; });

TEST(ReduceCommand, HasToFailAndToExist) {
  const std::string input = sourcePath("examples/sum.usm");
  const ProcessResult passing = runTool({"--reduce", "true", input});
  EXPECT_EQ(passing.status, 1);
  EXPECT_THAT(passing.errors, HasSubstr("does not fail"));
  EXPECT_THAT(runTool({"--reduce", "/no/such/program", input}).errors, HasSubstr("cannot run the command"));
}

TEST(ReduceCommand, DoesNotSlideIntoASyntaxError) {
  const TemporaryFolder folder;
  const std::string rest = "    $64 %x = slot $64 #2000000000 $64 #8\n    put %x\n    ret\n}\n";
  const std::string input = folder.write(
      "large.usm", readFile(sourcePath("examples/sum.usm")) + "func @large $64 %p {\n    put %p\n" + rest);
  const ProcessResult result = runTool({"--reduce", toolPath() + " -t x86_64 -S", input});
  EXPECT_EQ(result.output, "func @large $64 %p {\n" + rest) << result;
}

TEST(ReduceCommand, KeepsTheReadersOwnComplaint) {
  const TemporaryFolder folder;
  const std::string input = folder.write("bad.usm", "func @f {\n    put $8 #1\n    frobnicate\n    ret\n}\n");
  const ProcessResult result = runTool({"--reduce", toolPath() + " -S", input});
  EXPECT_THAT(result.output, testing::AllOf(HasSubstr("frobnicate"), testing::Not(HasSubstr("put"))))
      << result;
}

}  // namespace
}  // namespace usm::test
