#pragma once

#include "object/dwarf/code_lists.h"
#include "object/dwarf/node_entries.h"

namespace usm::dwarf {

// The unit's global variables, which include the static ones of functions and classes. Gives those that a
// debugger has to find by their addresses.
std::vector<CodeLists::Datum> writeGlobals(NodeEntries& nodes, const Sink& sink);

}  // namespace usm::dwarf
