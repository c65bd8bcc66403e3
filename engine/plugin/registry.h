#pragma once

#include <deque>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/ir/isa.h"
#include "engine/pipeline/pass.h"
#include "engine/plugin/dialect.h"

namespace usm {

// The ISAs, passes and phases that a job can use, and the plugins that brought them. It changes only
// before functions are compiled.
class Registry {
 public:
  // Plugins are looked for by name in `pluginDirectory`.
  explicit Registry(std::string pluginDirectory);
  Registry(const Registry&) = delete;
  Registry& operator=(const Registry&) = delete;
  ~Registry();

  // Appends the ISA's rows to the opcode table.
  const Isa& addIsa(Isa isa);
  void addDialect(Dialect dialect);  // likewise
  void addPass(Pass pass);
  void addPhase(Phase phase);

  // Loads a plugin, after those that it needs. If that fails, the registry is as it was. An accepted plugin's
  // file is never unloaded, since an exception that it threw may outlive the registry.
  void loadPlugin(const std::string& path);
  // The ISA of that name, from the plugin of that name if it is not here yet. The first may give null.
  const Isa* findIsa(std::string_view name);
  const Isa& requireIsa(std::string_view name, Location location = {});
  const Dialect& requireDialect(std::string_view name, Location location);
  std::vector<std::string> installedPluginNames() const;

  const std::vector<const OpcodeRow*>& rows() const { return rows_; }
  const std::deque<Isa>& isas() const { return isas_; }
  const std::deque<Dialect>& dialects() const { return dialects_; }
  const std::deque<Pass>& passes() const { return passes_; }
  const std::deque<Phase>& phases() const { return phases_; }

 private:
  struct Libraries;

  void installPlugin(const std::string& path);

  std::unique_ptr<Libraries> libraries_;
  std::vector<const OpcodeRow*> rows_;
  std::deque<Isa> isas_;
  std::deque<Dialect> dialects_;
  std::deque<Pass> passes_;
  std::deque<Phase> phases_;
};

}  // namespace usm
