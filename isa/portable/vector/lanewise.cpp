// An operation on lanes is first cut into chunks that registers hold. If the target declines such a chunk, it
// becomes halves that the target selects, or else other vector instructions, or else scalars.
#include <algorithm>

#include "isa/portable/evaluate.h"
#include "isa/portable/vector/rules.h"

namespace usm::portable {
namespace {

// Padding is left out, so it is never divided.
Operand laneByLane(VectorBuilder& out, const Operation& operation) {
  const Opcode opcode = operation.opcode == Blend ? Opcode{Select} : operation.opcode;
  const Type type = laneTypeOf(operation.type);
  Operands results;
  Operands uses;
  for (unsigned lane = 0; lane < laneCountOf(operation.type); lane++) {
    uses.clear();
    for (const Operand& use : operation.uses)
      uses.push_back(isVector(use.type) ? out.laneOf(use, lane) : use);
    const Operand result =
        opcode == Select ? out.choose(uses[0], uses[1], uses[2]) : out.compute(opcode, type, uses);
    results.push_back(isComparison(opcode) && type != Type::I1 ? out.unary(Neg, result) : result);
  }
  return out.fromLanes(operation.type, results);
}

Operand chunkByChunk(VectorBuilder& out, const Operation& operation, unsigned lanes) {
  Operands results;
  Operands uses;
  for (unsigned first = 0; first < laneCountOf(operation.type); first += lanes) {
    uses.clear();
    for (const Operand& use : operation.uses)
      uses.push_back(isVector(use.type) ? out.chunkOf(use, first, lanes) : use);
    results.push_back(out.compute(operation.opcode, withLaneCount(operation.type, lanes), uses));
  }
  return out.fromChunks(operation.type, results);
}

// Substitutes compute with their constant operands, and selectors have to see the results as constants.
Operand foldIntegerLanes(VectorBuilder& out, const Operation& operation) {
  if (!isArithmetic(operation.opcode) || !hasIntegerLanes(operation.type)) return {};
  std::vector<Operands> known;
  for (const Operand& use : operation.uses) {
    std::optional<Operands> lanes = hasIntegerLanes(use.type) ? out.constantLanesOf(use) : std::nullopt;
    if (!lanes) return {};
    known.push_back(std::move(*lanes));
  }
  Operands results;
  Operands uses;
  for (unsigned lane = 0; lane < laneCountOf(operation.type); lane++) {
    uses.clear();
    for (const Operands& lanes : known) uses.push_back(lanes[lane % lanes.size()]);
    const std::optional<Operand> result = evaluate(operation.opcode, laneTypeOf(operation.type), uses);
    if (!result) return {};
    results.push_back(isComparison(operation.opcode) ? result->withValue(-result->value) : *result);
  }
  return out.fromLanes(operation.type, results);
}

// The operand of a `not`, or none.
Operand complementedBy(VectorBuilder& out, const Operand& value) {
  return out.opcodeOf(value) == Xor && out.isSplatOf(out.operandOf(value, 1), -1) ? out.operandOf(value, 0)
                                                                                  : Operand();
}

Operand simplifyBlend(VectorBuilder& out, const Operation& blend) {
  const Operand& mask = blend[0];
  if (const std::optional<Operands> known = out.constantLanesOf(mask)) {
    const unsigned count = laneCountOf(mask.type);
    return out.permute(blend[1], blend[2], count,
                       [&](unsigned i) { return (*known)[i].value != 0 ? i : count + i; });
  }
  if (const Operand opposite = complementedBy(out, mask); !opposite.isNone())
    return out.compute(Blend, blend.type, {opposite, blend[2], blend[1]});
  // A selector may know a better use of a float comparison that chooses between its own operands.
  if (hasFloatLanes(blend.type) && isComparison(out.opcodeOf(mask)) &&
      std::ranges::is_permutation(blend.uses.subspan(1),
                                  std::array{out.operandOf(mask, 0), out.operandOf(mask, 1)}))
    return {};
  const auto logic = [&](Opcode opcode, const Operand& bits, const Operand& value) {
    return out.reinterpret(out.binary(opcode, bits, out.reinterpret(value, mask.type)), blend.type);
  };
  if (out.isSplatOf(blend[2], 0)) return logic(And, mask, blend[1]);
  if (out.isSplatOf(blend[1], 0)) return logic(And, out.binary(Xor, mask, -1), blend[2]);
  return out.isSplatOf(blend[1], -1) ? logic(Or, mask, blend[2]) : Operand();
}

// Counting the lanes in which a comparison holds subtracts its full mask.
Operand absorbNegation(VectorBuilder& out, const Operation& sum) {
  for (size_t i = sum.opcode == Add ? 0 : 1; i < 2; i++) {
    const Opcode opcode = out.opcodeOf(sum[i]);
    if (opcode == Neg || (opcode == Sub && out.isSplatOf(out.operandOf(sum[i], 0), 0)))
      return out.binary(sum.opcode == Add ? Sub : Add, sum[1 - i],
                        out.operandOf(sum[i], opcode == Neg ? 0 : 1));
  }
  return {};
}

// What the legaliser's own steps leave to be tidied, since no optimiser may follow it.
Operand simplifyLanewise(VectorBuilder& out, const Operation& operation) {
  const Opcode opcode = operation.opcode;
  if (const Operand folded = foldIntegerLanes(out, operation); !folded.isNone()) return folded;
  if (isShift(opcode) || isRotation(opcode)) return normalizeCount(out, operation);
  if (isAddOrSub(opcode) && hasIntegerLanes(operation.type)) return absorbNegation(out, operation);
  if (opcode == Xor && out.isSplatOf(operation[1], -1)) return complementedBy(out, operation[0]);
  return opcode == Blend ? simplifyBlend(out, operation) : Operand();
}

// AVX without AVX2 has long registers, but computes with integers only in their halves.
bool lacksIntegersOfItsLength(const VectorBuilder& out, const Operation& operation) {
  const auto lacks = [&](Type type) {
    const Operand value = VectorBuilder::anyValue(type);
    return isVector(type) && hasIntegerLanes(type) && bitsOf(type) > 128 &&
           !out.selects(Add, type, {value, value});
  };
  if (hasFloatLanes(operation[0].type)) return false;
  return lacks(operation.type) || lacks(operation[0].type);
}

// Such hardware has logic on whole registers, but it is not worth joining halves for.
bool isLogicOfHalves(VectorBuilder& out, const Operation& operation) {
  const auto isOfHalves = [&](const Operand& use) {
    return out.opcodeOf(use) == Shuffle && out.operandOf(use, 0).type != use.type &&
           !out.operandOf(use, 1).isUndefined();
  };
  const auto splitsFreely = [&](const Operand& use) { return isOfHalves(use) || out.constantLanesOf(use); };
  return isBitwise(operation.opcode) && std::ranges::any_of(operation.uses, isOfHalves) &&
         std::ranges::all_of(operation.uses, splitsFreely) && lacksIntegersOfItsLength(out, operation);
}

Operand substitute(VectorBuilder& out, const Operation& operation) {
  const Opcode opcode = operation.opcode;
  if (isComparison(opcode)) return substituteComparison(out, operation);
  if (isShift(opcode) || isRotation(opcode)) return substituteShift(out, operation);
  return isConversion(opcode) ? Operand() : substituteArithmetic(out, operation);
}

}  // namespace

Operand legalizeLanewise(VectorBuilder& out, const Operation& operation) {
  const Opcode opcode = operation.opcode;
  const Type type = operation.type;
  const unsigned count = laneCountOf(type);
  const unsigned lanes = out.lanesThatFit(type, operation.uses);
  if (lanes == 1 || (isDivision(opcode) && hasIntegerLanes(type) && count % lanes != 0))
    return laneByLane(out, operation);
  if (lanes == count) {
    if (opcode == Hide) return {};
    if (opcode == Freeze) return operation[0].isUndefined() ? out.constant(type, 0) : Operand();
    if (const Operand simpler = simplifyLanewise(out, operation); !simpler.isNone()) return simpler;
  }
  if (isConversion(opcode)) {
    if (const Operand steps = substituteConversion(out, operation); !steps.isNone()) return steps;
  }
  if (lanes != count) return chunkByChunk(out, operation, lanes);
  if (isLogicOfHalves(out, operation)) return chunkByChunk(out, operation, count / 2);
  const unsigned selected = out.lanesSelected(opcode, type, operation.uses);
  if (selected == count) return {};
  if (selected != 0) return chunkByChunk(out, operation, selected);
  if (opcode != Select && lacksIntegersOfItsLength(out, operation))
    return chunkByChunk(out, operation, count / 2);
  const Operand other = substitute(out, operation);
  return other.isNone() ? laneByLane(out, operation) : other;
}

}  // namespace usm::portable
