// Conversions between floats and integers that are too wide for libgcc. Both convert one word, and scale it.
#include "isa/portable/expansion/float_format.h"
#include "isa/portable/wide/arithmetic.h"

namespace usm::portable {

// The leading bits, with the sign, fill a word. The last of them is set if any bit below is, which is all
// that rounding needs to know, in any direction, of a number in two's complement. Scaling is exact unless it
// overflows, and then the highest power of two does as well as any higher one.
std::optional<Operand> WideArithmetic::toFloat(const Words& value, Type type, bool isSigned) {
  constexpr int64_t keptBits = 63;
  if (isOneWord(value, false)) return compute(UToF, type, {value[0]});
  if (isSigned && isOneWord(value, true)) return compute(SToF, type, {value[0]});
  if (widthOf(value) <= libraryWidth) return std::nullopt;
  const Words whole = inWholeWords(value, isSigned);
  const Words size = bitwise(Xor, whole, Words(whole.size(), isSigned ? signOf(whole.back()) : word(0)));
  const Operand excess = apply(Sub, word(widthOf(whole) - keptBits), countBits(Clz, size));
  const Operand distance = choose(apply(Gt, excess, 0), excess, word(0));
  const Operand kept = shifted(isSigned ? Sar : Shr, whole, distance)[0];
  const Operand leading = apply(Or, kept, apply(Lt, countBits(Ctz, whole), distance));
  const auto [fractionBits, bias] = formatOf(type);
  const Operand exponent = choose(apply(Gt, distance, bias), word(bias), distance);
  const Operand scale =
      resize(apply(Shl, apply(Add, exponent, bias), fractionBits), integerType(bitsOf(type)));
  const Operand unscaled = compute(SToF, type, {leading});
  return binary(Mul, unscaled, reinterpret(scale, type));
}

// A float with no bits after its point stays a whole number while its exponent is lowered to the length of
// its fraction.
Words WideArithmetic::fromFloat(const Operand& number, unsigned bits) {
  const auto [fractionBits, bias] = formatOf(number.type);
  const Type integer = integerType(bitsOf(number.type));
  const Operand pattern = resize(reinterpret(number, integer), Type::I64);
  const Operand exponent = apply(And, apply(Shr, pattern, fractionBits), 2 * bias + 1);
  const Operand excess = apply(Sub, exponent, bias + fractionBits);
  const Operand distance = choose(apply(Gt, excess, 0), excess, word(0));
  const Operand lowered = resize(apply(Sub, pattern, apply(Shl, distance, fractionBits)), integer);
  const Words leading = resized({compute(FToS, Type::I64, {reinterpret(lowered, number.type)})}, bits, true);
  return shifted(Shl, leading, countModulo({distance}, bits));
}

}  // namespace usm::portable
