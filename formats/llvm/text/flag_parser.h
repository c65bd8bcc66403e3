#pragma once

#include "formats/llvm/text/module_index.h"

namespace usm::llvm {

// Reads the named metadata, and the module's flags among it.
void readModuleFlags(ModuleIndex& index, const Outline& outline);

}  // namespace usm::llvm
