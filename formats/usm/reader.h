#pragma once

#include <memory>

#include "engine/ir/body_reader.h"
#include "engine/plugin/registry.h"

namespace usm::text {

// Reads the top-level items of USM text in module.source, and finds the bodies. They are in the ISA
// that an `isa` line names, which may load a plugin, or else in the one that module.isa already is.
std::unique_ptr<BodyReader> indexModule(Module& module, Registry& registry);
// For debug information, once bodies can be read: see describeNames. The reader is that of indexModule, and
// the table is the module's source map.
std::unique_ptr<BodyReader> describeText(std::unique_ptr<BodyReader> reader, const Module& module,
                                         PlaceTable& table);

}  // namespace usm::text
