#pragma once

#include "engine/code/machine_operands.h"
#include "isa/riscv64/instructions.h"

// What selection, the allocator and the frame share in writing instructions.
namespace usm::riscv64 {

inline void emitAt(const Inserter& at, Op op, OperandList defs, OperandList uses) {
  usm::emitAt(at, rowFor(op), defs, uses);
}

// Of the whole register. A single-precision value comes back boxed as it was.
inline void loadRegister(const Inserter& at, MachineRegister to, const Operand& address) {
  emitAt(at, to < F0 ? Op::Ld : Op::Fld, {Operand::machine(to)}, {address, noIndex});
}
inline void storeRegister(const Inserter& at, const Operand& address, MachineRegister from) {
  emitAt(at, from < F0 ? Op::Sd : Op::Fsd, {}, {Operand::machine(from), address, noIndex});
}

}  // namespace usm::riscv64
