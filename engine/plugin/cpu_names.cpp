#include "engine/plugin/cpu_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "engine/plugin/target.h"

namespace usm {
namespace {

std::string_view takeItem(std::string_view& list, char separator) {
  const std::string_view item = list.substr(0, list.find(separator));
  list.remove_prefix(std::min(item.size() + 1, list.size()));
  return item;
}

const NamedFeatures* findNamedFeatures(std::span<const NamedFeatures> rows, std::string_view name) {
  for (const NamedFeatures& row : rows) {
    for (std::string_view rest = row.names; !rest.empty();) {
      const std::string_view own = takeItem(rest, ' ');
      if (own.ends_with('*') ? name.starts_with(own.substr(0, own.size() - 1)) : name == own) return &row;
    }
  }
  return nullptr;
}

FeatureSet baselineOf(const Cpus& cpus) { return withImplied(cpus, 0); }

[[noreturn]] void refuseCpuName(const Isa& hardware, std::string_view name, Location location) {
  const Cpus& cpus = *hardware.target->cpus;
  std::vector<std::string_view> names;
  for (const NamedFeatures& level : cpus.levels) names.push_back(level.names);
  names.insert(names.end(), {baselineCpu, hostCpu});
  std::string models;
  if (!cpus.models.empty()) {
    std::string_view last = cpus.models.back().names;
    models = fmt::format(", or LLVM's name for a processor, such as {}", takeItem(last, ' '));
  }
  fail(location, "unknown CPU '{}' for {}: use {}{}", name, hardware.name, fmt::join(names, ", "), models);
}

FeatureSet featuresOfName(const Isa& hardware, std::string_view name, bool isForHost, Location location) {
  const Cpus& cpus = *hardware.target->cpus;
  if (name == hostCpu) {
    if (!isForHost) fail(location, "the CPU '{}' is this machine's, which is no {}", name, hardware.name);
    // A hypervisor may hide a feature, and yet show some that need it.
    const FeatureSet shown = baselineOf(cpus) | (cpus.ofHost != nullptr ? cpus.ofHost() : 0);
    return ~withDependants(cpus, ~shown);
  }
  const std::optional<FeatureSet> features = featuresOfCpu(cpus, name);
  if (!features) refuseCpuName(hardware, name, location);
  return *features;
}

}  // namespace

FeatureSet withImplied(const Cpus& cpus, FeatureSet features) {
  if (!cpus.levels.empty()) features |= cpus.levels.front().features;
  for (FeatureSet done = 0; done != features;) {
    const int next = std::countr_zero(features & ~done);
    done |= featureSet(next);
    features |= cpus.features[static_cast<size_t>(next)].implies;
  }
  return features;
}

FeatureSet withDependants(const Cpus& cpus, FeatureSet features) {
  for (FeatureSet before = 0; before != features;) {
    before = features;
    for (size_t i = 0; i < cpus.features.size(); i++) {
      if ((cpus.features[i].implies & features) != 0) features |= featureSet(i);
    }
  }
  return features;
}

std::optional<FeatureSet> featuresOfCpu(const Cpus& cpus, std::string_view name) {
  if (name == baselineCpu) return baselineOf(cpus);
  const NamedFeatures* found = findNamedFeatures(cpus.levels, name);
  if (found == nullptr) found = findNamedFeatures(cpus.models, name);
  return found != nullptr ? std::optional(withImplied(cpus, found->features)) : std::nullopt;
}

bool FeatureChange::add(const Cpus& cpus, std::string_view item) {
  const bool adds = item.starts_with('+');
  if (!adds && !item.starts_with('-')) return false;
  const std::string_view name = item.substr(1);
  FeatureSet named = 0;
  if (const auto feature = std::ranges::find(cpus.features, name, &CpuFeature::name);
      feature != cpus.features.end()) {
    named = featureSet(feature - cpus.features.begin());
  } else if (const NamedFeatures* extension = adds ? findNamedFeatures(cpus.extensions, name) : nullptr) {
    named = extension->features;
  } else {
    return false;
  }
  if (adds) {
    added |= withImplied(cpus, named);
  } else {
    removed |= withDependants(cpus, named);
    added &= ~withDependants(cpus, named);
  }
  return true;
}

FeatureSet parseCpu(const Isa& hardware, std::string_view text, bool isForHost, Location location) {
  const Cpus& cpus = *hardware.target->cpus;
  const FeatureSet baseline = baselineOf(cpus);
  const bool hasName = !text.starts_with('+') && !text.starts_with('-');
  FeatureSet features =
      hasName ? featuresOfName(hardware, takeItem(text, ','), isForHost, location) : baseline;
  while (!text.empty()) {
    const std::string_view item = takeItem(text, ',');
    FeatureChange change;
    if (!change.add(cpus, item)) {
      const std::string others = spellFeatures(cpus, ~baseline, ", ");
      fail(location, "unknown feature '{}' for {}{}{}", item, hardware.name,
           others.empty() ? "" : ": write + or - before one of ", others);
    }
    if ((change.removed & baseline) != 0)
      fail(location, "'{}' is not supported: all code for {} may use that feature", item, hardware.name);
    features = change.appliedTo(features);
  }
  return features;
}

std::string spellCpu(const Cpus& cpus, FeatureSet features) {
  std::string_view name = baselineCpu;
  FeatureSet named = 0;
  for (const NamedFeatures& level : cpus.levels) {
    const FeatureSet own = withImplied(cpus, level.features);
    if ((own & ~features) != 0 || std::popcount(own) <= std::popcount(named)) continue;
    name = level.names;
    named = own;
  }
  const std::string more = spellFeatures(cpus, features & ~named, ",+");
  return fmt::format("{}{}{}", name, more.empty() ? "" : ",+", more);
}

std::string spellFeatures(const Cpus& cpus, FeatureSet features, std::string_view separator) {
  std::vector<std::string_view> names;
  for (size_t i = 0; i < cpus.features.size(); i++) {
    if ((features & featureSet(i)) != 0) names.push_back(cpus.features[i].name);
  }
  return fmt::format("{}", fmt::join(names, separator));
}

}  // namespace usm
