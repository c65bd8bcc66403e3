#pragma once

#include "isa/portable/selection/calling_convention.h"

namespace usm::aarch64 {

const portable::CallingConvention& callingConvention();

}  // namespace usm::aarch64
