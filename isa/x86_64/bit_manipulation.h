#pragma once

#include "isa/x86_64/features.h"
#include "isa/x86_64/selector.h"

namespace usm::x86_64 {

constexpr FeatureSet bitManipulationFeatures =
    featureSet(feature::Popcnt, feature::Lzcnt, feature::Bmi, feature::Bmi2, feature::Movbe);

// Selects an operation on scalar integers, or a store of one, if those features have a better way than the
// baseline.
bool selectBitManipulation(X86Selector& selector, const portable::Node& node);

}  // namespace usm::x86_64
