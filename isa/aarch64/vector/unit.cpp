// The portable instructions that vector/selector.h has patterns for. The legaliser rewrites the others.
#include <fmt/core.h>

#include "engine/plugin/intrinsics.h"
#include "engine/plugin/target_parts.h"
#include "engine/plugin/vector_unit.h"
#include "isa/portable/opcodes.h"

namespace usm::aarch64 {
namespace {

using namespace portable;

bool selectsConversion(Opcode opcode, Type to, Type from) {
  if (isAnyOf(opcode, SExt, ZExt, FExt, FromHalf)) return laneBitsOf(to) == 2 * laneBitsOf(from);
  if (isAnyOf(opcode, Trunc, FTrunc, ToHalf) || isSaturatingTrunc(opcode))
    return 2 * laneBitsOf(to) == laneBitsOf(from);
  return opcode == Bitcast || laneBitsOf(to) == laneBitsOf(from);
}

// The lanes of a vector of fewer than 64 bits have others beside them, which would be counted too.
bool selectsReduction(Opcode opcode, Type type) {
  if (bitsOf(type) < 64 || isAnyOf(opcode, ReduceMul, ReduceAnd, ReduceOr, ReduceXor)) return false;
  return opcode == ReduceAdd || laneTypeOf(type) != Type::I64;
}

bool selectsOnVectors(const TargetMachine& /*machine*/, Opcode opcode, Type result,
                      std::span<const Operand> operands) {
  const Type first = operands[0].type;
  if (isConversion(opcode)) return selectsConversion(opcode, result, first);
  if (isReduction(opcode)) return selectsReduction(opcode, first);
  if (isDivision(opcode)) return hasFloatLanes(result);
  if (isRotation(opcode)) return operands[1].isImmediate();
  if (isAnyOf(opcode, MulHigh, UMulHigh, Min, Max, UMin, UMax, UAverage, Clz, Ctz))
    return laneTypeOf(result) != Type::I64;
  if (opcode == Swizzle) return laneTypeOf(result) == Type::I8 && bitsOf(result) >= 64;
  if (opcode == Extract || opcode == Insert) return operands.back().isImmediate();
  return isArithmetic(opcode) || isOnLanes(opcode) || opcode == Load || opcode == Store;
}

std::optional<uint32_t> structureAccess(Type member, unsigned count, bool isStore) {
  if (bitsOf(member) < 64 || count > VectorUnit::mostInterleaved) return {};
  return intrinsics.find(fmt::format("aarch64.neon.{}{}", isStore ? "st" : "ld", count));
}

}  // namespace

const VectorUnit vectorUnit{.registerBits = [](const TargetMachine&) { return 128U; },
                            .selects = selectsOnVectors,
                            .interleavedAccess = structureAccess};

}  // namespace usm::aarch64
