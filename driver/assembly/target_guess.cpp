#include "driver/assembly/target_guess.h"

#include <algorithm>

#include "assembly/reader/target_clues.h"
#include "assembly/syntax/syntax.h"
#include "driver/job.h"
#include "engine/plugin/target.h"

namespace usm {
namespace {

// One target for each architecture, since no file can tell a target from a copy of it. That is the one which
// has the architecture's name, if there is one. The host comes first, and so wins a tie.
std::vector<const Isa*> candidatesIn(Registry& registry) {
  for (const std::string& name : registry.installedPluginNames()) {
    try {
      registry.findIsa(name);
    } catch (const CompileError&) {
      continue;  // a broken plugin is an error only for a job that names it
    }
  }
  std::vector<const Isa*> targets;
  for (const Isa& isa : registry.isas()) {
    if (isa.target != nullptr && isa.target->assemblySyntax != nullptr) targets.push_back(&isa);
  }
  const auto architectureOf = [](const Isa* isa) { return isa->target->architecture; };
  std::ranges::sort(targets, {}, [&](const Isa* isa) {
    const std::string_view architecture = architectureOf(isa);
    return std::tuple(architecture != hostTarget(), architecture, isa->name != architecture, isa->name);
  });
  targets.erase(std::ranges::unique(targets, {}, architectureOf).begin(), targets.end());
  return targets;
}

}  // namespace

std::string guessTarget(std::string_view text, const Options& options) {
  // Not the job's own registry, which is to have only the plugins that the job uses.
  const std::unique_ptr<Registry> registry = newRegistry(options);
  const std::vector<const Isa*> targets = candidatesIn(*registry);
  std::vector<const assembly::AssemblerInfo*> assemblers;
  assemblers.reserve(targets.size());
  for (const Isa* isa : targets) assemblers.push_back(&isa->target->assemblySyntax().assembler);
  const std::optional<size_t> best = gas::likeliestTarget(text, assemblers);
  return std::string(best ? targets[*best]->name : hostTarget());
}

}  // namespace usm
