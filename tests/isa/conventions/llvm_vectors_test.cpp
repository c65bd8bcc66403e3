// LLVM IR may pass a vector as it is, with no C convention. Our code and llc's call each other with those.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "tests/support/files.h"
#include "tests/support/targets.h"

namespace usm::test {
namespace {

struct LlvmMachine {
  std::string target;
  std::string cpu;  // empty for the baseline
  std::vector<std::string> ownTypes;
  std::vector<std::string> ownResults;
};

const std::vector<std::string> typesOfAll{
    "<1 x i8>",    "<1 x i32>", "<1 x i64>", "<1 x float>", "<1 x double>", "<1 x half>", "<2 x i8>",
    "<4 x i8>",    "<2 x i16>", "<8 x i8>",  "<2 x i32>",   "<2 x float>",  "<2 x half>", "<4 x half>",
    "<8 x half>",  "<3 x i8>",  "<3 x i16>", "<3 x float>", "<7 x i16>",    "<16 x i8>",  "<2 x ptr>",
    "<8 x float>", "<4 x i64>", "<32 x i8>", "<6 x i32>",   "<16 x i32>",   "<32 x i32>", "<32 x double>",
    "<9 x i32>",   "<2 x i1>",  "<4 x i1>",  "<8 x i1>",    "<16 x i1>",    "<3 x i1>",   "half"};
const std::vector<std::string> resultsOfAll{"{<4 x i32>, <4 x i32>}",      "{<2 x float>, <2 x float>}",
                                            "{<2 x float>, float}",        "{i32, <2 x float>}",
                                            "{[4 x <4 x float>]}",         "{[3 x <8 x i8>]}",
                                            "{i8, <8 x float>, i64, i32}", "{half, half}"};

// Enough to use up the registers of each kind. The last buffer is for the result.
constexpr int argumentCount = 10;
constexpr int bufferSize = 256;

// `callee<n>` stores its arguments and returns a loaded value. `caller<n>` does the opposite.
std::string functionsFor(std::string_view side, size_t index, const std::string& type, bool hasArguments) {
  std::string parameters;
  std::string stores;
  std::string loads;
  const auto buffer = [](std::string_view name, int i) {
    return fmt::format("ptr getelementptr (i8, ptr @{}, i64 {}), align 1\n", name, i * bufferSize);
  };
  for (int i = 0; hasArguments && i < argumentCount; i++) {
    parameters += fmt::format(", {} %a{}", type, i);
    stores += fmt::format("store {} %a{}, {}", type, i, buffer("out", i));
    loads += fmt::format("%a{} = load {}, {}", i, type, buffer("in", i));
  }
  return fmt::format(
      "define {0} @{1}Callee{2}(double %first{3}) {{\n{4}%r = load {0}, {6}ret {0} %r\n}}\n"
      "define void @{1}Caller{2}(ptr %callee) {{\n{5}%r = call {0} %callee(double 0.0{3})\nstore {0} %r, "
      "{7}ret void\n}}\n",
      type, side, index, parameters, stores, loads, buffer("in", argumentCount),
      buffer("out", argumentCount));
}

constexpr std::string_view comparison = R"(
  #include <stdio.h>
  #include <string.h>
  unsigned char in[4096], out[4096], wanted[4096];
  typedef void Callee(void), Caller(Callee*);
  static void run(Caller* caller, Callee* callee) {
    memset(out, 0, sizeof out);
    caller(callee);
  }
  /* llc may store the padding after a vector's last lane, so only what it has set counts. */
  static int differs(void) {
    for (unsigned i = 0; i < sizeof out; i++) {
      if (wanted[i] != 0 && out[i] != wanted[i]) return 1;
    }
    return 0;
  }
  static void compare(const char* type, Caller* ours, Callee* ourCallee, Caller* theirs, Callee* theirCallee) {
    run(theirs, theirCallee);
    memcpy(wanted, out, sizeof out);
    run(ours, theirCallee);
    if (differs()) printf("ours calls llc's with %s\n", type);
    run(theirs, ourCallee);
    if (differs()) printf("llc's calls ours with %s\n", type);
  }
  #define TRY(n, type)                       \
    Caller ourCaller##n, theirCaller##n;     \
    Callee ourCallee##n, theirCallee##n;     \
    compare(type, ourCaller##n, ourCallee##n, theirCaller##n, theirCallee##n);
  int main(void) {
    setbuf(stdout, NULL);
    for (unsigned i = 0, state = 1; i < sizeof in; i++) in[i] = (state = state * 1103515245 + 12345) >> 16;
)";

class LlvmVectorCalls : public testing::TestWithParam<LlvmMachine> {};

TEST_P(LlvmVectorCalls, AgreeWithLlc) {
  const LlvmMachine& machine = GetParam();
  const Toolchain toolchain = Toolchain::of(machine.target);
  if (!toolchain.isAvailable() || !isInstalled("llc-19"))
    GTEST_SKIP() << "needs llc-19, " << toolchain.compiler << " and a way to run";
  std::string ours = fmt::format(
      "target triple = \"{}-unknown-linux-gnu\"\n"
      "@in = external global i8\n@out = external global i8\n",
      machine.target);
  std::string theirs = ours;
  std::string main(comparison);
  size_t count = 0;
  for (const auto* types : {&typesOfAll, &machine.ownTypes, &resultsOfAll, &machine.ownResults}) {
    for (const std::string& type : *types) {
      const bool hasArguments = types == &typesOfAll || types == &machine.ownTypes;
      ours += functionsFor("our", count, type, hasArguments);
      theirs += functionsFor("their", count, type, hasArguments);
      main += fmt::format("TRY({}, \"{}\")\n", count++, type);
    }
  }

  const TemporaryFolder folder;
  const std::string program = folder.pathOf("program");
  ASSERT_SUCCEEDS(
      runProcess({"llc-19", "-O1", "-relocation-model=pic", "-filetype=obj", "-mcpu=" + machine.cpu,
                  folder.write("theirs.ll", theirs), "-o", folder.pathOf("theirs.o")}));
  for (const std::string level : {"-O0", "-O2"}) {
    std::vector<std::string> arguments{
        "-c", level, "--verify", folder.write("ours.ll", ours), "-o", folder.pathOf("ours.o")};
    if (!machine.cpu.empty()) arguments.insert(arguments.end(), {"--cpu", machine.cpu});
    ASSERT_SUCCEEDS(runTool(arguments));
    ASSERT_SUCCEEDS(runProcess({toolchain.compiler, folder.write("main.c", main + "puts(\"done\");\n}\n"),
                                folder.pathOf("ours.o"), folder.pathOf("theirs.o"), "-o", program}));
    const ProcessResult result =
        machine.cpu.empty() ? toolchain.run({program}) : runProcess({"qemu-x86_64", "-cpu", "max", program});
    EXPECT_EQ(result.output, "done\n") << level << ": " << result;
  }
}

INSTANTIATE_TEST_SUITE_P(
    , LlvmVectorCalls,
    testing::Values(LlvmMachine{"x86_64"},
                    LlvmMachine{"x86_64", "x86-64-v3", {"<3 x double>"}, {"[4 x <8 x i32>]"}},
                    LlvmMachine{"aarch64",
                                "",
                                {"<3 x double>", "[2 x <4 x float>]", "[3 x <2 x i32>]", "[1 x bfloat]",
                                 "[2 x half]", "[3 x half]", "[4 x half]"},
                                {"[4 x <8 x i32>]"}}),
    [](const auto& test) { return testName(test.param.target + test.param.cpu); });

}  // namespace
}  // namespace usm::test
