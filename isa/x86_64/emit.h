#pragma once

#include "engine/code/machine_operands.h"
#include "isa/x86_64/instructions.h"

// What selection, the allocator and the frame share in writing instructions.
namespace usm::x86_64 {

struct Address {
  Operand base;
  Operand index;
};

// The bytes that the pool keeps of a constant in memory. Only the scalar single-precision rows are sure to
// read no more than four.
constexpr uint32_t pooledSizeOf(const Operand& constant, const Encoding& reader) {
  return constant.type == Type::F32 && reader.prefix == 0xF3 && !reader.isWide ? 4 : 8;
}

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
