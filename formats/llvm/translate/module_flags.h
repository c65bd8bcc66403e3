#pragma once

#include "formats/llvm/text/outline.h"

namespace usm::llvm {

// Probes are this far apart, so a larger guard is as safe.
constexpr uint32_t leastProbeSize = 4096;

// Has the function align the stack on entry. False if it cannot be to that many bytes.
bool alignStack(FunctionOptions& options, uint64_t alignment);

// Judges the named metadata and the module's flags, and notes in the index what they ask for. Adds the note
// that tells the linker how the code is protected.
void readModuleFlags(ModuleIndex& index, const Outline& outline);

}  // namespace usm::llvm
