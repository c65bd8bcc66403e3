#pragma once

#include <span>

#include "object/object_file.h"

namespace usm {

// Adds all of the debug information, once the object has its functions and data.
void addDebugTables(ObjectFile& object, std::span<const DescribedFunction> functions, bool isInMemory);

}  // namespace usm
