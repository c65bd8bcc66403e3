// A target's other names are files beside its plugin, which usm_target in cmake/usmTarget.cmake writes:
// NAME.alias and NAME.qbe each hold the name of the target that NAME stands for.
#include "driver/targets.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <filesystem>

#include "driver/errors.h"
#include "driver/job.h"
#include "engine/support/file_descriptor.h"

namespace usm {
namespace {

constexpr std::string_view aliasSuffix = ".alias";
constexpr std::string_view qbeNameSuffix = ".qbe";

std::string targetBehind(std::string_view name, std::string_view suffix, const Options& options) {
  if (name.find('/') != name.npos) return {};
  const std::string path = fmt::format("{}/{}{}", pluginDirectoryFor(options), name, suffix);
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  char text[NAME_MAX];
  const ssize_t size = file ? read(file.number(), text, sizeof text) : 0;
  const std::string_view contents(text, static_cast<size_t>(std::max<ssize_t>(size, 0)));
  return std::string(contents.substr(0, contents.find('\n')));
}

const Isa* findTarget(Registry& registry, std::string_view name) {
  const Isa* const isa = registry.findIsa(name);
  return isa != nullptr && isa->target != nullptr ? isa : nullptr;
}

}  // namespace

// A name that nothing has heard of is a slip in the call. Otherwise the plugin is missing or broken.
const Isa& requireTarget(Registry& registry, std::string_view name) {
  try {
    const Isa& isa = registry.requireIsa(name);
    if (isa.target == nullptr) refuseCall("'{}' is not a hardware target", name);
    return isa;
  } catch (const CompileError& error) {
    if (name == hostTarget() || std::ranges::count(registry.installedPluginNames(), name) != 0) throw;
    throw WrongCall(error.what());
  }
}

std::string_view targetInName(std::string_view name, Registry& registry, const Options& options) {
  if (!hasLanguageSuffix(name)) return {};
  const std::string_view stem = name.substr(0, name.rfind('.'));
  const size_t dot = stem.find_last_of("./");
  if (dot == stem.npos || stem[dot] != '.') return {};
  const std::string_view word = stem.substr(dot + 1);

  const Isa* isa = findTarget(registry, word);
  if (isa == nullptr) {
    const std::string target = targetBehind(word, aliasSuffix, options);
    if (target.empty()) return {};
    isa = &requireTarget(registry, target);
  }
  if (!options.target.empty() && options.target != isa->name)
    refuseCall("'{}' holds code for {}, but the target is {}", name, isa->name, options.target);
  return isa->name;
}

std::string targetForQbeName(std::string_view name, const Options& options) {
  if (std::string target = targetBehind(name, qbeNameSuffix, options); !target.empty()) return target;
  return findTarget(*newRegistry(options), name) != nullptr ? std::string(name) : std::string();
}

std::vector<std::string> qbeNames(const Options& options) {
  std::vector<std::string> names;
  std::error_code error;
  for (const auto& file : std::filesystem::directory_iterator(pluginDirectoryFor(options), error)) {
    if (file.path().extension() == qbeNameSuffix) names.push_back(file.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace usm
