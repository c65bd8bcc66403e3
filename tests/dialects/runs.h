#pragma once

#include "tests/support/targets.h"
#include "tests/support/tool_fixture.h"
#include "tools/interpreter/interpreter.h"

namespace usm::test {

// The tool's flags for each level and the interpreter, on the host or on each target that can run here.
inline std::vector<std::vector<std::string>> waysToRun(bool isOnAllTargets) {
  std::vector<std::vector<std::string>> ways;
  if (canInterpretOnHost()) ways.push_back({"--interpret"});
  for (const std::string& target : isOnAllTargets ? builtTargets() : std::vector{std::string(hostTarget())}) {
    if (isOnAllTargets && !Toolchain::of(target).isAvailable()) continue;
    for (const char* level : {"-O0", "-O2"}) ways.push_back({"--run", "-t", target, level});
  }
  return ways;
}

inline ProcessResult runText(std::vector<std::string> way, const std::string& text) {
  way.insert(way.end(), {"--verify", "-"});
  return runTool(way, {.input = text});
}

}  // namespace usm::test
