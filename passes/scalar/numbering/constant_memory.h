#pragma once

#include "passes/analysis/aliases.h"

namespace usm::passes {

// What a load of that type gives from a global that never changes, or none.
Operand readConstantMemory(const Module& module, const Place& place, Type type);

}  // namespace usm::passes
