// The examples of the original USM, for its virtual ISA and for aarch64.
#include <gmock/gmock.h>

#include <csignal>

#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"
#include "tests/support/targets.h"

namespace usm::test {
namespace {

using testing::ContainsRegex, testing::HasSubstr, testing::Not, testing::StartsWith;

class UsmCorpus : public testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_SHARED_FOLDER(); }

  static std::string pathOf(const std::string& name) { return sharedPath("corpus/usm/" + name + ".usm"); }

  static ProcessResult run(const std::string& name, const ProcessOptions& options = {}) {
    ProcessResult result = runTool({"--verify", "--run", pathOf(name)}, options);
    const ProcessResult optimized = runTool({"-O2", "--verify", "--run", pathOf(name)}, options);
    EXPECT_EQ(optimized.status, result.status) << optimized;
    EXPECT_EQ(optimized.output, result.output);
    return result;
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

class Aarch64Corpus : public UsmCorpus {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_SHARED_FOLDER();
    if (!toolchain_.isAvailable()) GTEST_SKIP() << "this machine cannot run code for aarch64";
  }

  // Links the file with a C driver, and runs the program.
  ProcessResult runWith(const std::string& path, const std::string& driver) const {
    const std::string object = folder_.pathOf("code.o");
    const std::string program = folder_.pathOf("program");
    ProcessResult result = runTool({"-c", "--verify", path, "-o", object});
    if (result.status == 0)
      result = runProcess({toolchain_.compiler, folder_.write("driver.c", driver), object, "-o", program});
    return result.status == 0 ? toolchain_.run({program}) : result;
  }

  // The function is stopped after a quarter of a second of its own running.
  void expectEndless(const std::string& name, const std::string& function, const std::string& output = "",
                     const std::string& definitions = "") const {
    const ProcessResult result = runWith(pathOf(name + ".aarch64"), R"(
      #include <sys/time.h>
      #include <unistd.h>
      __attribute__((constructor)) static void limit(void) {
        setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = {0, 250000}}, 0);
      })" + definitions + (function == "main" ? "" : callerOf(function)));
    EXPECT_EQ(result.status, 128 + SIGVTALRM) << name << ": " << result;
    EXPECT_EQ(result.output, output) << name;
  }

  static std::string callerOf(const std::string& function) {
    return "void " + function + "(void); int main(void) { " + function + "(); return 0; }";
  }

  const Toolchain toolchain_ = Toolchain::of("aarch64");
  const TemporaryFolder folder_;
};

TEST_F(Aarch64Corpus, ProgramsThatEnd) {
  EXPECT_EQ(runWith(pathOf("for-loop.aarch64"), "").status, 255);
  ASSERT_SUCCEEDS(runWith(pathOf("bl-chain.aarch64"), callerOf("baz")));
}

TEST_F(Aarch64Corpus, WhileTrueRunsUntilItIsStopped) { expectEndless("while-true", "main"); }

TEST_F(Aarch64Corpus, NothingSavesTheLinkRegister) {
  expectEndless("bl-chain", "foo");
  expectEndless("bl-chain", "bar");
  expectEndless("bl-extern", "foo", "bar", R"(void bar(void) { write(1, "bar", 3); })");
}

TEST_F(Aarch64Corpus, RegistersAreLowerCase) {
  for (const auto& [name, driver, status] :
       {std::tuple{"inc.aarch64", "long inc(long); int main(void) { return inc(41); }", 42},
        {"return-zero.aarch64", "long returnzero(long); int main(void) { return 7 + returnzero(5); }", 7}}) {
    const ProcessResult result = runTool({pathOf(name)});
    EXPECT_EQ(result.status, 1) << result;
    EXPECT_THAT(result.errors, ContainsRegex("aarch64\\.usm:[12]:[0-9]+: error: .*%X0"));

    std::string text = readFile(pathOf(name));
    for (size_t at = 0; (at = text.find("%X0", at)) != std::string::npos;) text[++at] = 'x';
    EXPECT_EQ(runWith(folder_.write("lower.arm64.usm", text), driver).status, status) << name;
  }
}

}  // namespace
}  // namespace usm::test
