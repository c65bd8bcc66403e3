#pragma once

#include "formats/llvm/text/outline.h"

namespace usm::llvm {

// Reads the headers of functions, and then variables and aliases, into the module.
void readGlobals(ModuleIndex& index, const Outline& outline);

}  // namespace usm::llvm
