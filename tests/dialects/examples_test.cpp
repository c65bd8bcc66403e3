// The programs whose first line says what they print.
#include <algorithm>

#include "tests/dialects/runs.h"
#include "tests/support/paths.h"

namespace usm::test {
namespace {

class DialectExample : public testing::TestWithParam<std::string> {};

TEST_P(DialectExample, PrintsWhatItsFirstLineSays) {
  constexpr std::string_view opening = "; prints: ";
  const std::string path = sourcePath(GetParam());
  if (GetParam().starts_with("..")) {
    SKIP_WITHOUT_SHARED_FOLDER();
  }
  const std::string text = readFile(path);
  ASSERT_TRUE(text.starts_with(opening));
  for (const std::vector<std::string>& way : waysToRun(true)) {
    ProcessResult result = runText(way, text);
    std::ranges::replace(result.output, '\n', ' ');
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_EQ(result.output, text.substr(opening.size(), text.find('\n') - opening.size()) + ' ')
        << testing::PrintToString(way);
  }
}

INSTANTIATE_TEST_SUITE_P(All, DialectExample,
                         testing::Values("examples/man_or_boy.usm", "examples/queens.usm",
                                         "examples/polynomials.usm", "examples/look_and_say.usm",
                                         "../shared/examples/closures.usm", "../shared/examples/dynamic.usm"),
                         [](const auto& test) { return std::filesystem::path(test.param).stem().string(); });

TEST(DialectManual, EachFirstExampleRuns) {
  for (const auto& [page, printed] :
       {std::pair("docs/closures.md", "42\n"), {"docs/dynamic.md", "haha\n42\n"}}) {
    const std::string text = readFile(sourcePath(page));
    const size_t start = text.find("```") + 3;
    EXPECT_EQ(runText({"--run"}, text.substr(start, text.find("```", start) - start)).output, printed)
        << page;
  }
}

using Why = ToolFixture;

constexpr std::string_view chain = R"(
local func @inner {
    put $64 #1
    ret
}
local func @unused {
    call @inner
    ret
}
local var @hook $64 @inner
func @main {
    $64 %code = load volatile @hook
    call %code
    ret
})";

TEST_F(Why, PrintsTheChainToTheOutside) {
  folder.write("a.usm", std::string(chain));
  EXPECT_EQ(tool({"--why", "inner", "a.usm"}).output,
            "@inner\n  is needed by the field at offset 0 of @hook\n  is needed by @hook\n  is needed by "
            "@main\n  is needed by the outside world\n");
  EXPECT_EQ(tool({"--why", "@unused", "-O2", "a.usm"}).output, "@unused is dead: nothing needs it\n");
  EXPECT_THAT(tool({"--why", "main", "-O2", "-c", "a.usm"}).errors, testing::StartsWith("@main\n"));
  EXPECT_EQ(tool({"--why", "absent", "a.usm"}).status, 2);
  EXPECT_EQ(tool({"--why", "main", "-c", "a.usm"}).status, 2);
  EXPECT_EQ(tool({"--preserve-direct-calls=perhaps", "a.usm"}).status, 2);
}

}  // namespace
}  // namespace usm::test
