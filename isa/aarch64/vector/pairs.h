#pragma once

#include "engine/ir/function.h"

namespace usm::aarch64 {

// Turns two loads or two stores of neighbouring vectors into ldp or stp. It takes selected code in SSA form.
void pairVectorAccesses(Function& function);
// Asked of portable code: a barrier leaves no instruction at which pairing could stop.
bool mayPairAccesses(const Function& function);

}  // namespace usm::aarch64
