#include "engine/plugin/registry.h"

#include <dirent.h>
#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <new>
#include <tuple>

#include "engine/plugin/plugin.h"
#include "engine/plugin/target.h"
#include "engine/support/float_environment.h"

namespace usm {
namespace {

constexpr uint32_t anyEffect = trait::Effect | trait::ReadsMemory | trait::WritesMemory;
constexpr std::array<OpcodeRow, core::Count> coreRows{
    OpcodeRow("phi", 0),
    OpcodeRow("mov", 0),
    OpcodeRow("entry", trait::Effect),
    OpcodeRow("unwind", trait::Terminator),
    OpcodeRow("landingpad", trait::Effect),
    OpcodeRow("asm", anyEffect),
    OpcodeRow("asm.call", anyEffect | trait::Call),
    OpcodeRow("asm.jump", anyEffect | trait::Terminator | trait::MoreBlocks),
    OpcodeRow("asm.ret", anyEffect | trait::Terminator | trait::Return)};
constexpr std::string_view filePrefix = "usm-";
constexpr std::string_view fileSuffix = ".so";

template <class Items>
bool hasName(const Items& items, std::string_view name) {
  return std::any_of(items.begin(), items.end(), [&](const auto& item) { return item.name == name; });
}

template <class Items>
void truncate(Items& items, size_t size) {
  while (items.size() > size) items.pop_back();
}

// `path` has a slash, so that dlopen does not search.
const Plugin& openPlugin(const std::string& path) {
  // A library that was linked with -ffast-math sets the float mode as it is loaded.
  const DefaultFloatEnvironment floatEnvironment;
  std::unique_ptr<void, int (*)(void*)> library(dlopen(path.c_str(), RTLD_NOW), dlclose);
  if (!library) {
    const char* const cause = dlerror();
    fail({}, "cannot load the plugin '{}': {}", path, cause != nullptr ? cause : "out of memory");
  }
  const auto entry = reinterpret_cast<decltype(&usmPlugin)>(dlsym(library.get(), "usmPlugin"));
  if (entry == nullptr) fail({}, "'{}' is not a plugin: it does not define usmPlugin", path);
  const Plugin& plugin = *entry();
  if (plugin.interfaceVersion != pluginInterfaceVersion) {
    fail({}, "the plugin '{}' has interface version {}, but this program has version {}: rebuild the plugin",
         path, plugin.interfaceVersion, pluginInterfaceVersion);
  }
  std::ignore = library.release();
  return plugin;
}

}  // namespace

struct Registry::Libraries {
  struct Loaded {
    std::string_view name;
    bool isInstalled = false;
  };

  // A name that is not a plain word could lead out of the directory.
  std::string pathOf(std::string_view name) const { return pathOf(name, directory); }
  static std::string pathOf(std::string_view name, const std::string& folder) {
    const bool isWord = std::all_of(name.begin(), name.end(), [](unsigned char c) {
      return std::isalnum(c) != 0 || c == '_' || c == '-';
    });
    const std::string path = fmt::format("{}/{}{}{}", folder, filePrefix, name, fileSuffix);
    return isWord && access(path.c_str(), F_OK) == 0 ? path : std::string();
  }

