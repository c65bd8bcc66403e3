// The benchmark's programs in C++ and Rust, as text and as bitcode, unoptimised and optimised, at both
// levels. `bench/run outputs` tries them all on every target.
#include <gtest/gtest.h>

#include "tests/support/paths.h"
#include "tests/support/targets.h"

namespace usm::test {
namespace {

void expectRightOutputs(const std::string& program) {
  const ProcessResult result = runProcess({"python3", "-B", sourcePath("bench/main.py"), "outputs",
                                           "--binary", toolPath(), "--target", "x86_64", "--only", program},
                                          {.seconds = 600});
  ASSERT_SUCCEEDS(result);
  EXPECT_NE(result.output.find("| " + program), std::string::npos) << result;
}

TEST(WorkloadInCxx, PrintsWhatItShould) {
  if (!isInstalled("clang-19") || !isInstalled("llvm-as-19")) GTEST_SKIP() << "needs clang-19 and llvm-19";
  expectRightOutputs("containers");
}

TEST(WorkloadInRust, PrintsWhatItShould) {
  if (!isInstalled("rustc") || !isInstalled("llvm-link-22")) GTEST_SKIP() << "needs rustc-web and llvm-22";
  expectRightOutputs("collections");
}

}  // namespace
}  // namespace usm::test
