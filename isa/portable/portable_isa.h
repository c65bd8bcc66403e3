#pragma once

#include "engine/plugin/registry.h"

namespace usm::portable {

// Must come before any other ISA is added.
const Isa& install(Registry& registry);

}  // namespace usm::portable
