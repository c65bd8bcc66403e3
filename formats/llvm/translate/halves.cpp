// Arithmetic on a float of 16 bits is done in float. That has more than twice the digits, so rounding a sum,
// a product, a quotient or a root for a second time gives what rounding once would (Figueroa, "When is double
// rounding innocuous?", 1995).
//
// Any other value could be rounded onto a tie first, and then the wrong way. So it is first *rounded to odd*:
// of its two neighbours it takes the one whose last bit is set, which is never a tie of a type with two
// digits fewer (Boldo and Melquiond, "When double rounding is odd", 2005).
#include "formats/llvm/translate/halves.h"

#include "formats/llvm/translate/floats.h"

namespace usm::llvm {
namespace {

using namespace portable;

constexpr unsigned digitsOfFloat = 24;
// A bfloat is the upper half of a float.
constexpr unsigned bitsCutOff = 16;

// The flags say on which side of `rounded` the exact value lies, if on either, and ignore the sign.
Value roundedToOdd(const Emitter& out, const Value& rounded, const Operand& isNearerToZero,
                   const Operand& isFarther) {
  const Type type = withIntegerLanes(rounded.operand.type);
  const Operand truncated =
      out.binary(Sub, out.reinterpret(rounded.operand, type), out.resize(isNearerToZero, type));
  const Operand isInexact = out.resize(out.binary(Or, isNearerToZero, isFarther), type);
  return {rounded.type, out.reinterpret(out.binary(Or, truncated, isInexact), rounded.operand.type)};
}

Value floatRoundedToOdd(const Emitter& out, const Value& number) {
  const Floats floats{out};
  const Value rounded = floats.convert(number, out.withLanesOf(number.type, &out.types.float32));
  const Value exact{number.type, floats.magnitude(number)};
  const Value near = floats.convert({rounded.type, floats.magnitude(rounded)}, number.type);
  const Operand isNearerToZero = floats.compare({FloatPredicate::Less}, exact, near);
  return roundedToOdd(out, rounded, isNearerToZero, floats.compare({FloatPredicate::Greater}, exact, near));
}

// To nearest, with ties to even. A NaN stays one, because it is made quiet.
Operand bfloatOf(const Emitter& out, const Operand& number) {
  constexpr int64_t justBelowHalf = 0x7FFF;
  constexpr int64_t quietBit = 0x400000;
  const Operand bits = out.reinterpret(number, withIntegerLanes(number.type));
  const Operand isOdd = out.binary(And, out.binary(Shr, bits, bitsCutOff), 1);
  const Operand rounded = out.binary(Add, out.binary(Add, bits, justBelowHalf), isOdd);
  const Operand quiet = out.binary(Or, bits, quietBit);
  const Operand chosen = out.select(out.binary(Unordered, number, number), quiet, rounded);
  return out.resize(out.binary(Shr, chosen, bitsCutOff), withLanesOf(number.type, Type::I16));
}

// To as many digits as a float has. In two's complement, that is the same for either sign.
Operand integerRoundedToOdd(const Emitter& out, const Operand& integer, bool isSigned) {
  const Operand size = isSigned ? out.binary(Xor, integer, out.signOf(integer)) : integer;
  const Operand zeros = out.unary(Clz, out.binary(Or, size, 1));
  const Operand significant = out.binary(Shr, out.number(integer.type, -1), zeros);
  const Operand lost = out.binary(Shr, significant, digitsOfFloat);
  const Operand sticky = out.binary(Add, out.binary(And, integer, lost), lost);
  const Operand marked = out.binary(Or, integer, sticky);
  return out.binary(And, marked, out.binary(Xor, lost, -1));
}

}  // namespace

Value widenHalf(const Emitter& out, const Value& half) {
  const IrType* type = out.withLanesOf(half.type, &out.types.float32);
  if (!half.type->lane()->isBfloat) return {type, out.compute(FromHalf, type->portable(), {half.operand})};
  const Operand bits = out.resize(half.operand, withIntegerLanes(type->portable()));
  return {type, out.reinterpret(out.binary(Shl, bits, bitsCutOff), type->portable())};
}

Value narrowToHalf(const Emitter& out, const Value& number, const IrType* type) {
  const bool isBfloat = type->lane()->isBfloat;
  const bool isDirect = number.type->lane()->bits <= (isBfloat ? 32U : 64U);
  const Operand source = isDirect ? number.operand : floatRoundedToOdd(out, number).operand;
  return {type, isBfloat ? bfloatOf(out, source) : out.compute(ToHalf, type->portable(), {source})};
}

// An integer that a float does not hold exactly is too large for a half anyway.
Value halfFromInteger(const Emitter& out, const Operand& integer, const IrType* type, bool isSigned) {
  const bool mayRoundTwice = type->lane()->isBfloat && laneBitsOf(integer.type) > digitsOfFloat;
  const Operand source = mayRoundTwice ? integerRoundedToOdd(out, integer, isSigned) : integer;
  const IrType* single = out.withLanesOf(type, &out.types.float32);
  return narrowToHalf(out, Floats{out}.fromInteger(source, single, isSigned), type);
}

// In double, the product is exact. With halves the sum is too, unless the addend dwarfs the product and is
// the result. With bfloats, Knuth's TwoSum finds what the sum has lost.
Value fuseHalves(const Emitter& out, const Value& left, const Value& right, const Value& addend) {
  const Floats floats{out};
  const IrType* wide = out.withLanesOf(left.type, &out.types.float64);
  const Operand factor = floats.convert(left, wide).operand;
  const Operand product = out.binary(Mul, factor, floats.convert(right, wide).operand);
  const Operand term = floats.convert(addend, wide).operand;
  const Value sum{wide, out.binary(Add, product, term)};
  if (!left.type->lane()->isBfloat) return narrowToHalf(out, sum, left.type);

  const Operand keptOfTerm = out.binary(Sub, sum.operand, product);
  const Operand lostOfProduct = out.binary(Sub, product, out.binary(Sub, sum.operand, keptOfTerm));
  const Operand error = out.binary(Add, lostOfProduct, out.binary(Sub, term, keptOfTerm));
  const Operand outwards = out.binary(Mul, error, sum.operand);  // far from underflow in double
  const Operand isNearerToZero = out.binary(Lt, outwards, 0);
  return narrowToHalf(out, roundedToOdd(out, sum, isNearerToZero, out.binary(Gt, outwards, 0)), left.type);
}

}  // namespace usm::llvm
