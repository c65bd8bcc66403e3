// Runs each script in rustc/cases, which builds with usm-rustc as a user would.
#include <gtest/gtest.h>

#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/targets.h"

namespace usm::test {
namespace {

class RustcWrapper : public testing::TestWithParam<std::string> {};

TEST_P(RustcWrapper, Builds) {
  if (!isInstalled("rustc") || !isInstalled("cargo")) GTEST_SKIP() << "needs rustc-web and cargo-web";
  const TemporaryFolder folder;
  const ProcessResult result =
      runProcess({"bash", "-c", R"(PATH=$0:$PATH; source "$1/helpers.sh"; source "$1/cases/$2")",
                  buildPath("bin"), sourcePath("tests/tools/rustc"), GetParam()},
                 {.directory = folder.path()});
  EXPECT_EQ(result.status, 0) << result;
}

INSTANTIATE_TEST_SUITE_P(, RustcWrapper,
                         testing::ValuesIn(filesBelow(sourcePath("tests/tools/rustc/cases"), "")),
                         [](const auto& test) { return testName(test.param); });

}  // namespace
}  // namespace usm::test
