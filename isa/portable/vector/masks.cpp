#include "isa/portable/evaluate.h"
#include "isa/portable/expansion/expansion.h"
#include "isa/portable/vector/rules.h"

namespace usm::portable {
namespace {

// Without a vote, operands keep the narrowest width that any of them has. A constant suits every width.
unsigned widthOfOperands(VectorBuilder& out, const Operation& operation) {
  unsigned width = 0;
  for (const Operand& use : operation.uses) {
    if (!isMask(use.type) || use.isUndefined()) continue;
    const Operand full = out.fullMaskOf(use);
    const bool isNarrower = width == 0 || laneBitsOf(full.type) < width;
    if (isNarrower && !out.constantLanesOf(out.partOf(full, 0))) width = laneBitsOf(full.type);
  }
  return width != 0 ? width : 8;
}

// Arithmetic on single bits is logic. This writes it as a sum, by xor, of products of the operands.
Operand logicOfTruthTable(VectorBuilder& out, Opcode opcode, const Operand& left, const Operand& right) {
  const auto holds = [&](int64_t first, int64_t second) {
    const std::array bits{Operand::immediate(Type::I1, first), Operand::immediate(Type::I1, second)};
    const auto result = evaluate(opcode, Type::I1, std::span(bits).first(operandCountOf(opcode)));
    return result && result->value != 0;
  };
  const bool always = holds(0, 0);
  const bool hasLeft = holds(-1, 0) != always;
  const bool hasRight = holds(0, -1) != always;
  const bool hasBoth = holds(-1, -1) != (always != (hasLeft != hasRight));
  Operands terms;
  if (hasLeft && hasRight && hasBoth) {
    terms.push_back(out.binary(Or, left, right));
  } else {
    if (hasBoth) terms.push_back(out.binary(And, left, right));
    if (hasLeft) terms.push_back(left);
    if (hasRight) terms.push_back(right);
  }
  if (always || terms.empty()) terms.push_back(out.constant(left.type, always ? -1 : 0));
  for (size_t i = 1; i < terms.size(); i++) terms[0] = out.binary(Xor, terms[0], terms[i]);
  return terms[0];
}

Operand convertMask(VectorBuilder& out, Opcode opcode, Type type, const Operand& mask) {
  const Operand full = fullMaskAt(out, mask, laneBitsOf(type));
  if (opcode == SExt) return full;
  if (opcode == ZExt) return out.unary(Neg, full);
  const Operand one = floatConstant(out, type, opcode == SToF ? -1 : 1);
  return out.reinterpret(out.binary(And, full, out.reinterpret(one, full.type)), type);
}

Operand convertToMask(VectorBuilder& out, Opcode opcode, Type type, const Operand& value) {
  if (hasExpansion(opcode)) return expandOperation(out, opcode, type, value, {});
  if (opcode != Trunc) return out.resize(out.compute(opcode, withLanesOf(type, Type::I32), {value}), type);
  const Operand one = out.constant(value.type, 1);
  return out.binary(Eq, out.binary(And, value, one), one);
}

// An instruction of which all vectors are masks, on full masks.
Operand onFullMasks(VectorBuilder& out, const Operation& operation, unsigned laneBits) {
  const Opcode opcode = operation.opcode;
  const Type lane = integerType(laneBits);
  const Type type = withLanesOf(operation.type, lane);
  Operands uses(operation.uses.begin(), operation.uses.end());
  for (size_t i = 0; i < uses.size(); i++) {
    if (isMask(uses[i].type)) {
      uses[i] = fullMaskAt(out, uses[i], laneBits);
    } else if (opcode == Splat || opcode == Build || (opcode == Insert && i == 1)) {
      uses[i] = uses[i].isUndefined() ? Operand::immediate(lane, 0) : out.resize(uses[i], lane, true);
    } else if (opcode == Shuffle && uses[i].value == anyLane) {
      // An unspecified lane of a full mask could have bits that differ.
      uses[i].value = static_cast<int64_t>((i - 2) % laneCountOf(uses[0].type));
    }
  }
  if (opcode == Select) return out.compute(isVector(uses[0].type) ? Blend : Select, type, uses);
  if (isShift(opcode) || isRotation(opcode)) return uses[0];
  if (isArithmetic(opcode)) return logicOfTruthTable(out, opcode, uses[0], uses.back());
  return out.compute(opcode, type, uses);
}

}  // namespace

// All ways to narrow a full mask agree, and hardware that packs two registers into one saturates.
Operand fullMaskAt(VectorBuilder& out, const Operand& mask, unsigned laneBits) {
  Operand full = out.fullMaskOf(mask);
  while (laneBitsOf(full.type) > laneBits) {
    const Type narrower = withLanesOf(mask.type, integerType(laneBitsOf(full.type) / 2));
    const bool packs =
        narrower != withLanesOf(mask.type, Type::I32) && out.hasConversion(TruncSat, narrower, full.type);
    full = out.compute(packs ? TruncSat : Trunc, narrower, {full});
  }
  return out.resize(full, withLanesOf(mask.type, integerType(laneBits)), true);
}

Operand legalizeMaskOperation(VectorBuilder& out, const Operation& operation, unsigned laneBits) {
  const Opcode opcode = operation.opcode;
  const Type type = operation.type;
  const Operand& first = operation[0];
  if (isConversion(opcode))
    return isMask(type) ? convertToMask(out, opcode, type, first) : convertMask(out, opcode, type, first);
  if (isComparison(opcode) && !isMask(first.type))
    return out.maskFor(out.compute(opcode, withIntegerLanes(first.type), operation.uses));
  if (opcode == Extract) {
    const Operand full = out.fullMaskOf(first);
    return out.resize(out.compute(Extract, laneTypeOf(full.type), {full, operation[1]}), type);
  }
  if (!isMask(type))
    return out.compute(Blend, type, {fullMaskAt(out, first, laneBitsOf(type)), operation[1], operation[2]});
  return out.maskFor(onFullMasks(out, operation, laneBits != 0 ? laneBits : widthOfOperands(out, operation)));
}

}  // namespace usm::portable
