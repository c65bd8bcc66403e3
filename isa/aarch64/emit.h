#pragma once

#include "engine/code/constant_pool.h"
#include "engine/code/machine_operands.h"
#include "isa/aarch64/instructions.h"

// What selection, the allocator and the frame share in writing instructions.
namespace usm::aarch64 {

constexpr Operand number(int64_t value) { return Operand::immediate(Type::I64, value); }

// Such a load stands for two instructions, of which the first puts the constant's page in Scratch.
inline bool loadsFromPool(const Function& function, InstructionId id, const Encoding& encoding) {
  return encoding.op == Op::LoadFloat && function.uses(id)[0].isImmediate();
}
inline PoolId addToPool(ConstantPool& pool, const Function& function, const Operand& constant, Size size) {
  const uint32_t bytes = widthOf(size) / 8;
  return isVector(constant.type) ? pool.addConstant(function.bytesOfConstant(constant), bytes)
                                 : pool.addNumber(constant.value, bytes);
}

// The machine register that an operand names or has to be in, if any.
inline MachineRegister placeOf(const Function& function, const Operand& operand) {
  const bool isPlaced =
      (operand.isRegister() || operand.isUndefined()) && operand.detail != Operand::noDetail;
  return isPlaced ? operand.detail : homeOf(function, operand);
}

}  // namespace usm::aarch64
