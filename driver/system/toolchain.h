#pragma once

#include <string>

namespace usm {

bool isOnPath(const std::string& program);

// Where Debian puts the tools that link and run a target's code. All follows from the target's name.
struct CrossToolchain {
  explicit CrossToolchain(const std::string& targetName);

  // A sentence that names the packages to install, or nothing if all is there.
  std::string whatIsMissing() const;
  // Debian's package of "gcc" or "binutils" for the target.
  std::string packageOf(const std::string& tools) const;

  std::string target;
  std::string triple;    // "aarch64-linux-gnu"
  std::string compiler;  // gcc, which also assembles and links
  std::string emulator;
  std::string root;  // of the target's C library
};

}  // namespace usm
