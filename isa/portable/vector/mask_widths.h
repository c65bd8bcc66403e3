#pragma once

#include "engine/ir/function.h"

namespace usm::portable {

// Chooses the width of the lanes of the full masks that stand for a function's masks.
//
// A comparison makes its mask at the width of its operands, and a select needs one at the width of its own.
// Masks that logic, shuffles or phis connect form a group with one width, and each such producer and consumer
// of the group casts a vote. A step between two widths costs about one instruction, so the median wins.
//
// Gives the width for each register, or 0 where nothing has a preference.
IdVector<RegisterId, uint8_t> chooseMaskWidths(const Function& function);

}  // namespace usm::portable
