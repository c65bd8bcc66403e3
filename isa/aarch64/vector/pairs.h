#pragma once

#include "engine/ir/function.h"

namespace usm::aarch64 {

// Turns two loads or two stores of neighbouring vectors into ldp or stp. It takes selected code in SSA form.
void pairVectorAccesses(Function& function);

}  // namespace usm::aarch64
