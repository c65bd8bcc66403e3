#pragma once

#include "isa/portable/selection/lowering_builder.h"

namespace usm::x86_64 {

// For LoweringRules::expand.
Operand expand(const portable::LoweringBuilder& builder, Opcode opcode, Type result,
               std::span<const Operand> uses);

}  // namespace usm::x86_64
