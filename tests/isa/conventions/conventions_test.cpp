// gcc's code calls ours and ours calls gcc's, through random signatures.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <filesystem>

#include "tests/isa/conventions/programs.h"
#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/targets.h"

namespace usm::test::conventions {
namespace {

class Conventions : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (!toolchain_.isAvailable()) GTEST_SKIP() << "needs " << toolchain_.compiler << " and a way to run";
  }

  // What the program prints, or the step that failed.
  ProcessResult run(const std::string& usmText, const std::string& cText,
                    const std::string& level = "-O0") const {
    const std::string here = sourcePath("tests/isa/conventions");
    const std::string object = folder_.pathOf("ours.o");
    const std::string program = folder_.pathOf("program");
    ProcessResult step = runTool(
        {"-c", level, "--verify", "-t", GetParam(), folder_.write("ours.usm", usmText), "-o", object});
    // Optimised, gcc's code relies on what the ABI promises.
    if (step.status == 0) {
      step = runProcess({toolchain_.compiler, "-Og", "-w", "-Wno-psabi", "-I", here,
                         folder_.write("theirs.c", cText), here + "/runtime.c",
                         fmt::format("{}/guard.{}.s", here, GetParam()), object, "-o", program});
    }
    return step.status == 0 ? toolchain_.run({program}) : step;
  }

  // A program that fails is left in a folder.
  void check(const Batch& batch, const std::string& name) const {
    for (const std::string level : {"-O0", "-O2"}) checkAt(level, batch, name + level);
  }

  void checkAt(const std::string& level, const Batch& batch, const std::string& name) const {
    const ProcessResult result = run(usmTextOf(batch), cTextOf(batch), level);
    if (result.status == 0 &&
        result.output == fmt::format("{} signatures, 0 faults\n", batch.signatures.size()))
      return;
    const std::string kept = fmt::format("{}usm-conventions-{}-{}", testing::TempDir(), GetParam(), name);
    using enum std::filesystem::copy_options;
    std::filesystem::copy(folder_.path(), kept, overwrite_existing | recursive);
    ADD_FAILURE() << "the program in " << kept << " ends with " << result;
  }

  const Toolchain toolchain_ = Toolchain::of(GetParam());
  const TemporaryFolder folder_;
};

TEST_P(Conventions, KnownPitfallsAgreeWithGcc) { check(pitfallBatch(), "pitfalls"); }

TEST_P(Conventions, RandomSignaturesAgreeWithGcc) {
  constexpr size_t batchSize = 50;
  for (unsigned seed = 0; seed < seedCount(2); seed++) {
    Random random(seed);
    check(randomBatch(random, batchSize), std::to_string(seed));
  }
}

// The other half of this program is in C, which can break the rules on purpose.
TEST_P(Conventions, TheChecksSeeAWrongValueAndALostRegister) {
  const ProcessResult result = run("", R"(
    #include "runtime.h"
    void outerGuard(void);
    #if defined __x86_64__
    __asm__(".text; careless: xorl %r15d, %r15d; ret");
    #elif defined __aarch64__
    __asm__(".text; careless: fmov d15, xzr; ret");
    #else
    __asm__(".text; careless: fmv.d.x fs11, zero; ret");
    #endif
    void careless(void) __attribute__((visibility("hidden")));
    static void trial(void) {
      beginCallOfOurs(0, careless);
      outerGuard();
      endCallOfOurs();
      expect(3, 1, 2);
      expectBytes(4, "ab", "ac", 2);
    }
    void (*const trials[])(void) = {trial, 0};
  )");
  EXPECT_THAT(result.output,
              testing::ContainsRegex("callee-saved register [0-9]+ is 0, .*value 3 .*value 4 .*, 3 faults"))
      << result;
}

INSTANTIATE_TEST_SUITE_P(, Conventions, testing::ValuesIn(builtTargets()),
                         [](const auto& target) { return target.param; });

}  // namespace
}  // namespace usm::test::conventions
