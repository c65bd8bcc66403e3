#pragma once

#include <string>

#include "engine/ir/type.h"

namespace usm::text {

void printType(const TypeTable& types, Type type, std::string& output);

// A `type` line for each named type.
void printTypeDefinitions(const TypeTable& types, std::string& output);

}  // namespace usm::text
