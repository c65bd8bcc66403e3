#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

#include "engine/plugin/plugin.h"
#include "engine/plugin/registry.h"
#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"

namespace usm::test {
namespace {

using testing::HasSubstr;

TEST(ExamplePlugin, BuildsAsItsOwnProjectAndRuns) {
  const TemporaryFolder build;
  const std::string example = sourcePath("examples/plugin");
  ASSERT_SUCCEEDS(runProcess({"cmake", "-G", "Ninja", "-S", example, "-B", build.path(),
                              "-Dusm_DIR=" + pluginDirectory() + "/../.."}));
  ASSERT_SUCCEEDS(runProcess({"cmake", "--build", build.path()}));
  const std::string plugin = build.pathOf("usm-accumulator.so");
  const std::string factorial = example + "/factorial.usm";

  const ProcessResult ssa = runTool({"--plugin", plugin, "--verify", factorial});
  EXPECT_THAT(ssa.output, HasSubstr("= phi .L0 %acc_0 .loop %acc_4")) << ssa;
  EXPECT_EQ(
      runTool({"--plugin", plugin, "--passes", "accumulator", "--entry", "factorial", factorial, "--", "10"})
          .output,
      "3628800\n");
  EXPECT_EQ(runTool({"--plugin", plugin, "--passes", "accumulator", "--entry", "factorial",
                     build.write("ssa.usm", ssa.output), "--", "5"})
                .output,
            "120\n");
  EXPECT_THAT(runTool({"--plugin", plugin, "-S", factorial}).errors,
              HasSubstr("until a pass has made it portable"));
  EXPECT_THAT(runTool({"--plugin", plugin, "--list"}).output, HasSubstr("accumulator-to-portable"));
  ASSERT_SUCCEEDS(runTool({"--plugin", plugin, "--test", example + "/accumulator.yaml"}));
}

TEST(InterfaceVersion, IsAHashOfEveryInstalledHeader) {
  const TemporaryFolder prefix;
  ASSERT_SUCCEEDS(runProcess({"cmake", "--install", buildPath(""), "--prefix", prefix.path()}));
  const std::string folder = "include/usm/plugin/";
  const std::string installed = readFile(prefix.pathOf(folder + "usm_interface_version.h"));
  EXPECT_THAT(installed, HasSubstr(fmt::format("{:#010x}", pluginInterfaceVersion)));

  std::string headers;
  for (const std::string& header : filesBelow(prefix.pathOf(folder), ".h")) {
    if (header != "usm_interface_version.h") headers += header + ";";
  }
  headers.pop_back();
  const auto hashAgain = [&] {
    runProcess({"cmake", "-DHEADERS=" + headers, "-DOUTPUT=" + prefix.pathOf("again.h"), "-P",
                sourcePath("cmake/HashHeaders.cmake")},
               {.directory = prefix.pathOf(folder)});
    return readFile(prefix.pathOf("again.h"));
  };
  EXPECT_EQ(hashAgain(), installed);
  const std::string edited = folder + "isa/portable/opcodes.h";
  prefix.write(edited, readFile(prefix.pathOf(edited)) + "\n");
  EXPECT_NE(hashAgain(), installed);
}

std::set<std::string> matchesIn(const std::string& text, const std::string& before, char after) {
  std::set<std::string> found;
  for (size_t at = 0; (at = text.find(before, at)) != text.npos;) {
    at += before.size();
    found.insert(text.substr(at, text.find(after, at) - at));
  }
  return found;
}

TEST(PluginInterface, TheListedHeadersAreInstalledAndIncludeOnlyEachOther) {
  const TemporaryFolder prefix;
  ASSERT_SUCCEEDS(runProcess({"cmake", "--install", buildPath(""), "--prefix", prefix.path()}));
  const std::string folder = prefix.pathOf("include/usm/plugin/");
  std::set<std::string> listed = matchesIn(readFile(sourcePath("docs/plugin-headers.md")), "\n| `", '`');
  listed.insert("usm_interface_version.h");
  EXPECT_THAT(filesBelow(folder, ".h"), testing::UnorderedElementsAreArray(listed));
  for (const std::string& header : listed) {
    for (const std::string& included : matchesIn(readFile(folder + header), "#include \"", '"'))
      EXPECT_TRUE(listed.contains(included)) << header << " includes " << included;
  }
}

TEST(PluginInterface, TheRestOfTheCoreNeitherCompilesNorLinks) {
  const TemporaryFolder project;
  project.write("CMakeLists.txt", R"(
    cmake_minimum_required(VERSION 3.25)
    project(uses LANGUAGES CXX)
    find_package(usm REQUIRED COMPONENTS core)
    foreach(name listed unlisted header)
      add_library(${name} MODULE ${name}.cpp)
      target_link_libraries(${name} PRIVATE usm::core)
    endforeach())");
  const std::string user =
      "namespace usm {{ class {0} {{ public: ~{0}(); }}; }} void f(usm::{0}* it) {{ it->~{0}(); }}";
  project.write("listed.cpp", fmt::format(fmt::runtime(user), "Registry"));
  project.write("unlisted.cpp", fmt::format(fmt::runtime(user), "DefaultFloatEnvironment"));
  project.write("header.cpp", "#include \"engine/support/float_environment.h\"");
  ASSERT_SUCCEEDS(runProcess({"cmake", "-G", "Ninja", "-S", project.path(), "-B", project.pathOf("build"),
                              "-Dusm_DIR=" + buildPath("")}));
  const auto build = [&](const std::string& name) {
    return runProcess({"env", "LC_ALL=C", "cmake", "--build", project.pathOf("build"), "--target", name});
  };
  ASSERT_SUCCEEDS(build("listed"));
  EXPECT_THAT(runProcess({"nm", "-DC", buildPath("lib/libusm-core.so")}).output,
              HasSubstr("~DefaultFloatEnvironment()@@USM_PRIVATE"));
  EXPECT_THAT(build("unlisted").output, HasSubstr("undefined reference to `usm::DefaultFloatEnvironment::"));
  EXPECT_THAT(build("header").output, HasSubstr("float_environment.h is not for plugins"));
}

class PluginLoading : public testing::Test {
 protected:
  // A plugin that needs at most one other, and says when it is installed.
  std::string build(const std::string& name, const std::string& need,
                    uint32_t version = pluginInterfaceVersion) const {
    const std::string source = fmt::format(R"(
        #include "engine/plugin/plugin.h"
        static constexpr std::string_view needs[] = {{"{1}"}};
        static constexpr usm::Plugin plugin{{{2}, "{0}", {{needs, {3}}}, [](usm::Registry&) {{ __builtin_puts("installed {0}"); }}}};
        const usm::Plugin* usmPlugin() {{ return &plugin; }})",
                                           name, need, version, need.empty() ? 0 : 1);
    const std::string path = folder.pathOf("usm-" + name + ".so");
    const ProcessResult result =
        runProcess({"g++", "-std=c++20", "-shared", "-fPIC", "-I", sourcePath(""), "-I",
                    buildPath("layers/usm_engine"), folder.write(name + ".cpp", source), "-o", path});
    EXPECT_EQ(result.status, 0) << result;
    return path;
  }

