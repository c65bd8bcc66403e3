#pragma once

#include "isa/portable/selection/atomic_lowering.h"
#include "isa/x86_64/emit.h"

namespace usm::x86_64 {

portable::AtomicSupport atomicSupportFor(Opcode opcode, Type type, Ordering ordering);

// An atomic instruction whose values are in registers. Where `takesImmediate` holds, `value` may also be an
// immediate of 32 bits.
struct AtomicOperation {
  Opcode opcode;
  Ordering ordering;
  Type type;
  Operand result;  // none if nothing reads it
  Address address;
  Operand value;  // of a cas, the expected one
  Operand replacement;

  bool takesImmediate() const;
};

void writeAtomic(const Inserter& at, const AtomicOperation& atomic);

}  // namespace usm::x86_64
