#pragma once

#include "engine/debug/debug_nodes.h"
#include "formats/llvm/translate/debug_fields.h"

namespace usm::llvm {

// Fills in what a node's own numbers and strings say. The tag stays None if the node tells a debugger
// nothing.
void describe(DebugNode& node, const DebugFields& fields);

}  // namespace usm::llvm
