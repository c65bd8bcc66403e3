#pragma once

#include <memory>

#include "engine/ir/body_reader.h"

namespace usm::qbe {

// Reads the types, data and function headers of QBE IL in module.source, and finds the bodies.
std::unique_ptr<BodyReader> indexModule(Module& module);

}  // namespace usm::qbe
