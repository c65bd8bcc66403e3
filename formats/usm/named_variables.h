#pragma once

#include "engine/ir/body_reader.h"

namespace usm::text {

// Adds the types of functions to their subprograms, and describes data and named registers as variables. It
// gives a reader that notes which register each variable is. `dataTypes` go with Module::data, and are None
// where the text has none.
std::unique_ptr<BodyReader> describeNames(std::unique_ptr<BodyReader> reader, const Module& module,
                                          std::span<const Type> dataTypes);

}  // namespace usm::text
