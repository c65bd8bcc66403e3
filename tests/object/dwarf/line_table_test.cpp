#include <regex>

#include "driver/driver.h"
#include "tests/support/targets.h"
#include "tests/support/tool_fixture.h"

namespace usm::test {
namespace {

using testing::HasSubstr;
using testing::Not;

// In each, main calls outer, which calls abort.
struct Sample {
  std::string file;
  std::string text;
  std::string frames;
};
const std::vector<Sample> samples{
    {"own.usm",
     "func @abort\nnoinline func $32 @outer $32 %n {\n  jp %n .on\n  ret %n\n.on\n  call @abort\n  ret "
     "%n\n}\n"
     "func $32 @main $32 %n {\n  %n = call @outer %n\n  %n = add %n %n\n  ret %n\n}\n",
     "outer own.usm:6, main own.usm:10, "},
    {"placed.ssa",
     "dbgfile \"\"\nexport function $none() {\n@s\n\tdbgloc 1\n\tret\n}\n"
     "dbgfile \"one.ha\"\nexport function w $outer(w %n) {\n@s\n\tdbgloc 20\n\t%m =l extsw %n\n\t%p =l "
     "alloc8 %m\n\tdbgloc 21, 5\n\tcall $abort(l %p)\n\tdbgloc 22\n\tret %n\n}\n"
     "dbgfile \"two \xc3\xa9.ha\"\nexport function w $main(w %n) {\n@s\n\tdbgloc 7\n\t%n =w call $outer(w "
     "%n)\n\tdbgloc 8\n\t%n =w add %n, 1\n\tret %n\n}\n",
     "outer one.ha:21, main two \xc3\xa9.ha:7, "},
    {"clang.c",
     "void abort(void);\n__attribute__((noinline)) int outer(int n) {\n  if (n > 0)\n    abort();\n  return "
     "n;\n}\n"
     "int main(int n, char** words) {\n  n = outer(n);\n  return n + 1;\n}\n",
     "outer clang.c:4, main clang.c:8, "}};

class LineTables : public ToolFixture {
 protected:
  // The file that the tool reads.
  std::string inputFor(const Sample& sample, const std::string& target) const {
    folder.write(sample.file, sample.text);
    if (!sample.file.ends_with(".c")) return sample.file;
    EXPECT_EQ(
        run({"clang-19", "--target=" + target + "-linux-gnu", "-g", "-S", "-emit-llvm", sample.file}).status,
        0);
    return "clang.ll";
  }

