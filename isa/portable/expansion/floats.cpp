// Only rint may depend on the rounding mode. So every other step here is exact, or has its error corrected
// whichever way it went. Signs are copied and not computed, since x - x is -0 when rounding down.
#include <cmath>

#include "isa/portable/expansion/expansion.h"
#include "isa/portable/expansion/float_format.h"

namespace usm::portable {
namespace {

struct FloatExpansion : Builder {
  Operand number(double value) const { return floatConstant(*this, type, value); }
  // Infinity, if the format has no such power.
  Operand powerOfTwo(int64_t exponent) const {
    return constant(type, format.powerOfTwo(std::min(exponent, format.bias + 1)));
  }
  Operand orZero(const Operand& condition, const Operand& value) const {
    return select(condition, value, constant(value.type, 0));
  }
  Operand bitsOf(const Operand& value) const { return reinterpret(value, withIntegerLanes(type)); }
  Operand fromBits(const Operand& bits) const { return reinterpret(bits, type); }

  // `size` has a clear sign bit. Logic would take a scalar out of its float register.
  Operand withSignOf(const Operand& size, const Operand& source) const {
    return isVector(type) ? addSignBit(size, source) : binary(CopySign, size, source);
  }
  Operand addSignBit(const Operand& size, const Operand& source) const {
    const Operand bits = bitsOf(source);
    const Operand sign = binary(And, bits, allButLowBits(*this, bits.type, laneBitsOf(type) - 1));
    return fromBits(binary(Or, bitsOf(size), sign));
  }

  Operand pick(Opcode comparison, const Operand& left, const Operand& right) const {
    return select(binary(comparison, left, right), left, right);
  }

  Operand extremeNumber(Opcode comparison, const Operand& left, const Operand& right) const {
    const Operand chosen = pick(comparison, left, right);
    return select(binary(Unordered, right, right), left, chosen);
  }

  // The two orders of the operands give different bits only for zeros of both signs, and for a NaN.
  Operand extremeOrNaN(Opcode comparison, const Operand& left, const Operand& right) const {
    const Operand one = bitsOf(pick(comparison, left, right));
    const Operand other = bitsOf(pick(comparison, right, left));
    const Operand ordered = fromBits(binary(comparison == Lt ? Or : And, one, other));
    const Operand notANumber = binary(Add, left, right);
    return select(binary(Unordered, left, right), notANumber, ordered);
  }

  // Adding it to `size` leaves no bit after the point. It is zero if there is none already.
  Operand shifterFor(const Operand& size) const {
    const Operand shifter = powerOfTwo(format.fractionBits);
    return orZero(binary(Lt, size, shifter), shifter);
  }
  Operand roundedBy(const Operand& value, const Operand& shifter) const {
    return binary(Sub, binary(Add, value, shifter), shifter);
  }

  Operand roundInCurrentMode(const Operand& value) const {
    const Operand shifter = withSignOf(shifterFor(unary(FAbs, value)), value);
    return binary(CopySign, roundedBy(value, shifter), value);
  }

  // Any mode gives one of the two neighbours, which is then corrected if it lies on the wrong side.
  Operand roundDirected(Opcode opcode, const Operand& value) const {
    const Operand size = unary(FAbs, value);
    const Operand shifter = shifterFor(size);
    const Operand exact = opcode == RoundZero ? size : value;
    const Operand near = roundedBy(exact, opcode == RoundZero ? shifter : withSignOf(shifter, value));
    const Operand isWrong = binary(opcode == Ceil ? Lt : Gt, near, exact);
    return binary(CopySign, binary(opcode == Ceil ? Add : Sub, near, orZero(isWrong, number(1))), value);
  }

  // A fraction above the threshold rounds up. That is a half, or the float just below if a tie goes up too.
  Operand roundToNearest(Opcode opcode, const Operand& value) const {
    const Operand size = unary(FAbs, value);
    const Operand whole = unary(RoundZero, size);
    const int64_t half = format.powerOfTwo(-1);
    Operand threshold;
    if (opcode == RoundAway) {
      threshold = constant(type, half - 1);
    } else {
      const Operand isOdd = binary(And, bitsOf(binary(Add, whole, powerOfTwo(format.fractionBits))), 1);
      threshold = fromBits(binary(Sub, constant(isOdd.type, half), isOdd));
    }
    const Operand goesUp = binary(Gt, binary(Sub, size, whole), threshold);
    return withSignOf(binary(Add, whole, orZero(goesUp, number(1))), value);
  }

  // The conversion itself only ever sees a number that is in range.
  Operand toIntegerSaturating(Type result, Operand value, bool isSigned) const {
    const Opcode conversion = isSigned ? FToS : FToU;
    const unsigned bits = laneBitsOf(result) - (isSigned ? 1 : 0);
    const double limit = std::ldexp(1, static_cast<int>(std::min(bits, 64U)));
    if (!isSigned) value = pick(Gt, value, number(0));
    if (bits <= format.fractionBits) {
      if (isSigned) {
        value = orZero(binary(Ordered, value, value), value);
        value = pick(Gt, value, number(-limit));
      }
      return compute(conversion, result, {pick(Lt, value, number(limit - 1))});
    }
    const Operand tooHigh = powerOfTwo(bits);
    const Operand fits = binary(Lt, isSigned ? unary(FAbs, value) : value, tooHigh);
    Operand integer = compute(conversion, result, {orZero(fits, value)});
    const Operand highest = lowBits(*this, result, bits);
    integer = select(binary(Ge, value, tooHigh), highest, integer);
    if (!isSigned) return integer;
    const int64_t signBit = static_cast<int64_t>(uint64_t{1} << (laneBitsOf(type) - 1));
    const Operand tooLow =
        constant(type, format.powerOfTwo(std::min<int64_t>(bits, format.bias + 1)) | signBit);
    const Operand lowest = allButLowBits(*this, result, bits);
    return select(binary(Le, value, tooLow), lowest, integer);
  }

