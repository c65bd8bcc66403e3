// Operations on each lane that are one instruction, or nearly.
#include "isa/x86_64/vector/selection/patterns.h"

namespace usm::x86_64 {
namespace {

using namespace portable;

// The immediate of roundps, which also keeps it from raising the exception for an inexact result.
unsigned roundingControlOf(Opcode opcode) {
  constexpr unsigned currentMode = 4;
  constexpr unsigned quietly = 8;
  static constexpr ByOpcode<uint8_t> modes{{RoundEven, 0}, {Floor, 1}, {Ceil, 2}, {RoundZero, 3}};
  return opcode == Rint ? currentMode : modes[opcode] | quietly;
}

Vec floatMnemonicFor(Opcode opcode, bool isSingle) {
  using enum Vec;
  if (isRounding(opcode) && opcode != RoundAway) return isSingle ? Roundps : Roundpd;
  switch (opcode) {
    case Add: return isSingle ? Addps : Addpd;
    case Sub: return isSingle ? Subps : Subpd;
    case Mul: return isSingle ? Mulps : Mulpd;
    case Div: return isSingle ? Divps : Divpd;
    case Sqrt: return isSingle ? Sqrtps : Sqrtpd;
    default: return noVec;
  }
}

// minps and maxps give their second operand if either is a NaN.
Operand floatExtreme(const VectorWriter& w, const Node& node) {
  const Vec mnemonic =
      node.opcode == Min ? w.ofFloats(Vec::Minps, Vec::Minpd) : w.ofFloats(Vec::Maxps, Vec::Maxpd);
  const uint64_t infinity = w.laneBits() == 32 ? 0x7F80'0000 : 0x7FF0'0000'0000'0000;
  for (const size_t side : {1, 0}) {
    const auto bound = w.uniformValueOf(node[side]);
    if (bound && zeroExtend(*bound, w.laneBits() - 1) <= infinity)
      return w.binary(mnemonic, node[1 - side], node[side]);
  }
  constexpr unsigned unordered = 3;
  const Operand left = w.inRegister(node[0]);
  const Operand right = w.inRegister(node[1]);
  const Operand extreme = w.binary(mnemonic, right, left);
  return blend(w, w.binary(w.ofFloats(Vec::Cmpps, Vec::Cmppd), left, left, unordered), right, extreme);
}

// pshufb looks up the count of each four bits. Without it, neighbouring fields are summed into ever wider
// ones.
Operand countOnesOfBytes(const VectorWriter& w, const Operand& operand) {
  const Operand value = w.inRegister(operand);
  const auto field = [&](const Operand& of, unsigned shift, int64_t mask) {
    return w.bitAnd(w.shift(Vec::Psrlw, of, shift), w.splat(mask));
  };
  if (!w.has(Vec::Pshufb)) {
    const Operand ofTwo = w.subtract(value, field(value, 1, 0x55));
    const Operand upper = field(ofTwo, 2, 0x33);
    const Operand ofFour = w.add(upper, field(ofTwo, 0, 0x33));
    return field(w.add(w.shift(Vec::Psrlw, ofFour, 4), ofFour), 0, 0x0F);
  }
  VectorConstant counts{.size = w.isWide() ? 32U : 16U};
  for (unsigned i = 0; i < counts.size; i++) counts.setLane(8, i, std::popcount(i % 16));
  const Operand ofLower = w.binary(Vec::Pshufb, w.constant(counts), field(value, 0, 0x0F));
  return w.add(ofLower, w.binary(Vec::Pshufb, w.constant(counts), field(value, 4, 0x0F)));
}

// The sum takes in the negation of a term, such as that by which the lanes of a mask are counted.
Operand selectSum(const VectorWriter& w, const Node& node) {
  const auto negatedInteger = [&](const Node& term) {
    return term.opcode == Sub && hasIntegerLanes(term.result.type) && w.uniformValueOf(term[0]) == 0
               ? term[1]
               : Operand();
  };
  for (size_t side = node.opcode == Add ? 0 : 1; side < 2; side++) {
    const Operand negated =
        hasFloatLanes(w.type()) ? negatedBy(w, node[side]) : negatedInteger(w.foldable(node[side]));
    if (!negated.isNone())
      return node.opcode == Add ? w.subtract(node[1 - side], negated) : w.add(node[0], negated);
  }
  return node.opcode == Add ? w.add(node[0], node[1]) : w.subtract(node[0], node[1]);
}

}  // namespace

Vec mnemonicFor(Opcode opcode, Type type) {
  using enum Vec;
  const unsigned width = laneBitsOf(type);
  if (hasFloatLanes(type)) return floatMnemonicFor(opcode, width == 32);
  static constexpr ByOpcode<ByLane> families{
      {Add, {Paddb, Paddw, Paddd, Paddq}},         {Sub, {Psubb, Psubw, Psubd, Psubq}},
      {Eq, {Pcmpeqb, Pcmpeqw, Pcmpeqd, Pcmpeqq}},  {Gt, {Pcmpgtb, Pcmpgtw, Pcmpgtd, Pcmpgtq}},
      {Min, {Pminsb, Pminsw, Pminsd, noVec}},      {Max, {Pmaxsb, Pmaxsw, Pmaxsd, noVec}},
      {UMin, {Pminub, Pminuw, Pminud, noVec}},     {UMax, {Pmaxub, Pmaxuw, Pmaxud, noVec}},
      {Abs, {Pabsb, Pabsw, Pabsd, noVec}},         {AddSat, {Paddsb, Paddsw, noVec, noVec}},
      {UAddSat, {Paddusb, Paddusw, noVec, noVec}}, {SubSat, {Psubsb, Psubsw, noVec, noVec}},
      {USubSat, {Psubusb, Psubusw, noVec, noVec}}, {UAverage, {Pavgb, Pavgw, noVec, noVec}}};
  return families[opcode][width];
}

Operand selectArithmetic(const VectorWriter& w, const Node& node) {
  if (isAddOrSub(node.opcode)) return selectSum(w, node);
  const int64_t sign = INT64_MIN >> (64 - w.laneBits());
  if (hasFloatLanes(w.type())) {
    if (node.opcode == Neg) return w.bitXor(node[0], w.splat(sign));
    if (node.opcode == FAbs) return w.bitAnd(node[0], w.splat(~sign));
    if (node.opcode == Min || node.opcode == Max) return floatExtreme(w, node);
  } else if (node.opcode == Popcount) {
    const Operand ofBytes = countOnesOfBytes(w.withLanes(8), node[0]);
    return w.laneBits() == 8 ? ofBytes : w.binary(Vec::Psadbw, ofBytes, w.zero());
  } else if (node.opcode == Abs && !w.has(Vec::Pabsd)) {
    // The legaliser would do the same, but would hide a sum of distances.
    const Operand value = w.inRegister(node[0]);
    const Operand signs = w.shift(Vec::Psrad, value, 31);
    return w.subtract(w.bitXor(value, signs), signs);
  }
  const Vec mnemonic = mnemonicFor(node.opcode, w.type());
  if (!w.has(mnemonic)) w.selector.refuse(node);
  if (isRounding(node.opcode)) return w.unary(mnemonic, node[0], roundingControlOf(node.opcode));
  return operandCountOf(node.opcode) == 1 ? w.unary(mnemonic, node[0]) : w.binary(mnemonic, node[0], node[1]);
}

}  // namespace usm::x86_64
