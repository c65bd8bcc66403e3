#include "engine/plugin/registry.h"

#include <dlfcn.h>

#include <algorithm>
#include <boost/dll/shared_library.hpp>
#include <filesystem>

#include "engine/plugin/plugin.h"

namespace usm {
namespace {

constexpr uint32_t anyEffect = trait::Effect | trait::ReadsMemory | trait::WritesMemory;
constexpr std::array<OpcodeRow, core::Count> coreRows{
    OpcodeRow("phi", 0),
    OpcodeRow("mov", 0),
    OpcodeRow("entry", trait::Effect),
    OpcodeRow("asm", anyEffect),
    OpcodeRow("asm.call", anyEffect | trait::Call),
    OpcodeRow("asm.jump", anyEffect | trait::Terminator | trait::MoreBlocks),
    OpcodeRow("asm.ret", anyEffect | trait::Terminator | trait::Return)};
constexpr std::string_view filePrefix = "usm-";

template <class Items>
bool hasName(const Items& items, std::string_view name) {
  return std::any_of(items.begin(), items.end(), [&](const auto& item) { return item.name == name; });
}

}  // namespace

struct Registry::Libraries {
  struct Loaded {
    boost::dll::shared_library library;
    std::string_view name;
    bool isInstalled = false;
  };

  // A name that is not a plain word could lead out of the directory.
  std::string pathOf(std::string_view name) const { return pathOf(name, directory); }
  static std::string pathOf(std::string_view name, const std::string& folder) {
    const bool isWord = std::all_of(name.begin(), name.end(), [](unsigned char c) {
      return std::isalnum(c) != 0 || c == '_' || c == '-';
    });
    const std::string path = fmt::format("{}/{}{}.so", folder, filePrefix, name);
    std::error_code error;
    return isWord && std::filesystem::exists(path, error) ? path : std::string();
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
      dialect.typeOf(dialect.typeNames.size()) > Type::FirstDeclared)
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
  boost::dll::shared_library library;
  std::error_code error;
  library.load(path, error, boost::dll::load_mode::rtld_now);
  if (error) {
    // Boost gives every failure the same code.
    const char* cause = dlerror();
    fail({}, "cannot load the plugin '{}': {}", path, cause != nullptr ? cause : error.message());
  }
  if (!library.has("usmPlugin")) fail({}, "'{}' is not a plugin: it does not define usmPlugin", path);
  const Plugin& plugin = *library.get<const Plugin*()>("usmPlugin")();
  if (plugin.interfaceVersion != pluginInterfaceVersion) {
    fail({}, "the plugin '{}' has interface version {}, but this program has version {}", path,
         plugin.interfaceVersion, pluginInterfaceVersion);
  }
  auto& loaded = libraries_->loaded;
  if (hasName(loaded, plugin.name)) return;
  Libraries::Loaded& self = loaded.emplace_back(Libraries::Loaded{std::move(library), plugin.name});

  for (const std::string_view need : plugin.needs) {
    std::string needPath = Libraries::pathOf(need, std::filesystem::absolute(path).parent_path());
    if (needPath.empty()) needPath = libraries_->pathOf(need);
    if (!hasName(loaded, need) && !needPath.empty()) loadPlugin(needPath);
    const auto found =
        std::find_if(loaded.begin(), loaded.end(), [&](const auto& it) { return it.name == need; });
    if (found == loaded.end()) fail({}, "the plugin '{}' needs '{}', which is missing", plugin.name, need);
    if (!found->isInstalled)
      fail({}, "the plugins '{}' and '{}' need each other, in a cycle", need, plugin.name);
  }
  plugin.install(*this);
  self.isInstalled = true;
}

const Isa& Registry::requireIsa(std::string_view name, Location location) {
  if (!hasName(isas_, name)) {
    const std::string path = libraries_->pathOf(name);
    if (path.empty()) {
      fail(location, "unknown target '{}': there is no plugin {}{}.so in {}", name, filePrefix, name,
           libraries_->directory);
    }
    loadPlugin(path);
  }
  for (const Isa& isa : isas_) {
    if (isa.name == name) return isa;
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

std::vector<std::string> Registry::installedPluginNames() const {
  std::vector<std::string> names;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(libraries_->directory, error)) {
    const std::string stem = entry.path().stem();
    if (entry.path().extension() == ".so" && stem.starts_with(filePrefix)) {
      names.push_back(stem.substr(filePrefix.size()));
    }
  }
  std::sort(names.begin(), names.end());
  return names;
}

}  // namespace usm
