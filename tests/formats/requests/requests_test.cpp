// What an input asks for has to show in the object, or when the program runs. Each file in cases/ opens with
// `check:` lines of shell, which have to succeed at both levels, on every target or on those after
// `targets:`.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <sstream>

#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/targets.h"

namespace usm::test {
namespace {

std::string pathOf(const std::string& name) { return sourcePath("tests/formats/requests/cases/" + name); }

// What follows the key in the comments of a case.
std::vector<std::string> linesAfter(const std::string& key, const std::string& name) {
  std::vector<std::string> found;
  std::istringstream text(readFile(pathOf(name)));
  for (std::string line; std::getline(text, line);) {
    const size_t start = line.find_first_not_of("/;# ");
    if (start != std::string::npos && line.compare(start, key.size(), key) == 0)
      found.push_back(line.substr(start + key.size()));
  }
  return found;
}

// The case and the target.
class Request : public testing::TestWithParam<std::pair<std::string, std::string>> {};

TEST_P(Request, IsHonoured) {
  const auto& [name, target] = GetParam();
  const Toolchain toolchain = Toolchain::of(target);
  if (!isInstalled("clang-19") || !toolchain.isAvailable())
    GTEST_SKIP() << "needs clang-19 and " << toolchain.compiler;
  const std::vector<std::string> checks = linesAfter("check: ", name);
  ASSERT_FALSE(checks.empty());
  for (const std::string& check : checks) {
    for (const std::string level : {"-O0", "-O2"}) {
      const TemporaryFolder folder;
      const ProcessResult result =
          runProcess({"env", "F=" + pathOf(name), "O=" + level, "T=" + target, "CC=" + toolchain.compiler,
                      fmt::format("RUN={}", fmt::join(toolchain.emulator, " ")), "bash", "-c",
                      "ulimit -c 0; PATH=$0:$PATH; source \"$1\"; " + check, buildPath("bin"),
                      sourcePath("tests/formats/requests/helpers.sh")},
                     {.directory = folder.path()});
      EXPECT_EQ(result.status, 0) << level << ": " << check << "\n" << result;
    }
  }
}

std::vector<Request::ParamType> everyCase() {
  std::vector<Request::ParamType> cases;
  for (const std::string& name : filesBelow(pathOf(""), "")) {
    const std::vector<std::string> targets = linesAfter("targets: ", name);
    for (const std::string& target : builtTargets()) {
      if (targets.empty() || targets[0].find(target) != std::string::npos) cases.emplace_back(name, target);
    }
  }
  return cases;
}

INSTANTIATE_TEST_SUITE_P(, Request, testing::ValuesIn(everyCase()), [](const auto& test) {
  return testName(test.param.first + "_" + test.param.second);
});

}  // namespace
}  // namespace usm::test
