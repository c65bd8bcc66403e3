#pragma once

#include "isa/portable/selection/calling_convention.h"

namespace usm::x86_64 {

const portable::CallingConvention& callingConvention();

}  // namespace usm::x86_64
