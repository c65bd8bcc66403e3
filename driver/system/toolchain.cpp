#include "driver/system/toolchain.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <vector>

#include "driver/driver.h"

namespace usm {
namespace {

std::string debianArchitectureOf(std::string target) {
  if (target == "x86_64") return "amd64";
  std::ranges::replace(target, '_', '-');
  return target == "aarch64" ? "arm64" : target;
}

}  // namespace

bool isOnPath(const std::string& program) {
  const char* const path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "/bin:/usr/bin");
  folders.exceptions(std::ios::badbit);  // or a lack of memory would look like the end
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (access(fmt::format("{}/{}", folder.empty() ? "." : folder, program).c_str(), X_OK) == 0) return true;
  }
  return false;
}

CrossToolchain::CrossToolchain(const std::string& targetName)
    : target(targetName),
      triple(target + "-linux-gnu"),
      compiler(triple + "-gcc"),
      emulator("qemu-" + target),
      root(target == hostTarget() ? "/" : "/usr/" + triple) {}

std::string CrossToolchain::packageOf(const std::string& tools) const {
  std::string package = tools + "-" + triple;
  std::ranges::replace(package, '_', '-');
  return package;
}

std::string CrossToolchain::whatIsMissing() const {
  std::vector<std::string> things;
  std::vector<std::string> packages;
  const auto need = [&](bool isThere, const std::string& thing, std::string package) {
    if (isThere) return;
    things.push_back(thing);
    packages.push_back(std::move(package));
  };
  need(isOnPath(emulator), emulator, "qemu-user");
  need(isOnPath(compiler), compiler, packageOf("gcc"));
  need(target == hostTarget() || access((root + "/lib/libc.so").c_str(), R_OK) == 0,
       "the C library in " + root, fmt::format("libc6-dev-{}-cross", debianArchitectureOf(target)));
  if (things.empty()) return "";
  return fmt::format("running code for {} needs {}: on Debian, install {}", target,
                     fmt::join(things, " and "), fmt::join(packages, " "));
}

}  // namespace usm
