// What only the interpreter does. The target tests check that it agrees with compiled code.
#include "tools/interpreter/interpreter.h"

#include "tests/support/tool_fixture.h"

namespace usm::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class Interpreter : public ToolFixture {
 protected:
  void SetUp() override {
    if (!canInterpretOnHost()) GTEST_SKIP() << "the interpreter does not run on this machine";
  }

  ProcessResult interpretText(const std::string& text, std::vector<std::string> words = {}) {
    folder.write("a.usm", text);
    words.insert(words.begin(), {"--interpret", "a.usm"});
    return tool(words);
  }

  static void expectError(const ProcessResult& result, const std::string& start) {
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.errors, StartsWith(start));
  }

  const std::string divide = "func $8 @f $8 %a $8 %b {\n  put %a\n  $8 %q = div %a %b\n  ret %q\n}\n";
  const std::string depth =
      "func $64 @f $64 %n {\n  jz %n .end\n  %n = sub %n $64 #1\n  %n = call @f %n\n"
      "  %n = add %n $64 #1\n.end\n  ret %n\n}\n";
};

TEST_F(Interpreter, LocatesAnUndefinedDivisionAndKeepsTheOutput) {
  const ProcessResult byZero = interpretText(divide, {"--entry", "f", "--", "7", "0"});
  expectError(byZero, "a.usm:3:3: error: division by zero");
  EXPECT_EQ(byZero.output, "7\n");
  expectError(interpretText(divide, {"--entry", "f", "--", "-128", "-1"}),
              "a.usm:3:3: error: the division of");
}

TEST_F(Interpreter, LocatesAMisalignedAtomic) {
  expectError(interpretText("var @x $64\nfunc @main {\n  $32 %x = atomic.load @x +2\n  ret\n}\n"),
              "a.usm:3:3: error: the address of an atomic access is not aligned");
}

TEST_F(Interpreter, LocatesATrapInAnExitHandler) {
  expectError(interpretText("func $32 @atexit $64\nfunc @last {\n  trap\n}\n"
                            "func @main {\n  $32 %e = call @atexit @last\n  ret\n}\n"),
              "a.usm:3:3: error: the program reached a trap");
}

TEST_F(Interpreter, GoesOnAfterAConversionThatDoesNotFit) {
  EXPECT_EQ(interpretText("func $32 @main {\n  $32 %x = ftos $f64 #1e30\n  %x = and %x $32 undef\n"
                          "  ret $32 #9\n}\n")
                .status,
            9);
}

TEST_F(Interpreter, RecursesDeeperThanTheHostCouldAndStopsAtItsLimit) {
  EXPECT_EQ(interpretText(depth, {"--entry", "f", "--", "1000000"}).output, "1000000\n");
  expectError(interpretText(depth, {"--entry", "f", "--", "-1"}), "a.usm:4:3: error: stack overflow");
}

TEST_F(Interpreter, LimitsRecursionThroughC) {
  expectError(interpretText("func @qsort $64 $64 $64 $64\nvar @two $64 ^2\n"
                            "func @main {\n  call @qsort @two $64 #2 $64 #8 @main\n  ret\n}\n"),
              "a.usm:3:6: error: stack overflow: calls from C");
}

TEST_F(Interpreter, RunsWhatThePassesLeave) {
  const std::string text = "func $32 @main {\n  $32 %unused = div $32 #1 $32 #0\n  ret $32 #5\n}\n";
  expectError(interpretText(text), "a.usm:2:3: error: division by zero");
  EXPECT_EQ(interpretText(text, {"--passes", "ssa,dce"}).status, 5);
  expectError(interpretText(text, {"--passes", "O0"}), "a.usm:1:10: error: 'main' is machine code");
}

TEST_F(Interpreter, RefusesMachineCodeAndOtherTargets) {
  expectError(interpretText("isa x86_64\nfunc @main {\n  ret\n}\n"),
              "a.usm: error: the input is machine code");
  const ProcessResult other = interpretText(divide, {"-t", "riscv64"});
  EXPECT_EQ(other.status, 2);
  EXPECT_THAT(other.errors, HasSubstr("code for riscv64 cannot be interpreted"));
}

TEST_F(Interpreter, GivesALibraryUserTheFaultAndStaysUsable) {
  Result<Program> program =
      interpret(Source::fromText("a.usm", "func $8 @f $8 %b {\n  $8 %q = div $8 #12 %b\n  ret %q\n}\n"));
  ASSERT_TRUE(program) << program.error().text();
  const Result<std::vector<std::string>> fault = program->call("f", {"0"});
  ASSERT_FALSE(fault);
  EXPECT_EQ(fault.error().line, 2U);
  EXPECT_EQ(program->call("f", {"4"})->front(), "3");
}

}  // namespace
}  // namespace usm::test
