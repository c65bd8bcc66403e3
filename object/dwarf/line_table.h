#pragma once

#include <span>

#include "object/object_file.h"

namespace usm {

void addLineTable(ObjectFile& object, std::span<const DescribedFunction> functions);

}  // namespace usm
