#pragma once

#include "isa/aarch64/selector.h"

namespace usm::aarch64 {

// Selects a math function of scalars, or a conversion to or from a half.
void selectMathFunction(ArmSelector& selector, const portable::Node& node);

}  // namespace usm::aarch64
