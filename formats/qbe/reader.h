#pragma once

#include <memory>

#include "engine/ir/body_reader.h"

namespace usm::qbe {

// Reads the types, data and function headers of QBE IL in module.source, and finds the bodies.
//
// With `standsInForQbe`, only an `extern` symbol is reached through the GOT, and a slot that the input
// overruns is enlarged. Without, symbols are reached in the way that suits any executable or library.
std::unique_ptr<BodyReader> indexModule(Module& module, bool standsInForQbe);

}  // namespace usm::qbe
