#include <algorithm>

#include "isa/portable/expansion/expansion.h"
#include "isa/portable/vector/rules.h"

namespace usm::portable {
namespace {

// Each distinct count takes a shift and a shuffle.
constexpr size_t mostDistinctCounts = 4;
// A ladder takes four instructions for each bit of the count, and scalars about as many for each lane.
constexpr unsigned fewestLanesForLadder = 8;

bool isReducedCount(VectorBuilder& out, const Operand& count, unsigned width) {
  const auto isInRange = [&](const Operand& value) {
    const std::optional<Operands> lanes = out.constantLanesOf(value);
    return lanes &&
           std::ranges::all_of(*lanes, [&](const Operand& it) { return it.value >= 0 && it.value < width; });
  };
  return isInRange(count) || (out.opcodeOf(count) == And && isInRange(out.operandOf(count, 1)));
}

bool hasShiftBy(const VectorBuilder& out, Opcode opcode, Type type, const Operand& count) {
  return out.lanesSelected(opcode, type, {VectorBuilder::anyValue(type), count}) != 0;
}

Operand rotateByShifts(VectorBuilder& out, Opcode opcode, const Operand& value, const Operand& count) {
  const unsigned width = laneBitsOf(value.type);
  const unsigned distance = count.isImmediate() ? static_cast<unsigned>(count.value) : 1;
  const Operand bytes = VectorBuilder::anyValue(vectorType(Type::I8, 16));
  const bool shufflesBytes = out.selects(Swizzle, bytes.type, {bytes, bytes});
  if (const unsigned unit = 1U << std::countr_zero(distance); unit >= (shufflesBytes ? 8 : 16)) {
    const unsigned units = width / unit;
    const unsigned step = opcode == Rotr ? distance / unit : units - distance / unit;
    const auto rotated = [&](unsigned i) { return i - i % units + (i + step) % units; };
    return out.reinterpret(out.permute(out.withLaneBits(value, unit), rotated), value.type);
  }
  const Operand rest = out.apply(Neg, count);
  const Operand raised = out.binary(Shl, value, opcode == Rotl ? count : rest);
  return out.binary(Or, raised, out.binary(Shr, value, opcode == Rotl ? rest : count));
}

Operand shiftInSigns(VectorBuilder& out, const Operand& value, const Operand& count) {
  const Type type = value.type;
  const unsigned width = laneBitsOf(type);
  if (isConstant(count, width - 1)) {
    if (out.has(Lt, type) || out.has(Gt, type)) return out.compute(Lt, type, {value, out.constant(type, 0)});
    if (width == 64) {
      const Operand signs = out.binary(Sar, out.withLaneBits(value, 32), 31);
      return out.reinterpret(out.permute(signs, [](unsigned i) { return i | 1; }), type);
    }
  }
  const Operand sign = out.binary(Shr, allButLowBits(out, type, width - 1), count);
  return out.binary(Sub, out.binary(Xor, out.binary(Shr, value, count), sign), sign);
}

Operand shiftByScalar(VectorBuilder& out, Opcode opcode, const Operand& value, const Operand& count) {
  const Type type = value.type;
  if (out.has(opcode, type))
    return out.binary(opcode, value, out.splat(type, out.resize(count, laneTypeOf(type))));
  if (opcode == Sar) return shiftInSigns(out, value, count);
  if (laneBitsOf(type) != 8) return {};
  if (opcode == Shl && isConstant(count, 1)) return out.binary(Add, value, value);
  const Operand kept =
      out.resize(out.apply(opcode, Operand::immediate(Type::I32, UINT8_MAX), count), Type::I8);
  const Operand pairs = out.binary(opcode, out.withLaneBits(value, 16), count);
  return out.binary(And, out.reinterpret(pairs, type), out.splat(type, kept));
}

Operand shiftByConstants(VectorBuilder& out, Opcode opcode, const Operand& value, const Operands& counts) {
  const Type type = value.type;
  Operands distinct;
  for (const Operand& count : counts) {
    if (std::ranges::find(distinct, count) == distinct.end()) distinct.push_back(count);
  }
  if (opcode == Shl && distinct.size() > 2 && out.has(Mul, type))
    return out.binary(Mul, value,
                      out.tabulate(type, [&](unsigned i) { return uint64_t{1} << counts[i].value; }));
  if (distinct.size() > mostDistinctCounts) return {};
  const unsigned lanes = laneCountOf(type);
  Operand result = out.binary(opcode, value, distinct[0].value);
  for (const Operand& count : std::span(distinct).subspan(1)) {
    result = out.permute(result, out.binary(opcode, value, count.value), lanes,
                         [&](unsigned i) { return counts[i] == count ? lanes + i : i; });
  }
  return result;
}

// Each bit of the count, moved to the sign, chooses whether to shift by its weight.
Operand shiftByLadder(VectorBuilder& out, Opcode opcode, Operand value, const Operand& counts) {
  const unsigned width = laneBitsOf(value.type);
  Operand bits = out.binary(Shl, counts, width - static_cast<unsigned>(std::countr_zero(width)));
  for (unsigned distance = width / 2; distance != 0; distance /= 2) {
    const Operand shifted = out.binary(opcode, value, distance);
    value = out.select(out.binary(Lt, bits, 0), shifted, value);
    if (distance > 1) bits = out.binary(Add, bits, bits);
  }
  return value;
}

}  // namespace

Operand normalizeCount(VectorBuilder& out, const Operation& operation) {
  const Opcode opcode = operation.opcode;
  const Type type = operation.type;
  const unsigned width = laneBitsOf(type);
  const Operand& value = operation[0];
  const Operand& count = operation[1];
  if (count.isUndefined() || isConstant(count, 0)) return value;
  if (!isVector(count.type)) {
    if (count.type == Type::I32 && isReducedCount(out, count, width)) return {};
    return out.binary(opcode, value, out.apply(And, out.resize(count, Type::I32), width - 1));
  }
  const Operand common = out.splatOf(count);
  if (!common.isNone() &&
      (!out.has(opcode, type) || hasShiftBy(out, opcode, type, out.resize(common, Type::I32))))
    return out.binary(opcode, value, common);
  // Nothing else that is written for a vector of counts needs them reduced, unless they are constants.
  const bool needsReducing = out.selects(opcode, type, operation.uses) || out.constantLanesOf(count);
  if (!needsReducing || isReducedCount(out, count, width)) return {};
  return out.binary(opcode, value, out.binary(And, count, width - 1));
}

Operand substituteShift(VectorBuilder& out, const Operation& operation) {
  const Opcode opcode = operation.opcode;
  const Operand& value = operation[0];
  const Operand& count = operation[1];
  if (isRotation(opcode)) {
    const Opcode opposite = opcode == Rotl ? Rotr : Rotl;
    if (hasShiftBy(out, opposite, value.type, count))
      return out.binary(opposite, value, out.apply(Neg, count));
    const bool hasShifts = !isVector(count.type) || out.has(Shr, value.type) || out.constantLanesOf(count);
    if (hasShifts) return rotateByShifts(out, opcode, value, count);
  } else if (!isVector(count.type)) {
    return shiftByScalar(out, opcode, value, count);
  } else if (opcode == Sar && out.has(Shr, value.type)) {
    return shiftInSigns(out, value, count);
  } else if (const std::optional<Operands> known = out.constantLanesOf(count)) {
    if (const Operand result = shiftByConstants(out, opcode, value, *known); !result.isNone()) return result;
  }
  return laneCountOf(value.type) >= fewestLanesForLadder ? shiftByLadder(out, opcode, value, count)
                                                         : Operand();
}

}  // namespace usm::portable
