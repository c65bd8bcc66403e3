// Runs each function test_NAME of the scripts in cc/. See cc/helpers.sh.
#include <gtest/gtest.h>

#include <sstream>

#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"

namespace usm::test {
namespace {

constexpr int skippedStatus = 77;

std::string pathOf(const std::string& name) { return sourcePath("tests/tools/cc/" + name); }

// The script and the function.
class UsmCc : public testing::TestWithParam<std::pair<std::string, std::string>> {};

TEST_P(UsmCc, Passes) {
  if (!isInstalled("clang-22")) GTEST_SKIP() << "needs clang-22";
  const TemporaryFolder folder;
  const ProcessResult result =
      runProcess({"env", "USM_CLANG=clang-22", "bash", "-ec",
                  R"(PATH=$0:$PATH; source "$1"; source "$2"; exec 9>&2; BASH_XTRACEFD=9; set -x; $3)",
                  buildPath("bin"), pathOf("helpers.sh"), pathOf(GetParam().first), GetParam().second},
                 {.directory = folder.path()});
  if (result.status == skippedStatus) GTEST_SKIP() << result.output;
  EXPECT_EQ(result.status, 0) << result;
}

std::vector<UsmCc::ParamType> everyCase() {
  std::vector<UsmCc::ParamType> cases;
  for (const std::string& script : filesBelow(pathOf(""), "")) {
    std::istringstream text(readFile(pathOf(script)));
    for (std::string line; std::getline(text, line);) {
      if (line.starts_with("test_")) cases.emplace_back(script, line.substr(0, line.find('(')));
    }
  }
  return cases;
}

INSTANTIATE_TEST_SUITE_P(Tools, UsmCc, testing::ValuesIn(everyCase()),
                         [](const auto& it) { return it.param.second; });

}  // namespace
}  // namespace usm::test
