// A sample of the campaign that compares each intrinsic of clang's headers with clang's own code.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <string>

#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/random.h"
#include "tests/support/targets.h"

namespace usm::test {
namespace {

class IntrinsicsCampaign : public testing::TestWithParam<std::string> {};

TEST_P(IntrinsicsCampaign, ASampleAgreesWithClang) {
  const Toolchain toolchain = Toolchain::of(GetParam());
  if (!isInstalled("clang-19") || !toolchain.isAvailable())
    GTEST_SKIP() << "needs clang-19 and " << toolchain.compiler;
  const TemporaryFolder folder;
  const ProcessResult result =
      runProcess({"python3", sourcePath("scripts/intrinsics.py"), "-t", GetParam(), "--binary", toolPath(),
                  "--folder", folder.path(), "--sample", std::to_string(seedCount(100))},
                 {.seconds = 600});
  ASSERT_SUCCEEDS(result);
  EXPECT_THAT(result.output, testing::ContainsRegex(": [1-9][0-9]+ pass, 0 are refused, 0 are wrong"));
}

INSTANTIATE_TEST_SUITE_P(, IntrinsicsCampaign, testing::Values("x86_64", "aarch64"),
                         [](const auto& test) { return test.param; });

TEST(IntrinsicsScript, TellsAWrongResultARefusalAndACrashApart) {
  const Toolchain toolchain = Toolchain::of("aarch64");
  if (!isInstalled("clang-19") || !toolchain.isAvailable())
    GTEST_SKIP() << "needs clang-19 and " << toolchain.compiler;
  const TemporaryFolder folder;
  const std::string faulty = folder.write("faulty", fmt::format(R"(#!/bin/sh
grep -q neon.uhsub ours.ll && kill -ABRT $$
sed -i 's/neon.uhadd/neon.urhadd/; s/neon.sabd/neon.unknown/' ours.ll
exec '{}' "$@"
)",
                                                                toolPath()));
  std::filesystem::permissions(faulty, std::filesystem::perms::owner_all);
  const ProcessResult result =
      runProcess({"python3", sourcePath("scripts/intrinsics.py"), "-t", "aarch64", "-O0", "--binary", faulty,
                  "--folder", folder.path(), "--only", "^v(hadd|hsub|abd)_[su]8$"},
                 {.seconds = 600});
  EXPECT_EQ(result.status, 1) << result;
  EXPECT_THAT(result.output, testing::HasSubstr("3 pass, 1 are refused, 2 are wrong"));
}

}  // namespace
}  // namespace usm::test
