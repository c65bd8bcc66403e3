// Multiplications. Those of integers are made of the narrower ones that the hardware has, and take fewer of
// them the more is known of the factors.
#include "isa/x86_64/vector/selection/known_bits.h"
#include "isa/x86_64/vector/selection/patterns.h"

namespace usm::x86_64 {
namespace {

using namespace portable;

// The upper 32 bits of each 64, in the place of the lower. pshufd needs no copy of its operand.
Operand oddLanesOf(const VectorWriter& w, const Operand& value) {
  auto known = w.constantOf(value);
  if (!known) return w.unary(Vec::Pshufd, value, 0b11'11'01'01);
  for (unsigned i = 0; i < known->size / 4; i += 2) known->setLane(32, i, known->lane(32, i + 1));
  return w.constant(*known);
}

// An operand that is read twice. A constant stays one, so that what depends on it is known.
Operand sharedFactor(const VectorWriter& w, const Operand& value) {
  return w.constantOf(value) ? value : w.inRegister(value);
}

// For pmuludq, which reads only the lower halves.
Operand lowerHalvesOf(const VectorWriter& w, const Operand& value) {
  const Node node = w.foldable(value);
  if (node.opcode == Shr && isNumber(node[1], 32)) return oddLanesOf(w, node[0]);
  return withSameLowBits(w, value, 32);
}

Operand multiplyQuads(const VectorWriter& w, const Node& node) {
  const std::array known{upperBitsOf(w, node[0]), upperBitsOf(w, node[1])};
  const bool isUnsigned = known[0].zeros >= 32 && known[1].zeros >= 32;
  if (isUnsigned || (known[0].equal > 32 && known[1].equal > 32 && w.has(Vec::Pmuldq))) {
    const Operand left = lowerHalvesOf(w, node[0]);
    return w.binary(isUnsigned ? Vec::Pmuludq : Vec::Pmuldq, left, lowerHalvesOf(w, node[1]));
  }
  std::array<Operand, 2> factors;
  for (const size_t side : {0, 1})
    factors[side] =
        sharedFactor(w, known[side].zeros >= 32 ? withSameLowBits(w, node[side], 32) : node[side]);
  Operand middle;
  for (const size_t side : {0, 1}) {
    if (known[side].zeros >= 32) continue;
    const bool isSquare = !middle.isNone() && factors[0] == factors[1];
    const Operand product =
        isSquare ? middle : w.binary(Vec::Pmuludq, oddLanesOf(w, factors[side]), factors[1 - side]);
    middle = middle.isNone() ? product : w.add(middle, product);
  }
  const Operand upper = w.shift(Vec::Psllq, middle, 32);
  const auto constant = w.uniformValueOf(node[1]);
  if (constant && zeroExtend(*constant, 32) == 0) return upper;
  return w.add(w.binary(Vec::Pmuludq, factors[0], factors[1]), upper);
}

// The lower or the upper halves of the products of 32-bit lanes, from those of the even and of the odd ones.
Operand multiplyInPairs(const VectorWriter& w, Vec mnemonic, const Node& node, unsigned half) {
  const Operand left = sharedFactor(w, node[0]);
  const Operand right = sharedFactor(w, node[1]);
  const Operand oddLeft = oddLanesOf(w, left);
  const Operand odd = w.binary(mnemonic, oddLeft, oddLanesOf(w, right));
  return permuteBy(w, w.binary(mnemonic, left, right), odd,
                   [&](unsigned i) { return i % 2 * ShuffleMask::secondSource + (i & ~1U) + half; });
}

// The low 16 bits of each 32-bit lane, with zeros above them.
Operand wordsOf(const VectorWriter& w, const Operand& value) {
  if (auto known = w.constantOf(value)) {
    for (unsigned i = 1; i < known->size / 2; i += 2) known->setLane(16, i, 0);
    return w.constant(*known);
  }
  const Node node = w.foldable(value);
  if (node.opcode != SExt || laneBitsOf(node[0].type) != 16) return {};
  return selectPermutation(w, {ZExt, node.id, node.result, node.operands});
}

// pmaddwd adds the products of the two signed words of each lane. If the factors fit a word, and the upper
// word of one is zero, that is their product.
Operand multiplyDoublewords(const VectorWriter& w, const Node& node) {
  const std::array known{upperBitsOf(w, node[0]), upperBitsOf(w, node[1])};
  if (known[0].equal > 16 && known[1].equal > 16) {
    for (const size_t side : {1, 0}) {
      const Operand words = known[side].zeros >= 16 ? node[side] : wordsOf(w, node[side]);
      if (words.isNone()) continue;
      // The upper word of the other is then multiplied by zero.
      const Operand other = w.constantOf(node[1 - side]) ? Operand() : wordsOf(w, node[1 - side]);
      return w.binary(Vec::Pmaddwd, other.isNone() ? withSameLowBits(w, node[1 - side], 16) : other, words);
    }
    if (!w.has(Vec::Pmulld)) return w.binary(Vec::Pmaddwd, w.bitAnd(node[0], w.splat(UINT16_MAX)), node[1]);
  }
  return w.has(Vec::Pmulld) ? w.binary(Vec::Pmulld, node[0], node[1])
                            : multiplyInPairs(w, Vec::Pmuludq, node, 0);
}

}  // namespace

Operand selectProduct(const VectorWriter& w, const Node& node) {
  // A shift and a sum are quicker than any product of lanes this wide.
  if (const auto factor = w.uniformValueOf(node[1]); factor && *factor > 2 && w.laneBits() >= 32) {
    const auto bits = static_cast<uint64_t>(*factor);
    const bool adds = std::has_single_bit(bits - 1);
    if (adds || std::has_single_bit(bits + 1)) {
      const Operand value = w.inRegister(node[0]);
      const Operand shifted = w.shift(w.laneBits() == 32 ? Vec::Pslld : Vec::Psllq, value,
                                      static_cast<unsigned>(std::countr_zero(adds ? bits - 1 : bits + 1)));
      return adds ? w.add(shifted, value) : w.subtract(shifted, value);
    }
  }
  if (w.laneBits() == 16) return w.binary(Vec::Pmullw, node[0], node[1]);
  return w.laneBits() == 32 ? multiplyDoublewords(w, node) : multiplyQuads(w, node);
}

Operand selectUpperProduct(const VectorWriter& w, const Node& node) {
  const bool isSigned = node.opcode == MulHigh;
  if (w.laneBits() == 16) return w.binary(isSigned ? Vec::Pmulhw : Vec::Pmulhuw, node[0], node[1]);
  return multiplyInPairs(w, isSigned ? Vec::Pmuldq : Vec::Pmuludq, node, 1);
}

Operand negatedBy(const VectorWriter& w, const Operand& value) {
  const auto operandOfNegation = [&](const Operand& it) {
    const Node made = w.definitionOf(it);
    return made.opcode == Neg && hasFloatLanes(made.result.type) ? made[0] : Operand();
  };
  // Rounding up or down is not symmetric, but where the mode may be one of those, no product is foldable.
  const Node product = w.foldable(value);
  for (size_t side = 0; side < 2 && product.opcode == Mul && hasFloatLanes(product.result.type); side++) {
    if (const Operand factor = operandOfNegation(product[side]); !factor.isNone())
      return w.binary(mnemonicFor(Mul, w.type()), factor, product[1 - side]);
  }
  return operandOfNegation(value);
}

// The instruction overwrites its first operand, and only its last may be memory. Its three forms give each of
// those places to a factor or to the addend.
Operand selectFusedProduct(const VectorWriter& w, const Node& node) {
  using enum Vec;
  enum Order : uint8_t { FactorInMemory, AddendInMemory, AddendOverwritten };
  static constexpr Vec mnemonics[2][2][3][2]{
      {{{Vfmadd132ps, Vfmadd132pd}, {Vfmadd213ps, Vfmadd213pd}, {Vfmadd231ps, Vfmadd231pd}},
       {{Vfmsub132ps, Vfmsub132pd}, {Vfmsub213ps, Vfmsub213pd}, {Vfmsub231ps, Vfmsub231pd}}},
      {{{Vfnmadd132ps, Vfnmadd132pd}, {Vfnmadd213ps, Vfnmadd213pd}, {Vfnmadd231ps, Vfnmadd231pd}},
       {{Vfnmsub132ps, Vfnmsub132pd}, {Vfnmsub213ps, Vfnmsub213pd}, {Vfnmsub231ps, Vfnmsub231pd}}}};
  std::array<Operand, 3> operands = node.operands;
  std::array<bool, 3> isNegated{};
  for (size_t i = 0; i < operands.size(); i++) {
    const Operand negated = negatedBy(w, operands[i]);
    isNegated[i] = !negated.isNone();
    if (isNegated[i]) operands[i] = negated;
  }
  auto& [left, right, addend] = operands;
  const auto isInMemory = [&](const Operand& value) { return w.isInMemoryFor(Vfmadd213ps, value); };
  const auto isFree = [&](const Operand& value) {
    return w.isTemporary(value) || (w.endsHere(value) && !w.constantOf(value));
  };
  if (!isInMemory(right) && (isInMemory(left) || !isFree(left))) std::swap(left, right);
  Order order = AddendOverwritten;
  if (isFree(left) && (!isFree(addend) || isInMemory(addend)))
    order = isInMemory(right) && !isInMemory(addend) ? FactorInMemory : AddendInMemory;
  const Vec mnemonic =
      mnemonics[isNegated[0] != isNegated[1] ? 1 : 0][isNegated[2] ? 1 : 0][order][w.laneBits() / 64];
  const Operand first = w.inRegister(order == AddendOverwritten ? addend : left);
  const Operand second = w.inRegister(order == AddendOverwritten ? left
                                      : order == FactorInMemory  ? addend
                                                                 : right);
  return w.compute(mnemonic, w.registerType(), {first, second},
                   w.sourceFor(mnemonic, order == AddendInMemory ? addend : right));
}

}  // namespace usm::x86_64
