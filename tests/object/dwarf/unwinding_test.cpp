// Unwind tables for frames of every kind.
#include <fmt/core.h>

#include <map>

#include "tests/support/targets.h"
#include "tests/support/tool_fixture.h"

namespace usm::test {
namespace {

constexpr std::string_view catcher = R"(
extern "C" int printf(const char*, ...);
extern "C" long small(long), early(long), crowded(long), large(long), dynamic(long), aligned(long), variadic(long, ...);
volatile long seed = 1;
extern "C" long next(long n) {
  switch (n) {
    case 7: return variadic(6, 1.0);
    case 6: return aligned(5);
    case 5: return dynamic(4);
    case 4: return large(3);
    case 3: return crowded(2);
    case 2: return early(1);
    case 1: return small(0);
    default: throw 42;
  }
}
#define EACH(F) F(2) F(3) F(4) F(5) F(6) F(7) F(8) F(9) F(10) F(11) F(12) F(13)
#define MAKE(N) long i##N = seed * N; double d##N = seed * N + 0.5;
#define CHECK(N) wrong += (i##N != seed * N) + (d##N != seed * N + 0.5);
int main() {
  for (long depth = 1; depth <= 7; depth++) {
    EACH(MAKE)
    int wrong = 0;
    try { next(depth); wrong = 100; } catch (int thrown) { wrong = thrown - 42; }
    EACH(CHECK)
    printf("%d", wrong);
  }
}
)";

std::string frames() {
  std::string text = "func $64 @next $64\nvar @cell $64 #77\n";
  const auto add = [&](std::string_view head, std::string_view before, std::string_view after = "") {
    text += fmt::format("func $64 @{} {{\n{}$64 %r = call @next %n\n{}%r = add %r %n\nret %r\n}}\n", head,
                        before, after);
  };
  std::string loads;
  std::string uses;
  for (int i = 0; i < 14; i++) {
    loads += fmt::format("$64 %i{0} = load volatile @cell\n$f64 %d{0} = load volatile @cell\n", i);
    uses += fmt::format("store volatile @cell %i{0}\nstore volatile @cell %d{0}\n", i);
  }
  add("small $64 %n", "");
  add("early $64 %n", "jp %n .on\nret %n\n.on\n" + loads + "jn %i0 .on2\nj .call\n.on2\nret %i1\n.call\n",
      uses);
  add("crowded $64 %n", loads, uses);
  add("large $64 %n", "$64 %p = slot $64 #100000 $64 #8\nbarrier %p\n" + loads, uses);
  add("dynamic $64 %n", "$64 %p = alloca %n $64 #16\nbarrier %p\n" + loads, uses);
  add("aligned $64 %n", "$64 %p = slot $64 #64 $64 #256\nbarrier %p\n");
  add("variadic $64 %n ...", "$64 %p = slot $64 #32 $64 #8\nvastart %p\nbarrier %p\n" + loads, uses);
  return text;
}

// Those that no test has the stack for, or that take a function's options.
std::string rarerFrames(const std::string& target) {
  std::vector<std::string> options{"", "framepointer", "stackalign #64"};
  if (target != "riscv64") options.emplace_back("branchtargets");
  if (target == "aarch64") options.insert(options.end(), {"signreturn", "signreturn.nonleaf bkey"});
  std::string text;
  size_t count = 0;
  for (const std::string& option : options) {
    for (const char* const memory : {"slot $64 #8", "slot $64 #5000", "slot $64 #40000008", "alloca %n"}) {
      text += fmt::format(
          "{} func $64 @rare{} $64 %n {{\njp %n .on\nret %n\n.on\n$64 %p = {} $64 #8\n"
          "$64 %r = call @next %p\njn %r .other\nret %r\n.other\n%r = add %r %n\nret %r\n}}\n",
          option, count++, memory);
    }
  }
  // -O2 gives the early return no frame, and each case a copy of the dispatch.
  text +=
      "func $64 @dispatch $64 %n {\njp %n .loop\nret %n\n.loop\n$64 %code = load volatile @cell\nswitch "
      "%code .out";
  for (int i = 0; i < 16; i++) text += fmt::format(" $64 #{0} .case{0}", i);
  for (int i = 0; i < 16; i++)
    text += fmt::format("\n.case{0}\n$64 %r{0} = call @next $64 #{0}\n%n = mul %n %r{0}\nj .loop", i);
  return text + "\n.out\nret %n\n}\n";
}

class Unwinding : public ToolFixture, public testing::WithParamInterface<std::string> {};
INSTANTIATE_TEST_SUITE_P(Targets, Unwinding, testing::ValuesIn(builtTargets()),
                         [](const auto& it) { return it.param; });

// The catcher's callee-saved registers have to be intact.
TEST_P(Unwinding, AnExceptionPassesThroughEveryKindOfFrame) {
  const Toolchain tools = Toolchain::of(GetParam());
  const std::string compiler = GetParam() + "-linux-gnu-g++";
  if (!tools.isAvailable() || !isInstalled(compiler)) GTEST_SKIP() << compiler << " is not installed";
  folder.write("frames.usm", frames());
  ASSERT_SUCCEEDS(run({compiler, "-O2", "-c", folder.write("catcher.cpp", catcher)}));
  for (const char* const level : {"-O0", "-O2"}) {
    for (const auto& [product, file] : {std::pair("-c", "frames.o"), std::pair("-S", "frames.s")}) {
      ASSERT_SUCCEEDS(tool({"-t", GetParam(), level, product, "frames.usm", "-o", file}));
      ASSERT_SUCCEEDS(run({compiler, "catcher.o", file, "-Wl,--fatal-warnings", "-o", "program"}));
      const ProcessResult result = tools.run({folder.pathOf("program")});
      EXPECT_EQ(result.output, "0000000") << level << product << result;
    }
  }
}

// Finished code that is read back has lost what the frame builder stated, so its tables are inferred from the
// instructions.
TEST_P(Unwinding, WhatTheFrameBuilderStatesIsWhatTheInstructionsDo) {
  folder.write("frames.usm", frames() + rarerFrames(GetParam()));
  const auto stepsOf = [&](const std::string& file) {
    return shell("grep -E '^\\s(\\.cfi|[a-z])' " + file + " | sed -E 's/\\.LBB\\w+/L/g'").output;
  };
  for (const std::string level : {"O0", "O2"}) {
    ASSERT_SUCCEEDS(tool({"-t", GetParam(), "-" + level, "-S", "frames.usm", "-o", "stated.s"}));
    ASSERT_SUCCEEDS(tool({"-t", GetParam(), "--passes", level, "frames.usm", "-o", "finished.usm"}));
    ASSERT_SUCCEEDS(tool({"-S", "finished.usm", "-o", "inferred.s"}));
    EXPECT_THAT(stepsOf("stated.s"), testing::HasSubstr(".cfi_offset"));
    EXPECT_EQ(stepsOf("stated.s"), stepsOf("inferred.s")) << level;
  }
}

// The jump back arrives with a deeper stack each time.
TEST_P(Unwinding, StopsAtAWrittenFrameThatCannotBeFollowed) {
  const std::map<std::string, std::string> growth{{"x86_64", "pushq %rax\njmp"},
                                                  {"aarch64", "%sp = sub %sp $64 #16\nb"},
                                                  {"riscv64", "%sp = addi %sp $64 #-16\nj"}};
  folder.write("a.usm", fmt::format("isa {}\nfunc @f {{\nnop\n.again\n{} .again\n}}\n", GetParam(),
                                    growth.at(GetParam())));
  const ProcessResult result = tool({"-S", "a.usm", "-o", "-"});
  EXPECT_THAT(result.output, testing::HasSubstr(".cfi_undefined")) << result;
  EXPECT_THAT(result.output, testing::Not(testing::HasSubstr(".cfi_def_cfa")));
}

}  // namespace
}  // namespace usm::test
