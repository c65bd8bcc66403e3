#include "tests/support/targets.h"
#include "tests/support/tool_fixture.h"

namespace usm::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

const std::string samples = sourcePath("tests/assembly/reader");

class AssemblyCommand : public ToolFixture {};
class AssemblerOracle : public ToolFixture, public testing::WithParamInterface<std::string> {};

// What is printed has no macro or condition left, so the system's assembler checks how they were expanded.
TEST_P(AssemblerOracle, MakesTheSameObjectOfWhatIsPrinted) {
  const std::string path = samples + "/" + GetParam();
  const Toolchain toolchain =
      Toolchain::of(std::filesystem::path(path).stem().extension().string().substr(1));
  if (!toolchain.isAvailable()) GTEST_SKIP() << "needs " << toolchain.compiler;
  ASSERT_SUCCEEDS(run({toolchain.compiler, "-c", path, "-o", "expected.o"}));
  ASSERT_SUCCEEDS(tool({"-S", path, "-o", "printed.s"}));
  EXPECT_THAT(read("printed.s"), Not(testing::ContainsRegex("\\.(macro|rept|irp|if|req)")));
  ASSERT_SUCCEEDS(run({toolchain.compiler, "-c", "printed.s"}));
  EXPECT_TRUE(read("printed.o") == read("expected.o"));
  ASSERT_SUCCEEDS(tool({"-c", path, "-o", "direct.o"}));
  EXPECT_TRUE(read("direct.o") == read("expected.o"));
}

INSTANTIATE_TEST_SUITE_P(Samples, AssemblerOracle, testing::ValuesIn(filesBelow(samples, "")),
                         [](const auto& sample) { return testName(sample.param); });

TEST_F(AssemblyCommand, ChecksSeveralFiles) {
  folder.write("good.s", ".globl f\nf: mov %rdi, %rax\nret\n");
  folder.write("bad.s", ".macro leave_now\n  ret\n.endm\n.globl f\nf: mov %rdi, %rbx\n  leave_now\n");
  const ProcessResult good = tool({"--check-abi", "good.s"});
  EXPECT_EQ(good.status, 0);
  EXPECT_EQ(good.output + good.errors, "");
  const ProcessResult bad = tool({"--check-abi", "bad.s", "absent.s", "good.s"});
  EXPECT_EQ(bad.status, 1);
  EXPECT_THAT(bad.errors, StartsWith("bad.s:2: error: callee-saved %rbx"));
  EXPECT_THAT(bad.errors,
              HasSubstr("\n  ret\nbad.s:6: note: in the macro that is invoked here\n  leave_now\n"));
  EXPECT_THAT(bad.errors, HasSubstr("absent.s: error: "));
}

TEST_F(AssemblyCommand, WarnsIfThereIsNothingToCheck) {
  const ProcessResult result = tool({"--check-abi", "-xasm", "-triscv64", "-"}, ".if 0\nret\n.endif\n");
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.errors, "<stdin>: warning: there is no instruction to check, on riscv64\n");
}

TEST_F(AssemblyCommand, FindsIncludedFiles) {
  std::filesystem::create_directories(folder.pathOf("sub/inc"));
  folder.write("sub/a.s", ".include \"beside.inc\"\n.include \"far.inc\"\n");
  folder.write("sub/beside.inc", ".byte 1\n");
  folder.write("sub/inc/far.inc", ".byte 2\n");
  EXPECT_EQ(tool({"-S", "-Isub/inc", "sub/a.s"}).output, "\t.byte 1\n\t.byte 2\n");
  folder.write("sub/inc/far.inc", "\n.include \"far.inc\"\n");
  EXPECT_THAT(tool({"-S", "-I", "sub/inc", "sub/a.s"}).errors,
              StartsWith("sub/inc/far.inc:2: error: macros, repetitions and includes are nested"));
}

