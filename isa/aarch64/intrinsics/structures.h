#pragma once

#include "isa/aarch64/intrinsics/table.h"
#include "isa/aarch64/selector.h"

namespace usm::aarch64 {

// Selects a load or a store of structures, whose members have the given type.
void selectStructures(ArmSelector& selector, const portable::IntrinsicUse& use, Type member);

}  // namespace usm::aarch64
