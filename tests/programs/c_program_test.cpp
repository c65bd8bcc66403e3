// C programs, as both kinds of LLVM IR, on every target.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/targets.h"

namespace usm::test {
namespace {

// The source, the target, and whether clang optimises.
class CProgram : public testing::TestWithParam<std::tuple<std::string, std::string, bool>> {
 protected:
  void SetUp() override {
    if (!isInstalled("clang-19") || !toolchain_.isAvailable())
      GTEST_SKIP() << "needs clang-19 and " << toolchain_.compiler;
  }

  void emitIr(const std::string& source, const std::vector<std::string>& unoptimised) const {
    std::vector<std::string> command{
        "clang-19",         "-w", triple_, "-ffp-contract=off", "-I/usr/share/duktape", "-S", "-emit-llvm",
        sourcePath(source), "-o", ir_};
    const std::vector<std::string> optimised{"-O2"};
    for (const std::string& flag : std::get<2>(GetParam()) ? optimised : unoptimised) command.push_back(flag);
    ASSERT_SUCCEEDS(runProcess(command, {.seconds = 600}));
  }

  ProcessResult linkAndRun() const {
    const std::string program = folder_.pathOf("program");
    const bool isWorkload = !name_.ends_with(".c");
    const ProcessResult link = runProcess({toolchain_.compiler, object_, "-lm", "-lpthread", "-o", program});
    return link.status != 0 ? link
                            : toolchain_.run(isWorkload ? std::vector<std::string>{program, "quick"}
                                                        : std::vector{program});
  }

  void expectOursPrints(const std::string& expected) const {
    for (const std::string level : {"-O0", "-O2"}) {
      SCOPED_TRACE(level);
      ASSERT_SUCCEEDS(runTool({level, "--verify", "-c", ir_, "-o", object_}));
      const ProcessResult ours = linkAndRun();
      ASSERT_SUCCEEDS(ours);
      EXPECT_EQ(ours.output, expected);
    }
  }

  const std::string name_ = std::get<0>(GetParam());
  const std::string triple_ = "--target=" + std::get<1>(GetParam()) + "-linux-gnu";
  const Toolchain toolchain_ = Toolchain::of(std::get<1>(GetParam()));
  const TemporaryFolder folder_;
  const std::string ir_ = folder_.pathOf("program.ll");
  const std::string object_ = folder_.pathOf("program.o");
};

using FeatureInC = CProgram;
using SelfCheckInC = CProgram;
using WorkloadInC = CProgram;

TEST_P(FeatureInC, PrintsWhatClangsBuildDoes) {
  ASSERT_NO_FATAL_FAILURE(emitIr("tests/programs/c/" + name_, {"-O0"}));
  ASSERT_SUCCEEDS(runProcess({"clang-19", "-w", triple_, "-ffp-contract=off", "-c",
                              sourcePath("tests/programs/c/" + name_), "-o", object_}));
  const ProcessResult theirs = linkAndRun();
  ASSERT_SUCCEEDS(theirs);
  ASSERT_FALSE(theirs.output.empty());
  expectOursPrints(theirs.output);
}

TEST_P(SelfCheckInC, FindsNothingWrong) {
  // Without excess precision, the IR has arithmetic on the narrow types themselves.
  ASSERT_NO_FATAL_FAILURE(emitIr(
      "tests/programs/" + name_,
      {"-O0", "-Xclang", "-ffloat16-excess-precision=none", "-Xclang", "-fbfloat16-excess-precision=none"}));
  expectOursPrints("checked, 0 wrong\n");
}

TEST_P(WorkloadInC, PrintsWhatItShould) {
  ASSERT_NO_FATAL_FAILURE(
      emitIr("bench/programs/" + name_ + ".c", {"-O2", "-Xclang", "-disable-llvm-passes"}));
  expectOursPrints(readFile(sourcePath("bench/programs/" + name_ + ".quick.expected")));
}

auto everyWay(const std::vector<std::string>& names) {
  // Clang takes a quarter of a minute to optimise `js`.
  const bool includesSlowOnes = std::getenv("USM_TEST_EFFORT") != nullptr;
  std::vector<CProgram::ParamType> ways;
  for (const std::string& name : names) {
    for (const std::string& target : builtTargets()) {
      ways.emplace_back(name, target, false);
      if (name != "js" || includesSlowOnes) ways.emplace_back(name, target, true);
    }
  }
  return testing::ValuesIn(ways);
}

std::string nameOf(const testing::TestParamInfo<CProgram::ParamType>& test) {
  const auto& [name, target, isOptimised] = test.param;
  return testName(fmt::format("{}_{}_{}", name, target, isOptimised ? "optimised" : "unoptimised"));
}

INSTANTIATE_TEST_SUITE_P(, FeatureInC, everyWay(filesBelow(sourcePath("tests/programs/c"), ".c")), nameOf);
INSTANTIATE_TEST_SUITE_P(, SelfCheckInC, everyWay({"halves.c"}), nameOf);
INSTANTIATE_TEST_SUITE_P(, WorkloadInC, everyWay({"hash", "image", "js", "raster", "text"}), nameOf);

TEST(LlvmVectors, AgreeWithLlc) {
  if (!isInstalled("llc-19") || !isInstalled("opt-19")) GTEST_SKIP() << "needs llc-19 and opt-19";
  std::vector<std::string> command{"python3", sourcePath("scripts/llvm_vectors.py"), "--binary", toolPath()};
  for (const std::string& target : builtTargets()) {
    const Toolchain toolchain = Toolchain::of(target);
    if (!toolchain.isAvailable()) GTEST_SKIP() << "needs " << toolchain.compiler;
    command.push_back("--target=" + target);
  }
  ASSERT_SUCCEEDS(runProcess(command, {.seconds = 600}));
}

TEST(DifferentialCampaign, AgreesOnASampleAndResumes) {
  if (!isInstalled("csmith") || !isInstalled("clang-19")) GTEST_SKIP() << "needs csmith and clang-19";
  const TemporaryFolder folder;
  const std::vector<std::string> command{"python3",     sourcePath("scripts/differential.py"),
                                         "--binary",    toolPath(),
                                         "--folder",    folder.path(),
                                         "--csmith",    "18",
                                         "--generated", "300"};
  const ProcessResult first = runProcess(command, {.seconds = 600});
  ASSERT_SUCCEEDS(first);
  EXPECT_TRUE(first.output.starts_with("generated: 300 agree, 0 differ")) << first;
  const std::string log = readFile(folder.pathOf("csmith.log"));
  EXPECT_NE(log.find("passed"), std::string::npos);
  EXPECT_EQ(runProcess(command).output, first.output);
  EXPECT_EQ(readFile(folder.pathOf("csmith.log")), log);
}

}  // namespace
}  // namespace usm::test
