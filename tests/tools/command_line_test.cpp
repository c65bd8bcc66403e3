#include "tests/support/tool_fixture.h"

namespace usm::test {
namespace {

using testing::HasSubstr, testing::Not, testing::StartsWith;

class CommandLine : public ToolFixture {
 protected:
  void SetUp() override { folder.write("a.ssa", answer); }
};

TEST_F(CommandLine, AWrongCallHasStatus2AndNamesItsCause) {
  folder.write("a.txt", answer);
  folder.write("a.s", "");
  folder.write("a.x86_64.usm", "");
  const std::pair<std::vector<std::string>, std::string> cases[] = {
      {{}, "no input file"},
      {{"a.ssa", "b.ssa"}, "second input"},
      {{"--run", "a.ssa", "x"}, "go after --"},
      {{"--frobnicate", "a.ssa"}, "--frobnicate"},
      {{"--ver", "a.ssa"}, "--ver"},
      {{"-S", "-c", "a.ssa"}, "-S and -c"},
      {{"--run", "-o", "x", "a.ssa"}, "-o does not go with --run"},
      {{"a.ssa", "-o"}, "missing"},
      {{"a.ssa", "-o", ""}, "output"},
      {{"-o", "x", "-o", "y", "a.ssa"}, "twice"},
      {{"-j0", "a.ssa"}, "-j needs"},
      {{"-j", "2x", "a.ssa"}, "-j needs"},
      {{"-j99999999999", "a.ssa"}, "-j needs"},
      {{"-c", "-O3", "a.ssa"}, "-O3 is not supported"},
      {{"-g", "a.ssa"}, "-g needs -S, -c, --run or --entry"},
      {{"--perf-map", "-c", "a.ssa"}, "--perf-map needs --run or --entry"},
      {{"--dot", "tree", "a.ssa"}, "--dot takes cfg, dom or dj, not 'tree'"},
      {{"--interpret", "-c", "a.ssa"}, "do not go together"},
      {{"--run", "a.s"}, "assembly cannot go into memory"},
      {{"-x", "cobol", "a.ssa"}, "unknown language 'cobol'"},
      {{"a.txt"}, "names no language"},
      {{"-t", "vax", "a.ssa"}, "unknown target 'vax'"},
      {{"-t", "portable", "-c", "a.ssa"}, "not a hardware target"},
      {{"-t", "riscv64", "a.x86_64.usm"}, "holds code for x86_64"},
      {{"-t", "vax", "--run", "a.ssa"}, "unknown target 'vax'"},
      {{"--passes", "nothing", "a.ssa"}, "unknown pass or phase 'nothing'"},
      {{"--print-after", "dce", "a.ssa"}, "cannot print after 'dce'"},
      {{"-c", "-x", "qbe", "-"}, "-c needs -o"},
  };
  for (const auto& [arguments, cause] : cases) {
    const ProcessResult result = tool(arguments);
    EXPECT_EQ(result.status, 2) << cause;
    EXPECT_THAT(result.errors, HasSubstr(cause));
    EXPECT_EQ(result.output, "");
  }
}

TEST_F(CommandLine, BadInputHasStatus1AndNamesItsCause) {
  folder.write("empty.ssa", "");
  folder.write("extern.ssa", "export function $main() {\n@start\n\tcall $nowhere()\n\tret\n}\n");
  std::filesystem::create_directory(folder.pathOf("folder.ssa"));
  const std::pair<std::vector<std::string>, std::string> cases[] = {
      {{"missing.ssa"}, "missing.ssa: error: cannot read the file: No such file"},
      {{"folder.ssa"}, "Is a directory"},
      {{"--plugin", "./missing.so", "a.ssa"}, "cannot load the plugin './missing.so'"},
      {{"--run", "empty.ssa"}, "no function named 'main'"},
      {{"--entry", "other", "a.ssa"}, "no function named 'other'"},
      {{"--run", "extern.ssa"}, "extern.ssa:3:7: error: 'nowhere' is defined neither"},
  };
  for (const auto& [arguments, cause] : cases) {
    const ProcessResult result = tool(arguments);
    EXPECT_EQ(result.status, 1) << cause;
    EXPECT_THAT(result.errors, HasSubstr(cause));
  }
}

TEST_F(CommandLine, RefusesAnInputPastTheLimitWithoutReadingIt) {
  std::filesystem::resize_file(folder.pathOf("a.ssa"), uint64_t{1} << 31);
  EXPECT_THAT(tool({"a.ssa"}).errors, HasSubstr("the limit is 2 GiB"));
}

TEST_F(CommandLine, ReadsAFileThatEndsExactlyAtAPageBoundary) {
  folder.write("full.ssa", std::string(answer) + "#" + std::string(65536 - answer.size() - 1, 'x'));
  EXPECT_EQ(tool({"--run", "full.ssa"}).status, 42);
}

TEST_F(CommandLine, LoadsNoLibraryFromTheWorkingDirectory) {
  for (const char* const name : {"libc.so.6", "libm.so.6", "libgcc_s.so.1"}) folder.write(name, "no library");
  EXPECT_EQ(tool({"--run", "a.ssa"}).status, 42);
}

TEST_F(CommandLine, WritesAPerfMapOnRequest) {
  const ProcessResult result =
      shell("\"$0\" --perf-map --run a.ssa & wait; cat /tmp/perf-$!.map && rm /tmp/perf-$!.map");
  EXPECT_THAT(result.output, testing::MatchesRegex("[0-9a-f]+ [0-9a-f]+ main\n"));
}

TEST_F(CommandLine, PointsAtAnUnknownTargetInTheInput) {
  folder.write("vax.usm", "\ntarget vax\n");
  const ProcessResult result = tool({"-c", "vax.usm"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.errors, StartsWith("vax.usm:2:8: error: unknown target 'vax'"));
}

TEST_F(CommandLine, DescribesItself) {
  EXPECT_THAT(tool({"--help"}).output, HasSubstr("--print-after PASS"));
  EXPECT_THAT(tool({"--version"}).output, StartsWith("usm-ssa "));
  const std::string list = tool({"--list"}).output;
  for (const char* name : {"  x86_64\n", "  ssa ", "  dce ", "  O0 "}) EXPECT_THAT(list, HasSubstr(name));
}

TEST_F(CommandLine, TakesStandardInputAndNamesThatStartWithADash) {
  const std::string expected = tool({"a.ssa"}).output;
  EXPECT_THAT(expected, HasSubstr("@main"));
  EXPECT_EQ(tool({"-x", "qbe", "-"}, std::string(answer)).output, expected);
  EXPECT_EQ(tool({"-"}, expected).output, expected);
  folder.write("-a.ssa", answer);
  EXPECT_EQ(tool({"--", "-a.ssa"}).output, expected);
}

TEST_F(CommandLine, BuildsSsaUnlessToldNotTo) {
  folder.write("loop.ssa", manyFunctions(1));
  EXPECT_THAT(tool({"loop.ssa"}).output, HasSubstr("phi"));
  EXPECT_THAT(tool({"--no-ssa", "loop.ssa"}).output, testing::AllOf(HasSubstr("@f0"), Not(HasSubstr("phi"))));
}

TEST_F(CommandLine, AShownStageReadsBackAndRuns) {
  folder.write("loop.ssa", manyFunctions(3));
  for (const char* stage : {"promote", "select", "O0"}) {
    const ProcessResult shown = tool({"-c", "--verify", "--print-after", stage, "loop.ssa"});
    ASSERT_EQ(shown.status, 0) << shown;
    folder.write("stage.usm", shown.errors);
    const ProcessResult result = tool({"--entry", "f2", "stage.usm", "--", "10"});
    EXPECT_EQ(result.output, "57\n") << stage << result;
  }
}

TEST_F(CommandLine, TextThatPassesLeaveInMachineCodeSaysSo) {
  ASSERT_SUCCEEDS(tool({"--passes", "select", "a.ssa", "-o", "selected.usm"}));
  EXPECT_THAT(read("selected.usm"), HasSubstr("isa x86_64"));
  EXPECT_EQ(tool({"--run", "selected.usm"}).status, 42);
}

TEST_F(CommandLine, StatisticsCountEveryFunctionOnAnyNumberOfThreads) {
  folder.write("many.ssa", manyFunctions(1000));
  for (const char* jobs : {"-j1", "-j4"}) {
    EXPECT_THAT(tool({jobs, "--stats", "many.ssa"}).errors,
                testing::ContainsRegex("\nread +[0-9.]+ +6000 +3000 +0\nssa +[0-9.]+ +8000 +3000 +2000\n"));
  }
}

TEST_F(CommandLine, TheOutputIsTheSameForAnyNumberOfThreads) {
  folder.write("many.ssa", manyFunctions(3000));
  for (const char* product : {"--verify", "-S", "-c"}) {
    const ProcessResult serial = tool({product, "-j1", "many.ssa", "-o", "-"});
    ASSERT_EQ(serial.status, 0) << serial.errors;
    for (const char* count : {"2", "3", "16"}) {
      EXPECT_TRUE(tool({product, "-j", count, "many.ssa", "-o", "-"}).output == serial.output)
          << product << count;
    }
  }
}

TEST_F(CommandLine, TheFirstErrorIsReportedForAnyNumberOfThreads) {
  folder.write("many.ssa", manyFunctions(3000, {1500, 1501, 1502, 2999}));
  for (const char* jobs : {"-j1", "-j2", "-j16"}) {
    EXPECT_THAT(tool({"-c", jobs, "many.ssa"}).errors, StartsWith("many.ssa:16506:8: error:"));
  }
}

TEST_F(CommandLine, ManyThreadsFitUnderALimitOnAddressSpace) {
  folder.write("many.ssa", manyFunctions(40000));
  ASSERT_SUCCEEDS(shell("ulimit -v 2000000; \"$0\" -c -j 200 many.ssa"));
}

TEST_F(CommandLine, ALackOfMemoryIsAnError) {
  const ProcessResult result = shell("ulimit -v 100000; head -c 200M /dev/zero | \"$0\" -");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.errors, HasSubstr("out of memory"));
}

TEST_F(CommandLine, RunPassesArgumentsAndTheEnvironment) {
  folder.write("echo.ssa", R"(
export function w $main(w %argc, l %argv, l %envp) {
@start
@loop
  %word =l loadl %argv
  %argv =l add %argv, 8
  jnz %word, @print, @end
@print
  call $puts(l %word)
  jmp @loop
@end
  %first =l loadl %envp
  call $puts(l %first)
  ret %argc
}
)");
  const ProcessResult result = shell("env -i A=b \"$0\" --run echo.ssa -- -g '' --");
  EXPECT_EQ(result.output, "echo.ssa\n-g\n\n--\nA=b\n");
  EXPECT_EQ(result.status, 4);
}

TEST_F(CommandLine, EntryPrintsAfterWhatTheFunctionPrinted) {
  folder.write("f.ssa", R"(
data $text = { b "first", b 0 }
function w $negate(w %a) {
@start
  call $puts(l $text)
  %r =w neg %a
  ret %r
}
)");
  EXPECT_EQ(tool({"--entry", "negate", "f.ssa", "--", "-5"}).output, "first\n5\n");
  const ProcessResult result = tool({"--run", "f.ssa", "--entry", "negate", "--", "5"});
  EXPECT_EQ(result.output, "first\n-5\n");
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(tool({"--entry", "negate", "f.ssa"}).status, 2);
}

TEST_F(CommandLine, AReportOfTestsThatCannotBeWrittenIsAnError) {
  folder.write("a.yaml", "- name: a\n  source: \"\"\n  ssa: {absent: [x]}\n");
  ASSERT_SUCCEEDS(tool({"--test", "a.yaml"}));
  const ProcessResult result = shell("\"$0\" --test a.yaml > /dev/full");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.errors, HasSubstr("No space left"));
}

}  // namespace
}  // namespace usm::test
