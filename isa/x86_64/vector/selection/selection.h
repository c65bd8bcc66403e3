#pragma once

#include <optional>

#include "engine/plugin/vector_unit.h"
#include "isa/x86_64/selector.h"

namespace usm::x86_64 {

extern const VectorUnit vectorUnit;

// Selects a portable instruction that computes with vectors, or gives false for any other.
bool selectVector(X86Selector& selector, const portable::Node& node);
// Sets the flags, if the condition asks whether any or all of some bits of a vector are set.
std::optional<Cc> testVector(X86Selector& selector, const portable::Condition& condition);

}  // namespace usm::x86_64
