#pragma once

#include "isa/portable/selection/calling_convention.h"

namespace usm::riscv64 {

const portable::CallingConvention& callingConvention();

}  // namespace usm::riscv64
