#pragma once

#include "engine/plugin/registry.h"

namespace usm {

// Adds the built-in passes and phases. The phase "O0" takes a function as it was read, portable or
// machine code, to what Target::encode accepts.
void installStandardPasses(Registry& registry);

}  // namespace usm
