#pragma once

#include <span>

#include "engine/regalloc/move_builder.h"

namespace usm {

// Fills in Function::valueLocations, for a function that the back half has just made from `original`. `moves`
// are those that it added. False if the answer would be far larger than the function.
bool locateValues(const Function& original, Function& allocated, const Allocation& allocation,
                  std::span<const AddedMove> moves);

}  // namespace usm