  std::string directory;
  std::deque<Loaded> loaded;
};

Registry::Registry(std::string pluginDirectory) : libraries_(std::make_unique<Libraries>()) {
  libraries_->directory = std::move(pluginDirectory);
  for (const OpcodeRow& row : coreRows) rows_.push_back(&row);
}

Registry::~Registry() = default;

const Isa& Registry::addIsa(Isa isa) {
  if (hasName(isas_, isa.name)) fail({}, "there is already an ISA named '{}'", isa.name);
  if (rows_.size() + isa.rows.size() > UINT16_MAX) fail({}, "'{}' has too many opcodes", isa.name);
  if (isa.newScheme == nullptr || isa.jumpRow >= isa.rows.size())
    fail({}, "the ISA '{}' lacks a scheme or a jump", isa.name);
  if (const Target* const target = isa.target) {
    if (target->architecture.empty() || target->platforms.empty())
      fail({}, "the target '{}' lacks an architecture or a platform", isa.name);
    if (target->cpus == nullptr) fail({}, "the target '{}' does not describe its CPUs", isa.name);
    if (target->cpus->features.size() > 64) fail({}, "the target '{}' has more than 64 features", isa.name);
  }
  isa.firstOpcode = static_cast<Opcode>(rows_.size());
  for (const OpcodeRow& row : isa.rows) rows_.push_back(&row);
  return isas_.emplace_back(isa);
}

void Registry::addDialect(Dialect dialect) {
  if (hasName(dialects_, dialect.name)) fail({}, "there is already a dialect named '{}'", dialect.name);
  dialect.firstOpcode = static_cast<Opcode>(rows_.size());
  dialect.firstType =
      dialects_.empty() ? Type::FirstOfDialects : dialects_.back().typeOf(dialects_.back().typeNames.size());
  if (rows_.size() + dialect.rows.size() > UINT16_MAX ||
      codeOf(dialect.typeOf(dialect.typeNames.size())) > codeOf(Type::FirstDeclared))
    fail({}, "'{}' has too many opcodes or types", dialect.name);
  for (const OpcodeRow& row : dialect.rows) rows_.push_back(&row);
  dialects_.push_back(dialect);
}

void Registry::addPass(Pass pass) {
  if (hasName(passes_, pass.name) || hasName(phases_, pass.name))
    fail({}, "'{}' is declared twice", pass.name);
  passes_.push_back(std::move(pass));
}

void Registry::addPhase(Phase phase) {
  if (hasName(passes_, phase.name) || hasName(phases_, phase.name))
    fail({}, "'{}' is declared twice", phase.name);
  phases_.push_back(phase);
}

void Registry::loadPlugin(const std::string& path) {
  const auto tables = std::tie(libraries_->loaded, rows_, isas_, dialects_, passes_, phases_);
  const auto sizes = std::apply([](const auto&... table) { return std::array{table.size()...}; }, tables);
  try {
    installPlugin(path.find('/') == path.npos ? "./" + path : path);
  } catch (...) {
    const size_t* size = sizes.data();
    std::apply([&](auto&... table) { (truncate(table, *size++), ...); }, tables);
    throw;
  }
}

void Registry::installPlugin(const std::string& path) {
  const Plugin& plugin = openPlugin(path);
  auto& loaded = libraries_->loaded;
  if (hasName(loaded, plugin.name)) return;
  Libraries::Loaded& self = loaded.emplace_back(Libraries::Loaded{plugin.name});

  for (const std::string_view need : plugin.needs) {
    std::string needPath = Libraries::pathOf(need, path.substr(0, path.rfind('/')));
    if (needPath.empty()) needPath = libraries_->pathOf(need);
    if (!hasName(loaded, need) && !needPath.empty()) installPlugin(needPath);
    const auto found =
        std::find_if(loaded.begin(), loaded.end(), [&](const auto& it) { return it.name == need; });
    if (found == loaded.end()) fail({}, "the plugin '{}' needs '{}', which is missing", plugin.name, need);
    if (!found->isInstalled)
      fail({}, "the plugins '{}' and '{}' need each other, in a cycle", need, plugin.name);
  }
  plugin.install(*this);
  self.isInstalled = true;
}

const Isa* Registry::findIsa(std::string_view name) {
  if (!hasName(isas_, name)) {
    if (const std::string path = libraries_->pathOf(name); !path.empty()) loadPlugin(path);
  }
  const auto found = std::ranges::find(isas_, name, &Isa::name);
  return found != isas_.end() ? &*found : nullptr;
}

const Isa& Registry::requireIsa(std::string_view name, Location location) {
  if (const Isa* const isa = findIsa(name)) return *isa;
  if (libraries_->pathOf(name).empty()) {
    fail(location, "unknown target '{}': there is no plugin {}{}.so in {}", name, filePrefix, name,
         libraries_->directory);
  }
  fail(location, "the plugin '{}' has no ISA of that name", name);
}

const Dialect& Registry::requireDialect(std::string_view name, Location location) {
  if (const std::string path = libraries_->pathOf(name); !hasName(dialects_, name) && !path.empty())
    loadPlugin(path);
  const auto found = std::ranges::find(dialects_, name, &Dialect::name);
  if (found == dialects_.end()) {
    fail(location, "unknown dialect '{}': no plugin {}{}.so in {} has it", name, filePrefix, name,
         libraries_->directory);
  }
  return *found;
}

// Not by std::filesystem, whose iterator calls std::terminate if an allocation fails.
std::vector<std::string> Registry::installedPluginNames() const {
  const std::unique_ptr<DIR, decltype([](DIR* it) { closedir(it); })> folder(
      opendir(libraries_->directory.c_str()));
  if (!folder && errno == ENOMEM) throw std::bad_alloc();
  if (!folder) return {};
  std::vector<std::string> names;
  while (const dirent* const entry = readdir(folder.get())) {
    const std::string_view file = entry->d_name;
    if (file.starts_with(filePrefix) && file.ends_with(fileSuffix))
      names.emplace_back(file.substr(filePrefix.size(), file.size() - filePrefix.size() - fileSuffix.size()));
  }
  std::sort(names.begin(), names.end());
  return names;
}

}  // namespace usm
