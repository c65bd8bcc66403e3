#include "driver/system/toolchain.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <vector>

#include "driver/job.h"
#include "driver/targets.h"
#include "engine/plugin/target.h"

namespace usm {

bool isOnPath(const std::string& program) {
  if (program.find('/') != program.npos) return access(program.c_str(), X_OK) == 0;
  const char* const path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "/bin:/usr/bin");
  folders.exceptions(std::ios::badbit);  // or a lack of memory would look like the end
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (access(fmt::format("{}/{}", folder.empty() ? "." : folder, program).c_str(), X_OK) == 0) return true;
  }
  return false;
}

CrossToolchain::CrossToolchain(const TargetMachine& machine, const Options& options)
    : triple(machine.triple()),
      compiler(triple + "-gcc"),
      isForHost(machine.target().architecture == hostTarget()),
      target_(machine.isa().name),
      debianArchitecture_(machine.target().debianArchitecture),
      qemu_(fmt::format("qemu-{}", machine.target().architecture)),
      root_(isForHost ? "/" : "/usr/" + triple),
      namedLinker_(options.linker),
      namedEmulator_(options.emulator) {}

CrossToolchain CrossToolchain::of(const Options& options) {
  const std::unique_ptr<Registry> registry = newRegistry(options);
  return CrossToolchain(TargetMachine(requireTarget(*registry, options.target)), options);
}

std::string CrossToolchain::packageOf(const std::string& tools) const {
  std::string package = tools + "-" + triple;
  std::ranges::replace(package, '_', '-');
  return package;
}

std::string CrossToolchain::whatIsMissing(bool needsEmulator) const {
  for (const std::vector<std::string>* named : {&namedLinker_, &namedEmulator_}) {
    if (!named->empty() && !isOnPath(named->front()))
      return fmt::format("there is no program '{}'", named->front());
  }
  std::vector<std::string> things;
  std::vector<std::string> packages;
  const auto need = [&](bool isThere, const std::string& thing, std::string package) {
    if (isThere) return;
    things.push_back(thing);
    packages.push_back(std::move(package));
  };
  if (needsEmulator && namedEmulator_.empty()) need(isOnPath(qemu_), qemu_, "qemu-user");
  // Another linker brings its own C library.
  if (namedLinker_.empty()) {
    need(isOnPath(compiler), compiler, packageOf("gcc"));
    need(isForHost || access((root_ + "/lib/libc.so").c_str(), R_OK) == 0, "the C library in " + root_,
         fmt::format("libc6-dev-{}-cross", debianArchitecture_));
  }
  if (things.empty()) return "";
  const std::string needs = fmt::format("running code for {} needs {}", target_, fmt::join(things, " and "));
  if (debianArchitecture_.empty()) return needs + ": name others with --linker and --emulator";
  return fmt::format("{}: on Debian, install {}", needs, fmt::join(packages, " "));
}

std::vector<std::string> CrossToolchain::linkCommand() const {
  if (!namedLinker_.empty()) return namedLinker_;
  return {compiler, "-O0", "-pipe", "-fno-use-linker-plugin"};
}

std::vector<std::string> CrossToolchain::emulatorCommand(const std::optional<std::string>& name) const {
  std::vector<std::string> command = namedEmulator_.empty() ? std::vector{qemu_} : namedEmulator_;
  if (!command[0].substr(command[0].rfind('/') + 1).starts_with("qemu-")) return command;
  // These come first, so that the user's own options override them.
  if (name) command.insert(command.begin() + 1, {"-0", *name});
  command.insert(command.begin() + 1, {"-L", root_});
  return command;
}

}  // namespace usm
