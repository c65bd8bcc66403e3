#include "driver/driver.h"

#include <fmt/format.h>

#include "driver/assembly/assembly_job.h"
#include "driver/compilation.h"
#include "driver/errors.h"
#include "driver/program_parts.h"
#include "engine/plugin/cpu_names.h"
#include "engine/plugin/target.h"

namespace usm {
namespace {

void requireHost(std::string_view target) {
  if (target != hostTarget()) {
    refuseCall("code for {} cannot be loaded into this process, which runs on {}", target, hostTarget());
  }
}

std::unique_ptr<LoadedCode> loadAs(LoadedCode::Role role, const Source& source, const Options& options) {
  if (!options.target.empty()) requireHost(options.target);
  Compilation compilation(source, Product::Object, options, true);
  requireHost(compilation.job.machine().isa().name);
  if (const std::string lacking = featuresLackedByHost(compilation.job.machine()); !lacking.empty())
    refuseCall("code for the CPU '{}' cannot run on this machine, which lacks {}", options.cpu, lacking);

  auto code = std::make_unique<LoadedCode>(compilation.encode(), options, role);
  compilation.reportStatistics();
  return code;
}

std::string levelsOf(const Cpus& cpus) {
  std::vector<std::string_view> names;
  for (const NamedFeatures& level : cpus.levels) names.push_back(level.names);
  return fmt::format("{}", fmt::join(names, " "));
}

}  // namespace

Result<ByteChain> compile(const Source& source, Product product, const Options& options) {
  return catchErrors(source, [&] {
    if (languageOf(source, options) == "asm") return compileAssembly(source, product, options);
    Compilation compilation(source, product, options);
    ByteChain bytes = product == Product::Object     ? compilation.writeObject()
                      : product == Product::Assembly ? compilation.printAssembly()
                                                     : compilation.printText();
    compilation.reportStatistics();
    return bytes;
  });
}

Result<std::unique_ptr<LoadedCode>> loadCode(const Source& source, const Options& options) {
  return catchErrors(source, [&] { return loadAs(LoadedCode::Role::Module, source, options); });
}

Result<Program> load(const Source& source, const Options& options) {
  return catchErrors(source, [&] {
    return Program(
        std::make_unique<Program::Parts>(source, loadAs(LoadedCode::Role::Program, source, options)));
  });
}

Result<Catalog> listCatalog(const Options& options) {
  return catchErrors(Source::fromText("", ""), [&] {
    const std::unique_ptr<Registry> registry = newRegistry(options);
    for (const std::string& name : registry->installedPluginNames()) {
      registry->loadPlugin(fmt::format("{}/usm-{}.so", pluginDirectoryFor(options), name));
    }
    Catalog catalog;
    for (const Isa& isa : registry->isas()) {
      if (isa.target == nullptr) continue;
      catalog.targets.emplace_back(isa.name);
      const Cpus& cpus = *isa.target->cpus;
      catalog.cpus.push_back({std::string(isa.name), levelsOf(cpus)});
      catalog.features.push_back({std::string(isa.name), spellFeatures(cpus, ~withImplied(cpus, 0), " ")});
    }
    for (const Dialect& dialect : registry->dialects()) catalog.dialects.emplace_back(dialect.name);
    for (const Pass& pass : registry->passes()) {
      std::string summary(pass.summary);
      for (const std::string_view option : pass.optionNames) summary += fmt::format(" [{}=...]", option);
      catalog.passes.push_back({std::string(pass.name), summary});
    }
    for (const Phase& phase : registry->phases()) {
      catalog.phases.push_back({std::string(phase.name), fmt::format("{} [{}]", phase.summary, phase.steps)});
    }
    return catalog;
  });
}

std::string_view hostTarget() { return USM_HOST_TARGET; }

}  // namespace usm