  int64_t bitsBeyondHalf() const { return format.fractionBits - halfFormat.fractionBits; }
  // The difference between the two formats' exponent fields, for one number.
  int64_t biasBeyondHalf() const { return format.powerOfTwo(-halfFormat.bias); }

  Operand fromHalf(const Operand& half) const {
    const Operand bits = resize(half, withIntegerLanes(type));
    const Operand size = binary(And, bits, INT16_MAX);
    Operand wide = binary(Add, binary(Shl, size, bitsBeyondHalf()), biasBeyondHalf());
    const auto setAbove = [&](int64_t threshold, int64_t more) {
      const Operand added = constant(size.type, more);
      wide = binary(Or, wide, orZero(binary(Gt, size, threshold), added));
    };
    setAbove(halfFormat.infinity() - 1, format.infinity());
    setAbove(halfFormat.infinity(), format.quietBit());
    const Operand unit = powerOfTwo(1 - halfFormat.bias - halfFormat.fractionBits);
    const Operand subnormal = bitsOf(binary(Mul, compute(SToF, type, {size}), unit));
    wide = select(binary(Lt, size, halfFormat.powerOfTwo(1 - halfFormat.bias)), subnormal, wide);
    return fromBits(binary(Or, wide, binary(Shl, binary(Xor, bits, size), 16)));
  }

  // The number is first made a half with further bits of fraction, the last of which is set if any was lost.
  // Rounding those off may carry into the exponent, as far as infinity.
  Operand toHalf(Type result, const Operand& value) const {
    const Operand size = unary(FAbs, value);
    const Operand isSubnormal = binary(Lt, size, powerOfTwo(1 - halfFormat.bias));
    const Operand scale = powerOfTwo(halfFormat.bias - 1 + format.fractionBits);
    const Operand scaled = binary(Mul, orZero(isSubnormal, size), scale);
    const Operand digits = compute(FToS, withIntegerLanes(type), {scaled});
    const Operand isInexact = binary(Lt, compute(SToF, type, {digits}), scaled);
    const Operand subnormal = binary(Or, digits, resize(isInexact, digits.type));
    const Operand normal =
        binary(Sub, bitsOf(pick(Lt, size, powerOfTwo(halfFormat.bias + 1))), biasBeyondHalf());
    const Operand longer = select(isSubnormal, subnormal, normal);

    const Operand isOdd = binary(And, binary(Shr, longer, bitsBeyondHalf()), 1);
    const Operand raised =
        binary(Add, binary(Add, longer, (int64_t{1} << (bitsBeyondHalf() - 1)) - 1), isOdd);
    const Operand bits = bitsOf(value);
    const Operand payload = binary(And, binary(Shr, bits, bitsBeyondHalf()), halfFormat.quietBit() - 1);
    const Operand notANumber = binary(Or, payload, halfFormat.infinity() | halfFormat.quietBit());
    const Operand rounded = binary(Shr, raised, bitsBeyondHalf());
    const Operand half = select(binary(Unordered, value, value), notANumber, rounded);
    const Operand sign = binary(And, binary(Shr, bits, laneBitsOf(type) - 16), INT16_MAX + 1);
    return resize(binary(Or, half, sign), result);
  }

  Type type;  // of the floats
  FloatFormat format = formatOf(type);
};

}  // namespace

Operand floatConstant(const Builder& builder, Type type, double number) {
  if (laneTypeOf(type) == Type::F64) return builder.constant(type, std::bit_cast<int64_t>(number));
  return builder.constant(type, std::bit_cast<uint32_t>(static_cast<float>(number)));
}

Operand expandFloatOperation(const Builder& builder, Opcode opcode, Type result, const Operand& first,
                             const Operand& second) {
  const FloatExpansion out{builder, hasFloatLanes(result) ? result : first.type};
  switch (opcode) {
    case Min:
    case Max: return out.extremeNumber(opcode == Min ? Lt : Gt, first, second);
    case Minimum:
    case Maximum: return out.extremeOrNaN(opcode == Minimum ? Lt : Gt, first, second);
    case CopySign: return out.addSignBit(out.unary(FAbs, first), second);
    case Rint: return out.roundInCurrentMode(first);
    case RoundEven:
    case RoundAway: return out.roundToNearest(opcode, first);
    case FToSSat:
    case FToUSat: return out.toIntegerSaturating(result, first, opcode == FToSSat);
    case FromHalf: return out.fromHalf(first);
    case ToHalf: return out.toHalf(result, first);
    default: return out.roundDirected(opcode, first);
  }
}

}  // namespace usm::portable
