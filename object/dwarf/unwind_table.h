#pragma once

#include "engine/plugin/target.h"
#include "object/object_file.h"

namespace usm {

// Adds a function, which the object has already, to the object's .eh_frame.
void addUnwindEntry(ObjectFile& object, const Target& target, SymbolId symbol, const MachineCode& code);

}  // namespace usm
