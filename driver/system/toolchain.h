#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/driver.h"
#include "engine/plugin/target_machine.h"

namespace usm {

// A name with a slash is a path, and is not searched for.
bool isOnPath(const std::string& program);

// The GNU tools that link and run a target's code, where Debian puts them.
class CrossToolchain {
 public:
  // The linker and the emulator of the options, if they name any, take the place of Debian's.
  explicit CrossToolchain(const TargetMachine& machine, const Options& options = {});
  // For options.target.
  static CrossToolchain of(const Options& options);

  // A sentence that names the packages to install, or nothing if all is there.
  std::string whatIsMissing(bool needsEmulator = true) const;
  // Debian's package of "gcc" or "binutils" for the target.
  std::string packageOf(const std::string& tools) const;

  // What goes before the files of a program that has parts in C.
  std::vector<std::string> linkCommand() const;
  // What goes before the path of a program. Under qemu, a `name` becomes the program's first argument.
  std::vector<std::string> emulatorCommand(const std::optional<std::string>& name = {}) const;

  std::string triple;
  std::string compiler;  // gcc, which also assembles and links
  bool isForHost;        // the hardware is this machine's, so the tools without a prefix serve too

 private:
  std::string target_;
  std::string debianArchitecture_;
  std::string qemu_;
  std::string root_;  // of the target's C library
  std::vector<std::string> namedLinker_;
  std::vector<std::string> namedEmulator_;
};

}  // namespace usm
