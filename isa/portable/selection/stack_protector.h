#pragma once

#include <optional>

#include "engine/ir/function.h"

namespace usm::portable {

// Gives a portable function in SSA form its canary, if its options and its slots call for one. The guard
// value lies at `threadOffset` from the thread pointer, or else in the C library's global.
// Gives the one `slot` that is left, in the entry block, if there is a canary.
InstructionId protectStack(Function& function, std::optional<int32_t> threadOffset);

}  // namespace usm::portable
