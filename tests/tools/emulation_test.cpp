// A program under qemu behaves as it does in memory on the host.
#include <fmt/format.h>

#include <csignal>

#include "driver/system/toolchain.h"
#include "engine/plugin/target.h"
#include "tests/support/targets.h"
#include "tests/support/tool_fixture.h"
#include "tools/testing/executor.h"

namespace usm::test {
namespace {

using testing::ElementsAre, testing::HasSubstr;

constexpr std::string_view program = R"(
func $32 @puts $64 %text
func $32 @atexit $64 %handler
func @exit $32 %status
const @farewell "bye\0"

func @leave {
  $32 %n = call @puts @farewell
  ret
}
func $5 @main $32 %argc $64 %argv {
.next
  $64 %word = load %argv
  $32 %n = call @puts %word
  %argv = add %argv $64 #8
  %argc = sub %argc $32 #1
  jnz %argc .next
  $64 %end = load %argv
  %end = sub %end $64 #3
  $5 %status = trunc %end
  ret %status
}
local func $8 $f32 $16 @"*/ \"); exit(3); $(x)\n" $16 %c $f32 %b $8 %a {
  $32 %n = call @atexit @leave
  put %a
  ret %a %b %c
}
func $f64 $64 $3 $f64 @write $f64 %a $64 %b zeroext $3 %c {
  ret %a %b %c %a
}
func $64 @quit {
  call @exit $32 #7
  ret $64 #1
}
func @crash {
  store volatile $64 #8 $64 #1
  ret
}
func @forever {
.again
  j .again
}
)";

class Emulation : public ToolFixture, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (const std::string missing = CrossToolchain::of({.target = GetParam()}).whatIsMissing();
        !missing.empty())
      GTEST_SKIP() << missing;
    folder.write("a.usm", program);
    std::filesystem::create_directory(folder.pathOf("tmp"));
  }
  void TearDown() override { EXPECT_TRUE(IsSkipped() || std::filesystem::is_empty(folder.pathOf("tmp"))); }

  ProcessResult runWith(const std::string& variable, std::vector<std::string> arguments,
                        unsigned seconds = 60) const {
    arguments.insert(arguments.begin(), {"env", variable, toolPath(), "-t", GetParam()});
    return runProcess(arguments, {.directory = folder.path(), .seconds = seconds});
  }
  ProcessResult expectRun(const std::vector<std::string>& arguments, int status,
                          const std::string& output) const {
    const ProcessResult result = runWith("TMPDIR=" + folder.pathOf("tmp"), arguments);
    EXPECT_EQ(result.status, status) << result;
    EXPECT_EQ(result.output, output);
    return result;
  }
};

TEST_P(Emulation, MainGetsItsArgumentsAndGivesTheStatus) {
  expectRun({"--run", "a.usm", "--", "-L", "b c", "$(x)"}, 29, "a.usm\n-L\nb c\n$(x)\n");
}

TEST_P(Emulation, ResultsComeBetweenTheOutputAndTheExitHandlers) {
  expectRun({"--entry", "*/ \"); exit(3); $(x)\n", "a.usm", "--", "-300", "0.1", "255"}, 0,
            "-1\n-1\n0.1\n-300\nbye\n");
}

TEST_P(Emulation, AFunctionMayHaveANameOfLibc) {
  expectRun({"--entry", "write", "a.usm", "--", "-1e300", "5", "4"}, 0, "-1e+300\n5\n-4\n-1e+300\n");
}

TEST_P(Emulation, AnExitOrASignalEndsTheTool) {
  expectRun({"--entry", "quit", "a.usm"}, 7, "");
  expectRun({"--entry", "crash", "a.usm"}, 128 + SIGSEGV, "");
  EXPECT_EQ(runWith("TMPDIR=" + folder.pathOf("tmp"), {"--entry", "forever", "a.usm"}, 1).status,
            128 + SIGALRM);
}

TEST_P(Emulation, ErrorsAreThoseOfTheHost) {
  folder.write("b.usm", "func @main {\n call @nowhere\n ret\n}\nfunc @nowhere\n");
  EXPECT_THAT(expectRun({"--run", "b.usm"}, 1, "").errors,
              HasSubstr("b.usm:5:6: error: 'nowhere' is defined neither"));
  EXPECT_THAT(expectRun({"--entry", "puts", "a.usm"}, 1, "").errors, HasSubstr("no function named 'puts'"));
  EXPECT_THAT(expectRun({"--entry", "quit", "a.usm", "--", "1"}, 2, "").errors,
              HasSubstr("takes 0 arguments"));
}

