#pragma once

#include "isa/portable/selection/calling_convention.h"

namespace usm::portable {

// Computes a `frameaddress` or a `returnaddress` by following the chain of frame records. The function then
// has a record of its own on every path.
Operand readFrameRecords(const LoweringBuilder& builder, const CallingConvention& convention, Opcode opcode,
                         int64_t level);

}  // namespace usm::portable
