#pragma once

#include "object/dwarf/node_entries.h"

namespace usm::dwarf {

// The unit's global variables, which include the static ones of functions and classes.
void writeGlobals(NodeEntries& nodes, const Sink& sink);

}  // namespace usm::dwarf
