// --cpu, its defaults, and the CPUs that clang names.
#include <fmt/format.h>

#include <regex>

#include "driver/driver.h"
#include "tests/support/tool_fixture.h"

namespace usm::test {
namespace {

using testing::HasSubstr, testing::Not;

class CpuOption : public ToolFixture {
 protected:
  void SetUp() override {
    folder.write("a.usm", "func $64 @f $64 %a {\n $64 %n = popcount %a\n $64 %r = shl %a %n\n ret %r\n}\n");
  }
  static bool canEmulateHost() { return hostTarget() == "x86_64" && isInstalled("qemu-x86_64"); }
  // The tool itself, on an emulated processor.
  ProcessResult toolOn(const std::string& processor, std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"qemu-x86_64", "-cpu", processor, toolPath()});
    return run(arguments);
  }
};

TEST_F(CpuOption, AWrongOneIsAWrongCall) {
  folder.write("a.s", "");
  const std::pair<std::vector<std::string>, std::string> cases[] = {
      {{"-t", "x86_64", "--cpu", "v3", "a.usm"},
       "unknown CPU 'v3' for x86_64: use x86-64, x86-64-v2, x86-64-v3"},
      {{"-t", "aarch64", "--cpu", "x86-64", "-S", "a.usm"}, "use armv8-a, armv8.1-a"},
      {{"-t", "riscv64", "--cpu", "rv64gc,zbb", "a.usm"},
       "'zbb' for riscv64: write + or - before one of zba, zbb"},
      {{"-t", "riscv64", "--cpu", "+v", "a.usm"}, "unknown feature '+v'"},
      {{"-t", "aarch64", "--cpu=-neon", "a.usm"}, "'-neon' is not supported"},
      {{"-t", hostTarget() == "riscv64" ? "aarch64" : "riscv64", "--cpu", "native", "a.usm"},
       "is this machine's"},
      {{"--cpu", "generic", "a.s"}, "--cpu does not apply to assembly"},
      {{"--cpu", "generic", "--test", "a.yaml"}, "name it with -t"},
  };
  for (const auto& [arguments, cause] : cases) {
    const ProcessResult result = tool(arguments);
    EXPECT_EQ(result.status, 2) << cause;
    EXPECT_THAT(result.errors, HasSubstr(cause));
  }
}

TEST_F(CpuOption, ChangesApplyInOrder) {
  const auto assembly = [&](const std::string& cpu) {
    return tool({"-t", "x86_64", "--cpu=" + cpu, "-S", "a.usm"}).output;
  };
  EXPECT_THAT(assembly("x86-64-v3"), testing::AllOf(HasSubstr("popcnt"), HasSubstr("shlx")));
  EXPECT_THAT(assembly("x86-64-v3,-bmi2"), testing::AllOf(HasSubstr("popcnt"), Not(HasSubstr("shlx"))));
  EXPECT_THAT(assembly("-bmi2,+bmi2"), testing::AllOf(Not(HasSubstr("popcnt")), HasSubstr("shlx")));
  EXPECT_EQ(assembly("generic"), tool({"-t", "x86_64", "-S", "a.usm"}).output);
}

TEST_F(CpuOption, CodeInMemoryIsForTheHostAndAFileIsNot) {
  if (!canEmulateHost()) GTEST_SKIP() << "needs qemu-x86_64 on x86_64";
  const std::vector<std::string> call{"--print-after", "select", "--entry", "f", "a.usm", "--", "7"};
  for (const auto& [processor, hasPopcnt, hasShlx] :
       {std::tuple("qemu64", false, false), {"Nehalem", true, false}, {"max", true, true}}) {
    const ProcessResult result = toolOn(processor, call);
    EXPECT_EQ(result.output, "56\n") << result;
    EXPECT_EQ(result.errors.find("popcntq") != std::string::npos, hasPopcnt) << result;
    EXPECT_EQ(result.errors.find("shlxq") != std::string::npos, hasShlx) << result;
  }
  EXPECT_THAT(toolOn("max", {"-S", "a.usm"}).output,
              testing::AllOf(HasSubstr("imul"), Not(HasSubstr("popcnt"))));
  EXPECT_THAT(toolOn("Nehalem", {"--cpu", "+lzcnt", "--entry", "f", "a.usm", "--", "7"}).errors,
              HasSubstr("cannot run on this machine, which lacks lzcnt\n"));
}

TEST_F(CpuOption, AvxNeedsTheSystemToSaveItsRegisters) {
  if (!canEmulateHost()) GTEST_SKIP() << "needs qemu-x86_64 on x86_64";
  folder.write("b.usm", "func $f64 @f $f64 %a {\n $f64 %r = add %a %a\n ret %r\n}\n");
  EXPECT_THAT(toolOn("max", {"--cpu", "native", "-S", "b.usm"}).output, HasSubstr("\tvaddsd"));
  EXPECT_THAT(toolOn("max,-xsave", {"--cpu", "native", "-S", "b.usm"}).output, HasSubstr("\taddsd"));
}

// rustc writes only the name of the CPU, and clang also lists all that it stands for.
TEST_F(CpuOption, AModelHasTheFeaturesThatClangLists) {
  if (!isInstalled("clang-19")) GTEST_SKIP() << "needs clang-19";
  const auto cpuOf = [&](const std::string& ir) {
    const std::string text = tool({"-x", "llvm", "-"}, ir).output;
    std::smatch found;
    return std::regex_search(text, found, std::regex("cpu \".*\"")) ? found.str() : "none in " + text;
  };
  folder.write("a.c", "void f(void) {}\n");
  for (const auto& [target, model] : {std::pair("x86_64", "x86-64-v2"),
                                      {"x86_64", "x86-64-v3"},
                                      {"x86_64", "x86-64-v4"},
                                      {"x86_64", "btver2"},
                                      {"x86_64", "ivybridge"},
                                      {"x86_64", "skylake"},
                                      {"x86_64", "tremont"},
                                      {"x86_64", "znver3"},
                                      {"aarch64", "cortex-a53"},
                                      {"aarch64", "neoverse-n1"},
                                      {"aarch64", "neoverse-v2"},
                                      {"riscv64", "sifive-x280"}}) {
    const std::string ir =
        run({"clang-19", fmt::format("--target={}-linux-gnu", target),
             fmt::format("-m{}={}", target == std::string("x86_64") ? "arch" : "cpu", model), "-S",
             "-emit-llvm", "a.c", "-o", "-"})
            .output;
    const auto without = [&](const std::string& name) {
      return std::regex_replace(ir, std::regex('"' + name + R"("="[^"]*")"), "");
    };
    EXPECT_THAT(cpuOf(without("target-features")),
                testing::AllOf(testing::StartsWith("cpu"), cpuOf(without("target-cpu"))))
        << model;
  }
}

}  // namespace
}  // namespace usm::test