  static void expectRefusal(const std::string& plugin, const std::string& cause) {
    const ProcessResult result = runTool({"--plugin", plugin, "--list"});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.errors, HasSubstr(cause));
  }

  TemporaryFolder folder;
};

TEST_F(PluginLoading, InstallsWhatIsNeededFirstAndOnce) {
  const std::string base = build("base", "x86_64");
  const ProcessResult result = runTool({"--plugin", build("top", "base"), "--plugin", base, "-"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.output, "installed base\ninstalled top\n");
}

TEST_F(PluginLoading, RefusesAnotherInterfaceVersion) {
  expectRefusal(build("future", "", pluginInterfaceVersion + 1),
                fmt::format("interface version {}", pluginInterfaceVersion + 1));
}

TEST_F(PluginLoading, NamesAMissingDependency) {
  expectRefusal(build("lonely", "absent"), "'lonely' needs 'absent'");
}

TEST_F(PluginLoading, RefusesACycle) {
  build("hen", "egg");
  expectRefusal(build("egg", "hen"), "in a cycle");
}

TEST_F(PluginLoading, LeavesTheRegistryAsItWasAfterAFailure) {
  Registry registry(pluginDirectory());
  const size_t rowCount = registry.rows().size();
  registry.addPhase({"dyn", "Takes the name that the plugin adds last", ""});
  for (int attempt = 0; attempt < 2; attempt++) {
    EXPECT_THROW(registry.requireDialect("dyn", {}), CompileError);
    EXPECT_EQ(registry.rows().size(), rowCount);
    EXPECT_TRUE(registry.dialects().empty() && registry.passes().empty());
  }
}

TEST_F(PluginLoading, RefusesALibraryThatIsNoPlugin) {
  expectRefusal(pluginDirectory() + "/../libusm-core.so", "does not define usmPlugin");
}

}  // namespace
}  // namespace usm::test
