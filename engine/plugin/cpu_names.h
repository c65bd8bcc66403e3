#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/plugin/target_machine.h"
#include "engine/support/error.h"

// Between sets of features and the text that names them.
namespace usm {

constexpr std::string_view baselineCpu = "generic";  // on every target
constexpr std::string_view hostCpu = "native";

// With the baseline too.
FeatureSet withImplied(const Cpus& cpus, FeatureSet features);
// With every feature that implies one of them.
FeatureSet withDependants(const Cpus& cpus, FeatureSet features);

// Of a level, a model, or the baseline.
std::optional<FeatureSet> featuresOfCpu(const Cpus& cpus, std::string_view name);

// What a list such as "+a,-b" does to a set.
struct FeatureChange {
  // Takes in the next item of the list. False if it names no feature of the target.
  bool add(const Cpus& cpus, std::string_view item);
  FeatureSet appliedTo(FeatureSet features) const { return (features & ~removed) | added; }

  FeatureSet added = 0;
  FeatureSet removed = 0;
};

// Reads NAME[,+feature,-feature...], or fails. Without a name it starts from the baseline. `native` needs
// `isForHost`.
FeatureSet parseCpu(const Isa& hardware, std::string_view text, bool isForHost, Location location = {});
// The text for which parseCpu gives these features.
std::string spellCpu(const Cpus& cpus, FeatureSet features);
std::string spellFeatures(const Cpus& cpus, FeatureSet features, std::string_view separator);

}  // namespace usm
