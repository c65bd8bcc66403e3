#pragma once

#include "isa/portable/opcodes.h"
#include "schemes/stack_slot_scheme.h"

namespace usm::portable {

constexpr StackSlotScheme::Opcodes slotOpcodes{StackSlot, Load, Store, LifetimeStart, LifetimeEnd};

}  // namespace usm::portable
