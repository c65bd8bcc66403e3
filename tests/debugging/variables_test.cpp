// gdb has to show the same of our programs as of LLVM's: see compare.py.
#include <gtest/gtest.h>

#include "driver/driver.h"
#include "tests/support/paths.h"
#include "tests/support/targets.h"

namespace usm::test {
namespace {

void expectSameInGdb(const std::string& program, const std::vector<std::string>& builds) {
  std::vector<std::string> command{"python3", "-B", sourcePath("tests/debugging/compare.py"),
                                   buildPath("bin"), sourcePath("tests/debugging/programs/" + program)};
  command.insert(command.end(), builds.begin(), builds.end());
  ASSERT_SUCCEEDS(runProcess(command, {.seconds = 600}));
}

bool canDebugClangsCode() {
  return isInstalled("gdb") && isInstalled("clang-19") && isInstalled("ld.lld-19");
}

TEST(VariablesInGdb, OfC) {
  if (!canDebugClangsCode()) GTEST_SKIP() << "needs gdb, clang-19 and lld-19";
  expectSameInGdb("features.c", {"0", "0:assembly", "0:memory", "2"});
}

TEST(VariablesInGdb, OfCxx) {
  if (!canDebugClangsCode()) GTEST_SKIP() << "needs gdb, clang-19 and lld-19";
  expectSameInGdb("features.cc", {"0", "2"});
}

TEST(VariablesInGdb, OfRust) {
  if (!isInstalled("rustc") || !isInstalled("rust-gdb")) GTEST_SKIP() << "needs rustc-web and rust-web-gdb";
  expectSameInGdb("features.rs", {"0", "2"});
}

TEST(VariablesInGdb, OfCOnOtherTargets) {
  if (!canDebugClangsCode() || !isInstalled("gdb-multiarch"))
    GTEST_SKIP() << "needs gdb-multiarch, clang-19 and lld-19";
  for (const std::string& target : builtTargets()) {
    if (target != hostTarget() && Toolchain::of(target).isAvailable())
      expectSameInGdb("features.c", {"0", "2:assembly", "--target", target});
  }
}

}  // namespace
}  // namespace usm::test
