#pragma once

#include "isa/x86_64/selector.h"

namespace usm::x86_64 {

// Selects a rounding, a minimum or maximum, copysign, fma, or a conversion to or from a half, of scalars.
void selectFloatFunction(X86Selector& selector, const portable::Node& node);
// Selects a `select` of floats whose condition is this comparison, of floats of the same type.
void selectByMask(X86Selector& selector, const portable::Node& node, const portable::Node& comparison);

}  // namespace usm::x86_64
