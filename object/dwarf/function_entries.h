#pragma once

#include "object/dwarf/code_lists.h"
#include "object/dwarf/node_entries.h"

namespace usm::dwarf {

// The functions, with their blocks, inlined calls and local variables.
void writeFunctions(NodeEntries& nodes, CodeLists& lists, std::span<const DescribedFunction> functions);

}  // namespace usm::dwarf
