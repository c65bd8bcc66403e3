#pragma once

#include <memory>

#include "engine/ir/body_reader.h"
#include "engine/plugin/registry.h"

namespace usm::text {

// Reads the top-level items of USM text in module.source, and finds the bodies. They are in the ISA
// that an `isa` line names, which may load a plugin, or else in the one that module.isa already is.
std::unique_ptr<BodyReader> indexModule(Module& module, Registry& registry);

}  // namespace usm::text
