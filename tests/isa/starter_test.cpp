// A stranger's target is the equal of ours. The stranger is the installed starter, under a new name.
#include <fmt/format.h>

#include "tests/support/targets.h"
#include "tests/support/tool_fixture.h"
#include "tools/testing/test_case.h"

namespace usm::test {
namespace {

using testing::HasSubstr;

class Starter : public ToolFixture {
 protected:
  static constexpr unsigned longestStep = 1800;  // seconds

  ProcessResult script(const std::string& text) const {
    return runProcess({"bash", "-c", "set -e; share=moved/share/usm-ssa; PATH=$PWD/moved/bin:$PATH; " + text},
                      {.directory = folder.path(), .seconds = longestStep});
  }

  // What the runner has to say: every case that holds for riscv64 has passed.
  static std::string expectedTotals() {
    size_t applicable = 0;
    size_t others = 0;
    for (const std::string& file : filesBelow(sourcePath("tests/targets"), ".yaml")) {
      const auto cases =
          target_tests::readTestCases(Source::fromText(file, readFile(sourcePath("tests/targets/" + file))));
      for (const target_tests::TestCase& test : *cases) (test.appliesTo("riscv64") ? applicable : others)++;
    }
    return fmt::format("{} not applicable, being only for other targets\n{} passed, 0 failed, 0 skipped\n",
                       others, applicable);
  }

  void expectNamesOfFilesChooseIt(const std::string& usm) const {
    folder.write("sum.mine.usm", "func $64 @sum $64 %a $64 %b {\n  $64 %c = add %a %b\n  ret %c\n}\n");
    ASSERT_SUCCEEDS(
        script(usm + " -t mine --passes O0 --no-ssa - <sum.mine.usm | grep -v '^isa' >code.mine.usm"));
    EXPECT_EQ(script(usm + " --entry sum code.mine.usm -- 2 3").output, "5\n");
    ASSERT_SUCCEEDS(script(usm + " -S code.mine.usm -o code.mine.s; " + usm + " --check-abi code.mine.s"));
    EXPECT_THAT(script(usm + " -t riscv64 -c code.mine.s").errors,
                HasSubstr("holds code for mine, but the target is riscv64"));
  }

  void expectItReadsAssembly() const {
    folder.write("virtual.S",
                 ".option pic\n.globl f\nf: li x<n>, __riscv_xlen\nla a0, g\nadd a0, a0, x<n>\nret\n");
    ASSERT_SUCCEEDS(script("for t in mine riscv64; do usm-ssa -t $t -c virtual.S -o $t.o; done"));
    EXPECT_TRUE(read("mine.o") == read("riscv64.o"));
    // A file cannot tell the two apart, and is read as it was before the copy was installed.
    folder.write("unnamed.s", "addi a0, a0, 1\nfrobnicate\n");
    EXPECT_THAT(script("usm-ssa -S unnamed.s").errors, HasSubstr("(read as riscv64:"));
  }
};

TEST_F(Starter, PassesTheConformanceTestsFromAMovedInstallation) {
  if (!Toolchain::of("riscv64").isAvailable()) GTEST_SKIP() << "needs riscv64's gcc and qemu";
  ASSERT_SUCCEEDS(run({"cmake", "--install", buildPath(""), "--prefix", folder.pathOf("first")}));
  std::filesystem::rename(folder.pathOf("first"), folder.pathOf("moved"));
  ASSERT_SUCCEEDS(
      script("cmake -G Ninja -S $share/starter -B mine -DUSM_TARGET_NAME=mine; cmake --build mine"));

  const std::string usm = "usm-ssa --plugin mine/usm-mine.so";
  EXPECT_THAT(script(usm + " --list").output, HasSubstr("  mine\n"));
  expectNamesOfFilesChooseIt(usm);
  const ProcessResult suite = script(usm + " -t mine --test $share/conformance/*/*.yaml");
  EXPECT_EQ(suite.output, expectedTotals()) << suite.errors;

  // Among the installed plugins, it needs no flag.
  ASSERT_SUCCEEDS(script("cp mine/usm-mine.so $(dirname $(find moved -name usm-riscv64.so))"));
  expectNamesOfFilesChooseIt("usm-ssa");
  expectItReadsAssembly();
  EXPECT_EQ(script("usm-ssa --test $share/conformance/riscv64/selection.yaml").status, 0);
  folder.write("answer.ssa", answer);
  EXPECT_EQ(script("usm-qbe -t mine answer.ssa").output, script("usm-qbe -t rv64 answer.ssa").output);
}

}  // namespace
}  // namespace usm::test
