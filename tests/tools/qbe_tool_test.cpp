#include "tests/support/targets.h"
#include "tests/support/tool_fixture.h"

namespace usm::test {
namespace {

using testing::HasSubstr;

class QbeTool : public ToolFixture {
 protected:
  ProcessResult qbe(std::vector<std::string> arguments, const std::string& input = "") const {
    arguments.insert(arguments.begin(), buildPath("bin/usm-qbe"));
    return runProcess(arguments, {.input = input, .directory = folder.path()});
  }
};

TEST_F(QbeTool, SeveralFilesMakeOneProgramOnEachTarget) {
  folder.write("first",
               "type :pair = { w, w }\nfunction w $add(:pair %p) {\n@s\n\t%q =l add %p, 4\n\t%a =w loadw "
               "%p\n\t%b =w loadw %q\n\t%a =w add %a, %b\n\tret %a\n}");
  const std::string second =
      "\xef\xbb\xbftype :pair = { w, w }\ndata $p = { w 40, w 2 }\nexport function w $main() {\n@s\n\t%r =w "
      "call $add(:pair $p)\n\tret %r\n}\n";
  for (const auto& [theirs, ours] :
       {std::pair("amd64_sysv", "x86_64"), std::pair("arm64", "aarch64"), std::pair("rv64", "riscv64")}) {
    const Toolchain tools = Toolchain::of(ours);
    ASSERT_SUCCEEDS(qbe({"-t", theirs, "-o", "a.s", "first", "-"}, second));
    if (!tools.isAvailable()) continue;
    ASSERT_SUCCEEDS(run({tools.compiler, "a.s", "-o", "a"}));
    EXPECT_EQ(tools.run({folder.pathOf("a")}).status, 42) << ours;
  }
}

TEST_F(QbeTool, OptimisesStandardInputToStandardOutput) {
  const std::string text = manyFunctions(2);
  EXPECT_EQ(qbe({}, text).output, tool({"-x", "qbe", "-O2", "-S", "-"}, text).output);
  EXPECT_EQ(qbe({"-O0"}, text).output, tool({"-x", "qbe", "-S", "-"}, text).output);
  EXPECT_NE(qbe({}, text).output, qbe({"-O0"}, text).output);
}

TEST_F(QbeTool, AnErrorNamesItsOwnFileAndLine) {
  folder.write("good", answer);
  folder.write("bad", manyFunctions(1, {0}));
  const ProcessResult result = qbe({"-o", "a.s", "good", "bad"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.errors, testing::StartsWith("bad:6:8: error: "));
  EXPECT_FALSE(exists("a.s"));
}

TEST_F(QbeTool, ALargeCopyNeedsNoLibrary) {
  ASSERT_SUCCEEDS(qbe({"-o", "a.s"},
                      "data $a = { z 1020, w 42 }\ndata $b = { z 1024 }\nexport function w $main() "
                      "{\n@s\n\tblit $a, $b, 1024\n"
                      "\t%p =l add $b, 1020\n\t%r =w loadw %p\n\tret %r\n}\n"));
  EXPECT_THAT(read("a.s"), testing::Not(HasSubstr("memcpy")));
  EXPECT_EQ(shell("gcc a.s && ./a.out").status, 42);
}

TEST_F(QbeTool, RefusesByName) {
  for (const std::string target : {"amd64_apple", "arm64_apple", "vax"}) {
    const ProcessResult result = qbe({"-t" + target});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.errors, HasSubstr("'" + target + "'"));
  }
  EXPECT_THAT(qbe({"-z"}).errors, HasSubstr("'-z'"));
  EXPECT_THAT(qbe({"-h"}).output, HasSubstr("amd64_sysv"));
}

}  // namespace
}  // namespace usm::test
