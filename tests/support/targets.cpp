#include "tests/support/targets.h"

#include <algorithm>
#include <cctype>

#include "driver/driver.h"
#include "driver/system/toolchain.h"

namespace usm::test {

std::vector<std::string> builtTargets() {
  const Result<Catalog> catalog = listCatalog();
  if (!catalog) throw std::runtime_error(catalog.error().text());
  return catalog->targets;
}

Toolchain Toolchain::of(const std::string& target) {
  if (target == hostTarget()) return {"gcc"};
  const CrossToolchain cross = CrossToolchain::of({.target = target});
  return {cross.compiler, cross.emulatorCommand()};
}

bool Toolchain::isAvailable() const {
  return isInstalled(compiler) && (emulator.empty() || isInstalled(emulator[0]));
}

ProcessResult Toolchain::run(std::vector<std::string> command) const {
  command.insert(command.begin(), emulator.begin(), emulator.end());
  return runProcess(command);
}

std::string testName(std::string text) {
  std::replace_if(text.begin(), text.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return text;
}

}  // namespace usm::test
