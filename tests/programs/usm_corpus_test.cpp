// The examples of the original USM, for its virtual ISA.
#include <gmock/gmock.h>

#include <csignal>

#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"

namespace usm::test {
namespace {

using testing::ContainsRegex, testing::HasSubstr, testing::Not, testing::StartsWith;

class UsmCorpus : public testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_SHARED_FOLDER(); }

  static std::string pathOf(const std::string& name) { return sharedPath("corpus/usm/" + name + ".usm"); }

  static ProcessResult run(const std::string& name, const ProcessOptions& options = {}) {
    return runTool({"--verify", "--run", pathOf(name)}, options);
  }

  static std::string startOfEndlessOutput(const std::string& name) {
    const ProcessResult result = run(name, {.fileSizeLimit = 8192});
    EXPECT_EQ(result.status, 128 + SIGXFSZ) << result;
    return result.output;
  }

  // What the tool prints of one function, from the end of its name to its closing brace.
  static std::string bodyOf(const std::string& name, const std::string& function, const std::string& passes) {
    const ProcessResult result = runTool({"--verify", "--passes", passes, pathOf(name)});
    EXPECT_EQ(result.status, 0) << result;
    const std::string rest =
        result.output.substr(result.output.find("@" + function)).substr(function.size() + 1);
    return rest.substr(0, rest.find('}'));
  }
};

std::string numbersFrom(int first, int last) {
  std::string lines;
  for (int number = first; number <= last; number++) lines += std::to_string(number) + "\n";
  return lines;
}

TEST_F(UsmCorpus, ProgramsThatEnd) {
  for (const auto& [name, output] : {std::pair{"dead-code", numbersFrom(1, 1)},
                                     {"do-while", numbersFrom(1, 10)},
                                     {"while", numbersFrom(1, 10)},
                                     {"terminate", numbersFrom(0, 9)},
                                     {"use-before-def", numbersFrom(0, 0)}}) {
    const ProcessResult result = run(name);
    EXPECT_EQ(result.status, 0) << name << ": " << result;
    EXPECT_EQ(result.output, output) << name;
  }
}

TEST_F(UsmCorpus, AddCountsForEver) {
  EXPECT_THAT(startOfEndlessOutput("add"), StartsWith(numbersFrom(0, 999)));
}

TEST_F(UsmCorpus, FibonacciWraps) {
  const std::string output = startOfEndlessOutput("fib");
  EXPECT_THAT(output, StartsWith("1\n1\n2\n3\n5\n8\n"));
  const size_t line92 = output.find("7540113804746346429\n-6246583658587674878\n");
  ASSERT_NE(line92, std::string::npos);
  EXPECT_EQ(std::count(output.data(), output.data() + line92, '\n'), 91);
}

TEST_F(UsmCorpus, LoopRunsUntilItIsStopped) {
  const ProcessResult result = run("loop", {.seconds = 1});
  EXPECT_EQ(result.status, 128 + SIGALRM) << result;
  EXPECT_EQ(result.output, "");
}

TEST_F(UsmCorpus, InvalidFilesGetLocatedErrors) {
  for (const std::string name : {"phi", "immediates"}) {
    const ProcessResult result = runTool({pathOf(name)});
    EXPECT_EQ(result.status, 1) << result;
    EXPECT_THAT(result.errors, ContainsRegex(name + "\\.usm:[0-9]+:[0-9]+: error: "));
    EXPECT_EQ(result.output, "");
  }
}

TEST_F(UsmCorpus, DeadCodeEliminationTurnsInputIntoExpected) {
  for (const std::string name : {"dce1", "dce2", "dce3"}) {
    EXPECT_EQ(bodyOf(name, "input", "dce"), bodyOf(name, "expected", "ssa")) << name;
  }
  EXPECT_THAT(bodyOf("dce1", "input", "ssa"), HasSubstr("%b"));
  EXPECT_THAT(bodyOf("dce3", "input", "dce"), Not(HasSubstr("%")));
}

TEST_F(UsmCorpus, DeadCodeExamplesCallUseWithZero) {
  const TemporaryFolder folder;
  const std::string driver = folder.write("driver.c", R"(
    #include <stdio.h>
    void input(void), expected(void);
    void use(long value) { printf("%ld\n", value); }
    int main(void) { input(); expected(); return 0; })");
  for (const auto& [name, output] : {std::pair{"dce1", "0\n0\n"}, {"dce2", "0\n0\n"}, {"dce3", ""}}) {
    ASSERT_SUCCEEDS(runTool({"-c", "--verify", pathOf(name), "-o", folder.pathOf("code.o")}));
    ASSERT_SUCCEEDS(runProcess({"gcc", driver, folder.pathOf("code.o"), "-o", folder.pathOf("program")}));
    const ProcessResult result = runProcess({folder.pathOf("program")});
    EXPECT_EQ(result.status, 0) << name << ": " << result;
    EXPECT_EQ(result.output, output) << name;
  }
}

}  // namespace
}  // namespace usm::test
