#pragma once

#include <string>

#include "engine/ir/function.h"

// The location descriptions of DWARF 5, section 2.6, for finished code. An empty one means "optimised out".
namespace usm {

// For a note whose value is no register. Once the frame is built, that includes the address of a slot.
std::string describeFixedValue(const Function& function, const VariableNote& note);
// For a note whose value is in that place.
std::string describeValueIn(const Function& function, const VariableNote& note,
                            const ValueLocations::Range& place);

}  // namespace usm
