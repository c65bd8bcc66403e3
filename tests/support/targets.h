#pragma once

#include <string>
#include <vector>

#include "tests/support/process.h"

namespace usm::test {

// The targets whose plugins the build has made.
std::vector<std::string> builtTargets();

// The system's tools for one target.
struct Toolchain {
  std::string compiler;               // gcc, which also assembles and links
  std::vector<std::string> emulator;  // what goes before a program to run it; nothing for the host

  static Toolchain of(const std::string& target);
  bool isAvailable() const;
  ProcessResult run(std::vector<std::string> command) const;
};

// As GoogleTest wants it: letters, digits and underscores.
std::string testName(std::string text);

}  // namespace usm::test
