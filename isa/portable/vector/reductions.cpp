#include "isa/portable/evaluate.h"
#include "isa/portable/vector/bit_strings.h"
#include "isa/portable/vector/rules.h"

namespace usm::portable {
namespace {

// Combines the lanes from the largest power of two on into the first ones, and drops them.
Operand foldUpperLanes(VectorBuilder& out, Opcode step, const Operand& vector) {
  const unsigned count = laneCountOf(vector.type);
  const unsigned half = std::bit_floor(count - 1);
  const Operand low = out.slice(vector, 0, half);
  const Operand combined = out.binary(step, low, out.slice(vector, half, half));
  if (count == 2 * half) return combined;
  return out.permute(combined, low, half,
                     [&](unsigned lane) { return lane < count - half ? lane : half + lane; });
}

// On single bits, every step is an and, an or or an xor.
Opcode logicOfStep(Opcode step) {
  const auto result = [&](int64_t left) {
    return evaluate(step, Type::I1,
                    std::array{Operand::immediate(Type::I1, left), Operand::immediate(Type::I1, -1)});
  };
  return result(0).value().value == 0 ? And : result(-1).value().value == 0 ? Xor : Or;
}

Operand reduceMask(VectorBuilder& out, Opcode logic, const Operand& mask) {
  Operand full = out.fullMaskOf(mask);
  while (out.partCountOf(full.type) > 1) full = foldUpperLanes(out, logic, full);
  const Type lane = laneTypeOf(full.type);
  const Opcode reduction = logic == And ? ReduceUMin : logic == Or ? ReduceUMax : ReduceAdd;
  const Type part = out.partTypeOf(full.type);
  if (!isVector(part)) return out.resize(out.laneOf(full, 0), Type::I1);
  if (prefersReducingMasks(out)) {
    // Any narrower lanes do as well to find a bit that is set or clear, and hardware lacks the widest.
    const Operand lanes = lane == Type::I64 && logic != Xor ? out.withLaneBits(full, 32) : full;
    return out.resize(out.compute(reduction, laneTypeOf(lanes.type), {lanes}), Type::I1);
  }
  const unsigned count = laneCountOf(full.type);
  const Operand bits = signBitsOf(out, out.maskFor(full)).pieces[0];
  if (logic == Xor) return out.resize(out.unary(Popcount, bits), Type::I1);
  return logic == Or ? out.binary(Ne, bits, 0)
                     : out.binary(Eq, bits, static_cast<int64_t>(zeroExtend(-1, count)));
}

}  // namespace

bool prefersReducingMasks(const VectorBuilder& out) {
  const Operand words = VectorBuilder::anyValue(vectorType(Type::I32, 4));
  return out.selects(ReduceUMax, Type::I32, {words}) ||
         !out.selects(SignBits, Type::I32, {words.withType(Type::V128)});
}

Operand legalizeReduction(VectorBuilder& out, const Operation& operation) {
  const Opcode step = reductionSteps[operation.opcode];
  const Operand& vector = operation[0];
  if (out.standsForFullMask(vector.type)) return reduceMask(out, logicOfStep(step), vector);
  if (laneCountOf(vector.type) == 1) return out.laneOf(vector, 0);
  if (out.selects(operation.opcode, operation.type, {vector})) return {};
  if (laneCountOf(vector.type) == 2 && out.has(step, vector.type)) {
    // One lane leaves the register, and not two.
    const Operand upper = out.slice(vector, 1, 2);
    return out.extract(out.binary(step, vector, upper), 0);
  }
  return out.compute(operation.opcode, operation.type,
                     {foldUpperLanes(out, isMask(vector.type) ? logicOfStep(step) : step, vector)});
}

}  // namespace usm::portable
