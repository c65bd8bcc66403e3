#pragma once

#include <memory>

#include "driver/driver.h"
#include "engine/ir/body_reader.h"
#include "engine/pipeline/pipeline.h"

namespace usm {

std::string_view languageOf(const Source& source, const Options& options);
bool hasLanguageSuffix(std::string_view name);
std::string pluginDirectoryFor(const Options& options);
// The portable ISA, the standard passes and the plugins that `options` names.
std::unique_ptr<Registry> newRegistry(const Options& options);
// The names of those features of a machine for the host's target that the host lacks. Empty if it has all.
std::string featuresLackedByHost(const TargetMachine& machine);
// For a module that is to be loaded into this process.
void adaptToMemory(Module& module);

// An indexed input, with the target and the passes that its functions are to go through.
class Job {
 public:
  Job(const Source& source, Product product, const Options& jobOptions, bool runsInMemory = false);

  const TargetMachine& machine() const { return pipeline.machine.value(); }
  const Target& target() const { return machine().target(); }

  // In the input, for one that inlining may have made.
  Location original(Location location) const { return sourceMap ? sourceMap->original(location) : location; }
  // Says where the last of the fuel went, if it has all gone.
  void reportFuel(const Source& source) const;

  const Options& options;
  const std::shared_ptr<Registry> registry;
  Module module;
  std::unique_ptr<BodyReader> reader;
  std::unique_ptr<SourceMap> sourceMap;
  Pipeline pipeline;
  size_t firstStep = 0;  // of the pipeline, for what `reader` gives

 private:
  void indexForTarget(const Source& source);
  void index(const Source& source);
  void mapSource(const Source& source);
  void chooseTarget(bool isNeeded);
  void chooseMachine(const Isa& hardware);
  void planPasses(Product product);
  void planDialects(Product product);
  void planReaper();
  void watchPasses();
  void bindLegalizedCode();

  Fuel fuel_;
};

}  // namespace usm
