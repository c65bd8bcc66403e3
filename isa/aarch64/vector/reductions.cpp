// The instructions that make one scalar of all lanes.
#include <algorithm>

#include "isa/aarch64/vector/selector.h"

namespace usm::aarch64 {

using namespace portable;

// Whether all bits of each lane are known to be equal.
bool VectorSelector::isFullMask(const Operand& value, int depth) const {
  const Node node = definitionOf(value);
  if (isComparison(node.opcode)) return true;
  if (depth == 0) return false;
  if (isBitwise(node.opcode) || node.opcode == Shuffle)
    return isFullMask(node[0], depth - 1) && isFullMask(node[1], depth - 1);
  return isAnyOf(node.opcode, Trunc, TruncSat, SExt) && isFullMask(node[0], depth - 1);
}

// Each negative lane keeps the bit of its own number, and the lanes are added up.
Operand VectorSelector::signBits(const Node& node) {
  const Type type = node[0].type;
  const Arrangement lanes = arrangementOf(type);
  const unsigned width = laneBitsOf(type);
  VectorConstant weights = VectorConstant::splat(std::max(8U, bytesOf(type)), width, 0);
  for (unsigned i = 0; i < laneCountOf(type); i++) weights.setLane(width, i, int64_t{1} << i % width);
  const Operand mask =
      isFullMask(node[0]) ? use(node[0]) : compute(Simd::Cmlt, lanes, {use(node[0]), number(0)});
  const Operand bits = compute(Simd::And, bytesArrangementOf(type), {mask, materialize(weights)});
  switch (lanes) {
    case Arrangement::B16: {
      const Operand upper = compute(Simd::Ext, lanes, {bits, bits, number(8)});
      return extract(Type::I16,
                     compute(Simd::Addv, Arrangement::H8, {compute(Simd::Zip1, lanes, {bits, upper})}), 0);
    }
    case Arrangement::S2: return extract(Type::I32, compute(Simd::Addp, lanes, {bits, bits}), 0);
    case Arrangement::D2: return extract(Type::I64, compute(Simd::Addp, lanes, {bits}, SimdForm::Across), 0);
    default: return extract(integerType(width), compute(Simd::Addv, lanes, {bits}), 0);
  }
}

Operand VectorSelector::reduce(const Node& node) {
  struct Steps {
    Simd ofAll;
    Simd ofPairs;
  };
  static constexpr ByOpcode<Steps> ofIntegers{{ReduceAdd, {Simd::Addv, Simd::Addp}},
                                              {ReduceMin, {Simd::Sminv, Simd::Sminp}},
                                              {ReduceMax, {Simd::Smaxv, Simd::Smaxp}},
                                              {ReduceUMin, {Simd::Uminv, Simd::Uminp}},
                                              {ReduceUMax, {Simd::Umaxv, Simd::Umaxp}}};
  static constexpr ByOpcode<Steps> ofFloats{{ReduceAdd, {Simd::Faddp, Simd::Faddp}},
                                            {ReduceMin, {Simd::Fminnmv, Simd::Fminnmp}},
                                            {ReduceMax, {Simd::Fmaxnmv, Simd::Fmaxnmp}},
                                            {ReduceMinimum, {Simd::Fminv, Simd::Fminp}},
                                            {ReduceMaximum, {Simd::Fmaxv, Simd::Fmaxp}}};
  const Type type = node.result.type;
  const Steps steps = (isFloat(type) ? ofFloats : ofIntegers)[node.opcode];
  Arrangement lanes = arrangementOf(node[0].type);
  if (const Node extension = definitionOf(node[0]);
      node.opcode == ReduceAdd && isAnyOf(extension.opcode, SExt, ZExt) && bitsOf(extension[0].type) == 64) {
    const bool isSigned = extension.opcode == SExt;
    const Simd mnemonic = lanes == Arrangement::D2 ? (isSigned ? Simd::Saddlp : Simd::Uaddlp)
                                                   : (isSigned ? Simd::Saddlv : Simd::Uaddlv);
    return extract(type, apply(mnemonic, extension), 0);
  }
  Operand value = use(node[0]);
  // The order of a float sum matters, and its first step adds the upper half to the lower.
  if (steps.ofAll == Simd::Faddp && lanes == Arrangement::S4) {
    lanes = Arrangement::S2;
    value =
        compute(Simd::Fadd, lanes, {value, compute(Simd::Ext, Arrangement::B16, {value, value, number(8)})});
  }
  if (lanes != Arrangement::S2 && lanes != Arrangement::D2)
    return extract(type, compute(steps.ofAll, lanes, {value}), 0);
  return extract(type,
                 hasRow(steps.ofPairs, lanes, SimdForm::Across)
                     ? compute(steps.ofPairs, lanes, {value}, SimdForm::Across)
                     : compute(steps.ofPairs, lanes, {value, value}),
                 0);
}

}  // namespace usm::aarch64