TEST_P(Emulation, OnlyAnotherMachineNeedsPackages) {
  const ProcessResult result = runWith("PATH=" + folder.path(), {"--entry", "quit", "a.usm"});
  const bool isHost = GetParam() == hostTarget();
  EXPECT_EQ(result.status, isHost ? 7 : 1) << result;
  EXPECT_EQ(result.errors.find("install qemu-user gcc-") == std::string::npos, isHost) << result;
}

TEST_P(Emulation, CallsShareOneProcess) {
  const Source source = Source::fromText("a.usm", R"(
    var @total $64
    func $64 @add $64 %n {
      $64 %sum = load @total
      %sum = add %sum %n
      store @total %sum
      put %n
      ret %sum
    }
    func @main {
      ret
    })");
  const std::vector<target_tests::Call> calls{{"add", {"-2"}}, {"main"}, {"add", {"0x10"}}};
  const auto execution = target_tests::executeEmulated(source, {.target = GetParam()}, calls, 60);
  ASSERT_EQ(execution.failure, "");
  EXPECT_THAT(execution.results, ElementsAre("-2", "", "14"));
  EXPECT_EQ(execution.output, "-2\n16\n");
}

TEST_P(Emulation, UsesTheLinkerAndTheEmulatorThatAreNamed) {
  const Toolchain tools = Toolchain::of(GetParam());
  const auto logging = [&](const std::string& name, const std::string& command) {
    const std::string path = folder.write(
        name, fmt::format("#!/bin/sh\necho {} $1 >>log\nshift\nexec {} \"$@\"\n", name, command));
    std::filesystem::permissions(path, std::filesystem::perms::owner_all);
    return path + " option";
  };
  const std::string qemu =
      fmt::to_string(fmt::join(CrossToolchain::of({.target = GetParam()}).emulatorCommand(), " "));
  const std::string linker = logging("link", tools.compiler);
  const std::string emulator = logging("run", qemu);
  folder.write("a.yaml", "- {name: a, status: 3, source: \"func $32 @main {\\n ret $32 #3\\n}\"}");

  expectRun({"--linker", linker, "--emulator", emulator, "--entry", "quit", "a.usm"}, 7, "");
  EXPECT_EQ(read("log"), "link option\nrun option\n");
  expectRun({"--emulator", emulator, "--test", "a.yaml"}, 0, "1 passed, 0 failed, 0 skipped\n");
  EXPECT_EQ(read("log"), "link option\nrun option\nrun option\nrun option\n");
  EXPECT_THAT(expectRun({"--linker", "./absent", "--test", "a.yaml"}, 1, "").errors,
              HasSubstr("there is no program './absent'"));
  EXPECT_THAT(expectRun({"--linker", linker, "-S", "a.usm"}, 2, "").errors, HasSubstr("need --run"));
}

TEST(CrossToolchain, FollowsFromTheDescriptionOfAnyTarget) {
  const Platform platforms[] = {{.system = gnuLinux}};
  const Cpus cpus;
  Target target{
      .architecture = "my_cpu", .debianArchitecture = "mycpu64", .platforms = platforms, .cpus = &cpus};
  const Isa isa{.name = "mine", .target = &target};
  const std::string needs =
      "running code for mine needs qemu-my_cpu and my_cpu-linux-gnu-gcc and the C library in "
      "/usr/my_cpu-linux-gnu: ";
  EXPECT_EQ(CrossToolchain(TargetMachine(isa)).whatIsMissing(),
            needs + "on Debian, install qemu-user gcc-my-cpu-linux-gnu libc6-dev-mycpu64-cross");
  target.debianArchitecture = {};
  EXPECT_EQ(CrossToolchain(TargetMachine(isa)).whatIsMissing(),
            needs + "name others with --linker and --emulator");
}

INSTANTIATE_TEST_SUITE_P(, Emulation, testing::ValuesIn(builtTargets()),
                         [](const auto& target) { return target.param; });

}  // namespace
}  // namespace usm::test
