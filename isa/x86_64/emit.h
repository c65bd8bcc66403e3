#pragma once

#include "engine/code/constant_pool.h"
#include "engine/code/machine_operands.h"
#include "isa/x86_64/instructions.h"

// What selection, the allocator and the frame share in writing instructions.
namespace usm::x86_64 {

struct Address {
  Operand base;
  Operand index;
};

// The entry for a constant that the row reads as memory. Zeros fill it up to what the row reads.
PoolId addToPool(ConstantPool& pool, const Function& function, const Operand& constant,
                 const OpcodeRow& reader);

// The shortest move of an integer into a register. It is never `xor`, which would change the flags.
struct IntegerMove {
  size_t row;
  Operand immediate;

  explicit IntegerMove(const Operand& constant) {
    const bool isNarrow =
        isIntegerUpTo(constant.type, 32) || static_cast<uint64_t>(constant.value) <= UINT32_MAX;
    immediate = Operand::constant(isNarrow ? Type::I32 : Type::I64, constant.value);
    row = rowFor(fitsSigned(immediate.value, 32) ? Op::Mov : Op::MovAbs, sizeOf(immediate.type), Shape::RI);
  }
};

}  // namespace usm::x86_64