  std::string backtraceOf(std::vector<std::string> command, const std::string& breakpoint = "abort") const {
    command.insert(command.begin(), {"gdb", "-nx", "-batch", "-iex", "set debuginfod enabled off", "-ex",
                                     "set breakpoint pending on", "-ex", "set charset UTF-8", "-ex",
                                     "set filename-display basename", "-ex", "break " + breakpoint, "-ex",
                                     "run", "-ex", "backtrace", "--args"});
    const ProcessResult result = run(command);
    const std::regex frame(R"(#\d+ +(?:0x\w+ in )?(\w+) \(.*\) at (.*)\n)");
    std::string frames;
    for (std::sregex_iterator it(result.output.begin(), result.output.end(), frame), end; it != end; ++it)
      frames += it->str(1) + " " + it->str(2) + ", ";
    return frames + "\n" + result.output + result.errors;
  }
};

TEST_F(LineTables, GdbShowsOurFramesInObjectsAndInMemory) {
  if (!isInstalled("gdb")) GTEST_SKIP() << "gdb is not installed";
  for (const Sample& sample : samples) {
    const std::string input = inputFor(sample, std::string(hostTarget()));
    for (const char* const level : {"-O0", "-O2"}) {
      for (const auto& [product, file] : {std::pair("-c", "a.o"), std::pair("-S", "a.s")}) {
        ASSERT_SUCCEEDS(tool({"-g", level, product, input, "-o", file}));
        ASSERT_SUCCEEDS(run({"gcc", file, "-o", "a"}));
        EXPECT_THAT(backtraceOf({"./a"}), HasSubstr(sample.frames)) << level << product;
      }
      EXPECT_THAT(backtraceOf({toolPath(), "-g", level, "--run", input}), HasSubstr(sample.frames)) << level;
    }
  }
}

TEST_F(LineTables, GdbShowsWhatTheBuilderLocated) {
  if (!isInstalled("gdb")) GTEST_SKIP() << "gdb is not installed";
  ASSERT_SUCCEEDS(linkWithLibrary("gcc", sourcePath("examples/tutorial/tiny.c"), "tiny"));
  const std::string program = sourcePath("examples/tutorial/numbers.tiny");
  EXPECT_THAT(backtraceOf({"./tiny", "-g", program}, "print if value == 21"),
              HasSubstr("show_gcd numbers.tiny:22, main numbers.tiny:28, main tiny.c:"));
  EXPECT_THAT(backtraceOf({"./tiny", "-g", "-O2", program}, "numbers.tiny:10"),
              HasSubstr("collatz_steps numbers.tiny:10, main numbers.tiny:27, main tiny.c:"));
}

TEST_F(LineTables, AreValidOnEveryTarget) {
  if (!isInstalled("llvm-dwarfdump-19")) GTEST_SKIP() << "llvm-dwarfdump-19 is not installed";
  for (const std::string& target : builtTargets()) {
    const Toolchain tools = Toolchain::of(target);
    if (!tools.isAvailable()) continue;
    for (const Sample& sample : samples) {
      const std::string input = inputFor(sample, target);
      for (const auto& [flags, file] :
           {std::pair("-O0 -c", "a.o"), std::pair("-O2 -c", "a.o"), std::pair("-O2 -S", "a.s")}) {
        ASSERT_SUCCEEDS(shell("\"$0\" -g -t " + target + " " + flags + " " + input + " -o " + file));
        ASSERT_SUCCEEDS(run({tools.compiler, file, "-Wl,--fatal-warnings", "-o", "a"}));
        for (const char* const checked : {file[2] == 'o' ? "a.o" : "a", "a"}) {
          const ProcessResult verdict = run({"llvm-dwarfdump-19", "--verify", checked});
          EXPECT_EQ(verdict.status, 0) << target << flags << verdict;
          EXPECT_THAT(verdict.output + verdict.errors, Not(HasSubstr("warning")));
        }
        // The line of the instruction that calls abort.
        const ProcessResult place =
            shell(target +
                  "-linux-gnu-objdump --disassemble=outer a | awk '/<abort/ { print \"0x\" $1 }' | "
                  "tr -d : | llvm-addr2line-19 -fs -e a | tr '\\n' ' '");
        EXPECT_EQ(place.output, sample.frames.substr(0, sample.frames.find(',')) + " ")
            << target << flags << place;
      }
    }
  }
}

TEST_F(LineTables, AreTheSameAfterAByteOrderMark) {
  const std::string text = readFile(sourcePath("examples/man_or_boy.usm"));
  const ProcessResult clean = tool({"-g", "-S", "-"}, text);
  EXPECT_THAT(clean.output, HasSubstr(".loc "));
  EXPECT_EQ(tool({"-g", "-S", "-"}, "\xef\xbb\xbf" + text).output, clean.output);
}

TEST_F(LineTables, LeaveOptimizedCodeAsItIs) {
  const std::string dump =
      " -O2 -c '" + sourcePath("examples/queens.usm") + "' -o a.o && readelf -x .text a.o";
  const ProcessResult plain = shell("\"$0\"" + dump);
  ASSERT_EQ(plain.status, 0) << plain;
  EXPECT_THAT(run({"readelf", "-S", "a.o"}).output,
              testing::AllOf(HasSubstr(".eh_frame"), Not(HasSubstr(".debug"))));
  EXPECT_EQ(shell("\"$0\" -g" + dump).output, plain.output);
}

}  // namespace
}  // namespace usm::test
