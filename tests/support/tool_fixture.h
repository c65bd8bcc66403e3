#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <vector>

#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"

namespace usm::test {

// Runs the tool, and what goes with it, in a folder of its own.
class ToolFixture : public testing::Test {
 protected:
  static constexpr std::string_view answer = "export function w $main() {\n@start\n\tret 42\n}\n";

  ProcessResult tool(const std::vector<std::string>& arguments, const std::string& input = "") const {
    return runTool(arguments, {.input = input, .directory = folder.path()});
  }
  ProcessResult run(const std::vector<std::string>& command) const {
    return runProcess(command, {.directory = folder.path()});
  }
  // In the script, "$0" is the tool.
  ProcessResult shell(const std::string& script) const { return run({"bash", "-c", script, toolPath()}); }
  std::string read(const std::string& name) const { return readFile(folder.pathOf(name)); }
  bool exists(const std::string& name) const { return std::filesystem::exists(folder.pathOf(name)); }

  // Builds a C or C++ program against the build folder's libusm.
  ProcessResult linkWithLibrary(const std::string& compiler, const std::string& source,
                                const std::string& program) const {
    return run({compiler, compiler == "gcc" ? "-std=c99" : "-std=c++11", "-pedantic", "-Wall", "-Wextra",
                "-Werror", "-g", source, "-o", program, "-I" + sourcePath("include"), "-L" + buildPath("lib"),
                "-Wl,-rpath," + buildPath("lib"), "-lusm"});
  }

  // QBE IL that is large enough for several threads. The functions in `broken` have an error.
  static std::string manyFunctions(int count, const std::vector<int>& broken = {}) {
    std::string text;
    for (int i = 0; i < count; i++) {
      const std::string number = std::to_string(i);
      const bool isBroken = std::count(broken.begin(), broken.end(), i) != 0;
      text += "data $d" + number + " = { w " + number + " }\nexport function w $f" + number +
              "(w %n) {\n@start\n\t%s =w loadw $d" + number + "\n@loop\n\t%s =w " +
              (isBroken ? "odd" : "add") +
              " %s, %n\n\t%n =w sub %n, 1\n\tjnz %n, @loop, @end\n@end\n\tret %s\n}\n";
    }
    return text;
  }

  TemporaryFolder folder;
};

}  // namespace usm::test
