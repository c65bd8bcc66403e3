#pragma once

#include <string>

#include "engine/ir/function.h"

namespace usm::text {

// Everything that comes before the functions, which will be in `isa`: types, declarations and data.
void printModuleHead(const Module& module, const Isa& isa, std::string& output);

// One definition, after a blank line. The head and the functions together read back to the same program.
void printFunction(const Function& function, std::string& output);

}  // namespace usm::text
