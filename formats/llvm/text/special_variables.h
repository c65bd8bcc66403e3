#pragma once

#include "formats/llvm/text/module_index.h"

namespace usm::llvm {

// Reads the initialiser of a variable whose name starts with "llvm.". All other globals have been read.
void readSpecialVariable(Scanner& scanner, ModuleIndex& index, std::string_view name, Location location);

}  // namespace usm::llvm
