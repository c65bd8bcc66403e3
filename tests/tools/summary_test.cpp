// How scripts/test counts the tests, on what GoogleTest really writes.
#include <fmt/core.h>

#include "tests/support/tool_fixture.h"

namespace usm::test {
namespace {

using testing::HasSubstr;
using TestSummary = ToolFixture;

TEST_F(TestSummary, RefusesEverySkipThatTheSharedFolderDoesNotExcuse) {
  folder.write("sample.cpp", R"(
      #include <gtest/gtest.h>
      #include "tests/support/paths.h"
      bool usm::test::hasSharedFolder() { return false; }
      TEST(Sample, Passes) {}
      TEST(Sample, LacksShared) { SKIP_WITHOUT_SHARED_FOLDER(); }
      TEST(Other, LacksATool) { GTEST_SKIP() << "needs a tool"; }
      TEST(Other, GivesNoReason) { GTEST_SKIP(); }
      TEST(Other, LacksBoth) { [] { GTEST_SKIP(); }(); SKIP_WITHOUT_SHARED_FOLDER(); })");
  ASSERT_SUCCEEDS(
      run({"g++", "-I", sourcePath(""), "sample.cpp", "-lgtest_main", "-lgtest", "-o", "sample"}));
  const auto summarize = [&](const char* filter, int refusesSkips) {
    return shell(fmt::format("env -i ./sample '--gtest_filter={}' | awk -v refusesSkips={} -f '{}'", filter,
                             refusesSkips, sourcePath("scripts/summarize-tests.awk")));
  };

  for (const auto& [result, totals] :
       {std::pair(summarize("*", 0), "1 passed, 0 failed, 4 skipped\n"),
        std::pair(summarize("Sample.*", 1), "1 passed, 0 failed, 1 skipped\n")}) {
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(result.output, totals);
  }
  const ProcessResult refused = summarize("*", 1);
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.output, testing::EndsWith("1 passed, 3 failed, 1 skipped\n"));
  for (const char* const name : {"LacksATool", "GivesNoReason", "LacksBoth"})
    EXPECT_THAT(refused.output, HasSubstr(fmt::format("error: Other.{} is skipped", name)));
}

}  // namespace
}  // namespace usm::test