TEST_F(AssemblyCommand, PreprocessesAndKeepsTheUsersComments) {
  std::filesystem::create_directory(folder.pathOf("inc"));
  folder.write("inc/h.h", "#define TWICE(x) x; x\n");
  folder.write("a.S", "#include \"h.h\"\n/* Mine. */\nTWICE(.byte N)\n.byte 0 // Too.\n");
  EXPECT_EQ(tool({"-S", "-tx86_64", "-Iinc", "-DN=3", "a.S"}).output,
            "/* Mine. */\n\t.byte 3\n\t.byte 3\n\t.byte 0\t/* Too. */\n");
  // With the comment, the preprocessor would not see the definition.
  folder.write("b.S", "/* Hides it. */ #define N 4\n.byte N\n");
  EXPECT_EQ(tool({"-S", "b.S"}).output, "\t.byte 4\n");
}

TEST_F(AssemblyCommand, FollowsLineMarkers) {
  folder.write("h.h", "#define A 1\n\n.macro m\n  .frob A\n.endm\n");
  folder.write("a.S", "\xEF\xBB\xBF/*\r\n*/\r\n#include \"h.h\"\r\n" + std::string(20, '\n') + "  m\r\n");
  const std::string errors = tool({"--check-abi", "a.S"}).errors;
  EXPECT_THAT(errors, HasSubstr("h.h:4: error: unknown directive '.frob'"));
  EXPECT_THAT(errors, HasSubstr("\n  .frob A\na.S:24: note: "));
  folder.write("b.S", "\n#include \"absent.h\"\n");
  EXPECT_THAT(tool({"-S", "b.S"}).errors, StartsWith("b.S:2: error: absent.h"));
}

TEST_F(AssemblyCommand, TracesTheAssemblersErrors) {
  folder.write("a.s", "/*\n*/\n.macro m\n.p2align 2; .cfi_def_cfa_offset 8\n.endm\nm\n");
  folder.write("a.o", "as it was");
  const ProcessResult result = tool({"-c", "a.s"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.errors, StartsWith("a.s:4: error: the assembler says: "));
  EXPECT_THAT(result.errors, HasSubstr("a.s:6: note: "));
  EXPECT_EQ(read("a.o"), "as it was");
}

TEST_F(AssemblyCommand, PreprocessingHasLimits) {
  std::string text = "#define A0 1+\n#define SAME(x) x\n";
  for (int i = 0; i < 40; i++)
    text += "#define A" + std::to_string(i + 1) + " A" + std::to_string(i) + " A" + std::to_string(i) + "\n";
  EXPECT_THAT(tool({"-S", folder.write("a.S", text + ".quad SAME(A40) 1\n")}).errors,
              HasSubstr("preprocessing may take at most"));
  EXPECT_THAT(tool({"-S", folder.write("a.S", "#error stack limit exceeded\n")}).errors,
              HasSubstr("a.S:1: error: #error stack limit exceeded"));
}

TEST_F(AssemblyCommand, RefusesWhatDoesNotApply) {
  folder.write("a.riscv64.s", "ret\n");
  folder.write("a.ssa", answer);
  const std::pair<std::vector<std::string>, const char*> cases[] = {
      {{"--run", "a.riscv64.s"}, "--run"},
      {{"--interpret", "a.riscv64.s"}, "--interpret"},
      {{"--no-ssa", "a.riscv64.s"}, "--no-ssa"},
      {{"-S", "--passes", "fold", "a.riscv64.s"}, "--passes"},
      {{"-S", "-t", "x86_64", "a.riscv64.s"}, "holds code for riscv64"},
      {{"-S", "--reserve", "t0,rax", "a.riscv64.s"}, "'rax'"},
      {{"--check-abi", "--reserve", "t0", "a.riscv64.s"}, "--reserve needs -S or -c"},
      {{"--check-abi", "a.ssa"}, "--check-abi is for assembly"},
      {{"-S", "--allow-spills", "a.ssa"}, "--allow-spills"},
      {{"-DX", "a.ssa"}, "-D"},
  };
  for (const auto& [arguments, cause] : cases) {
    const ProcessResult result = tool(arguments);
    EXPECT_EQ(result.status, 2) << cause;
    EXPECT_THAT(result.errors, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace usm::test
