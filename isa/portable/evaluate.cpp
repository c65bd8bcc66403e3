#include "isa/portable/evaluate.h"

#include <algorithm>
#include <cmath>

namespace usm::portable {
namespace {

uint64_t unsignedOf(const Operand& operand) { return zeroExtend(operand.value, bitsOf(operand.type)); }

// Exact for both types.
double floatOf(const Operand& operand) {
  if (operand.type == Type::F32) return std::bit_cast<float>(static_cast<uint32_t>(operand.value));
  return std::bit_cast<double>(operand.value);
}

// Rounds once. A double has enough digits that doing F32 arithmetic in it does not round twice either.
template <class Number>
int64_t bitsOfFloat(Type type, Number number) {
  if (type == Type::F32) return std::bit_cast<uint32_t>(static_cast<float>(number));
  return std::bit_cast<int64_t>(static_cast<double>(number));
}

std::optional<int64_t> divide(Opcode opcode, const Operand& a, const Operand& b) {
  if (b.value == 0) return std::nullopt;
  if (opcode == UDiv) return unsignedOf(a) / unsignedOf(b);
  if (opcode == URem) return unsignedOf(a) % unsignedOf(b);
  if (b.value == -1 && unsignedOf(a) == uint64_t{1} << (bitsOf(a.type) - 1)) return std::nullopt;
  return opcode == Div ? a.value / b.value : a.value % b.value;
}

uint64_t multiplyHigh(bool isSigned, const Operand& a, const Operand& b) {
  __extension__ using Product = unsigned __int128;
  const auto widened = [&](const Operand& factor) {
    return isSigned ? static_cast<Product>(factor.value) : Product{unsignedOf(factor)};
  };
  return static_cast<uint64_t>(widened(a) * widened(b) >> bitsOf(a.type));
}

__extension__ using Exact = __int128;

// The number of that width which is nearest.
int64_t saturated(Exact number, unsigned bits, bool isSigned) {
  const Exact limit = Exact{1} << (isSigned ? bits - 1 : bits);
  return static_cast<int64_t>(std::clamp(number, isSigned ? -limit : 0, limit - 1));
}

uint64_t withBitsReversed(uint64_t x, unsigned width) {
  uint64_t reversed = 0;
  for (unsigned bit = 0; bit < width; bit++) reversed = reversed << 1 | (x >> bit & 1);
  return reversed;
}

// IEEE 754's binary16.
constexpr int halfFractionBits = 10;
constexpr int halfLeastExponent = -14;
constexpr uint32_t halfSign = 0x8000;
constexpr uint32_t halfInfinity = 0x7C00;
constexpr uint32_t halfQuiet = 0x200;

uint32_t floatBitsOfHalf(uint32_t half) {
  const uint32_t sign = (half & halfSign) << 16;
  const uint32_t fraction = half & (2 * halfQuiet - 1);
  const int exponent = static_cast<int>((half & halfInfinity) >> halfFractionBits);
  if ((half & halfInfinity) == halfInfinity)
    return sign | std::bit_cast<uint32_t>(HUGE_VALF) | (fraction != 0 ? fraction | halfQuiet : 0) << 13;
  const auto digits = static_cast<float>(exponent == 0 ? fraction : fraction + 2 * halfQuiet);
  return sign | std::bit_cast<uint32_t>(
                    std::ldexp(digits, std::max(exponent - 1, 0) + halfLeastExponent - halfFractionBits));
}

uint64_t halfOf(double number) {
  const uint64_t sign = std::signbit(number) ? halfSign : 0;
  if (std::isnan(number))
    return sign | halfInfinity | halfQuiet | (std::bit_cast<uint64_t>(number) >> 42 & (halfQuiet - 1));
  if (std::fabs(number) >= 0x1p16) return sign | halfInfinity;
  const int exponent = std::ilogb(std::max(std::fabs(number), 0x1p-14));
  const auto digits =
      static_cast<uint64_t>(roundeven(std::ldexp(std::fabs(number), halfFractionBits - exponent)));
  // The leading digit, and any carry out of it, add to the exponent.
  return sign | ((static_cast<uint64_t>(exponent - halfLeastExponent) << halfFractionBits) + digits);
}

std::optional<int64_t> onIntegers(Opcode opcode, Type result, const Operand& a, const Operand& b) {
  const uint64_t x = unsignedOf(a);
  const uint64_t y = unsignedOf(b);
  const unsigned width = bitsOf(a.type);
  switch (opcode) {
    case Add: return x + y;
    case Sub: return x - y;
    case Mul: return x * y;
    case And: return x & y;
    case Or: return x | y;
    case Xor: return x ^ y;
    case Shl: return x << (y % bitsOf(result));
    case Shr: return x >> (y % bitsOf(result));
    case Sar: return a.value >> (y % bitsOf(result));
    case Neg: return -x;
    case Eq: return x == y;
    case Ne: return x != y;
    case Lt: return a.value < b.value;
    case Le: return a.value <= b.value;
    case Gt: return a.value > b.value;
    case Ge: return a.value >= b.value;
    case ULt: return x < y;
    case ULe: return x <= y;
    case UGt: return x > y;
    case UGe: return x >= y;
    case SExt: return a.value;
    case ZExt:
    case Trunc:
    case Bitcast: return x;
    case SToF: return bitsOfFloat(result, a.value);
    case UToF: return bitsOfFloat(result, x);
    case MulHigh:
    case UMulHigh: return multiplyHigh(opcode == MulHigh, a, b);
    case Rotl: return x << (y % width) | x >> ((width - y % width) % width);
    case Rotr: return x >> (y % width) | x << ((width - y % width) % width);
    case Min: return std::min(a.value, b.value);
    case Max: return std::max(a.value, b.value);
    case UMin: return std::min(x, y);
    case UMax: return std::max(x, y);
    case AddSat: return saturated(Exact{a.value} + b.value, width, true);
    case SubSat: return saturated(Exact{a.value} - b.value, width, true);
    case UAddSat: return saturated(Exact{x} + y, width, false);
    case USubSat: return saturated(Exact{x} - y, width, false);
    case TruncSat:
    case TruncUSat: return saturated(a.value, bitsOf(result), opcode == TruncSat);
    case UTruncSat: return saturated(x, bitsOf(result), false);
    case UAverage: return static_cast<int64_t>((Exact{x} + y + 1) >> 1);
    case Abs: return a.value < 0 ? -x : x;
    case BitReverse: return withBitsReversed(x, width);
    case FromHalf: return floatBitsOfHalf(static_cast<uint32_t>(x));
    case BSwap: return __builtin_bswap64(x) >> (64 - width);
    case Clz: return width - std::bit_width(x);
    case Ctz: return std::min<int64_t>(std::countr_zero(x), width);
    case Popcount: return std::popcount(x);
    default: return divide(opcode, a, b);
  }
}

std::optional<int64_t> toInteger(double number, unsigned bits, bool isSigned) {
  const double whole = std::trunc(number);
  const double limit = std::ldexp(1, static_cast<int>(isSigned ? bits - 1 : bits));
  const bool isInRange = whole >= (isSigned ? -limit : 0) && whole < limit;
  if (!isInRange) return std::nullopt;
  return isSigned ? static_cast<int64_t>(whole) : static_cast<int64_t>(static_cast<uint64_t>(whole));
}

double extremeOf(Opcode opcode, double x, double y) {
  if (std::isunordered(x, y)) {
    const bool prefersNumber = (opcode == Min || opcode == Max) && std::isnan(x) != std::isnan(y);
    return !prefersNumber ? x + y : std::isnan(x) ? y : x;
  }
  const bool isLess = x == y ? std::signbit(x) : x < y;
  return isLess == (opcode == Min || opcode == Minimum) ? x : y;
}

std::optional<int64_t> onFloats(Opcode opcode, Type result, const Operand& a, const Operand& b) {
  const double x = floatOf(a);
  const double y = floatOf(b);
  switch (opcode) {
    case Add: return bitsOfFloat(result, x + y);
    case Sub: return bitsOfFloat(result, x - y);
    case Mul: return bitsOfFloat(result, x * y);
    case Div: return bitsOfFloat(result, x / y);
    case Neg: return static_cast<uint64_t>(a.value) ^ (uint64_t{1} << (bitsOf(result) - 1));
    case Eq: return x == y;
    case Ne: return x != y;
    case Lt: return x < y;
    case Le: return x <= y;
    case Gt: return x > y;
    case Ge: return x >= y;
    case Ordered: return !std::isunordered(x, y);
    case Unordered: return std::isunordered(x, y);
    case FToS:
    case FToU: return toInteger(x, bitsOf(result), opcode == FToS);
    case FToSSat:
    case FToUSat:
      if (std::isnan(x)) return 0;
      return saturated(static_cast<Exact>(std::clamp(x, -0x1p65, 0x1p65)), bitsOf(result), opcode == FToSSat);
    case ToHalf: return halfOf(x);
    case Min:
    case Max:
    case Minimum:
    case Maximum: return bitsOfFloat(result, extremeOf(opcode, x, y));
    case CopySign:
      return zeroExtend(a.value, bitsOf(result) - 1) | uint64_t{std::signbit(y)} << (bitsOf(result) - 1);
    case Floor: return bitsOfFloat(result, std::floor(x));
    case Ceil: return bitsOfFloat(result, std::ceil(x));
    case RoundZero: return bitsOfFloat(result, std::trunc(x));
    case RoundEven: return bitsOfFloat(result, roundeven(x));
    case RoundAway: return bitsOfFloat(result, std::round(x));
    case Rint: return bitsOfFloat(result, std::nearbyint(x));
    case Bitcast: return a.value;
    case FAbs: return zeroExtend(a.value, bitsOf(result) - 1);
    // The library would set errno, which an interpreted program can see.
    case Sqrt: return bitsOfFloat(result, x < 0 ? NAN : std::sqrt(x));
    default: return bitsOfFloat(result, x);
  }
}

// In its own type: a sum of an exact product can be rounded wrongly by way of a double.
int64_t multiplyAndAdd(Type type, double x, double y, double z) {
  if (type == Type::F64) return bitsOfFloat(type, std::fma(x, y, z));
  return bitsOfFloat(type, std::fma(static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)));
}

CheckedOutcome checkedOnConstants(Opcode opcode, const Operand& a, const Operand& b, bool carry) {
  __extension__ using Wrapping = unsigned __int128;
  const auto widened = [&](const Operand& it) {
    return isSignedOperation(opcode) ? static_cast<Wrapping>(it.value) : Wrapping{unsignedOf(it)};
  };
  const Wrapping term = widened(b) + (carry ? 1 : 0);
  const Opcode operation = uncheckedOf(opcode);
  const Wrapping exact = operation == Add   ? widened(a) + term
                         : operation == Sub ? widened(a) - term
                                            : widened(a) * term;
  const Operand value = Operand::constant(a.type, static_cast<int64_t>(exact));
  return {value, widened(value) != exact};
}

}  // namespace

std::optional<CheckedOutcome> evaluateChecked(Opcode opcode, std::span<const Operand> operands) {
  if (takesCarry(opcode) && !operands[2].isImmediate()) return std::nullopt;
  const bool carry = takesCarry(opcode) && operands[2].value != 0;
  const bool swaps =
      operands[0].isImmediate() && !operands[1].isImmediate() && has(opcode, traits::Commutative);
  const Operand& a = operands[swaps ? 1 : 0];
  const Operand& b = operands[swaps ? 0 : 1];
  if (!b.isImmediate()) return std::nullopt;
  if (a.isImmediate()) return checkedOnConstants(opcode, a, b, carry);
  const bool multiplies = uncheckedOf(opcode) == Mul;
  if (!carry && b.value == (multiplies ? 1 : 0)) return CheckedOutcome{a};
  if (multiplies && b.value == 0) return CheckedOutcome{b};
  return std::nullopt;
}

std::optional<Operand> evaluate(Opcode opcode, Type result, std::span<const Operand> operands) {
  const Operand& a = operands.front();
  if (opcode == Select) return operands[a.value != 0 ? 1 : 2];
  if (opcode == Fma)
    return Operand::constant(result,
                             multiplyAndAdd(result, floatOf(a), floatOf(operands[1]), floatOf(operands[2])));
  const auto value = (isFloat(a.type) ? onFloats : onIntegers)(opcode, result, a, operands.back());
  if (!value) return std::nullopt;
  return Operand::constant(result, *value);
}

BlockId knownSuccessor(Opcode opcode, std::span<const Operand> operands) {
  if (opcode == Jump) return operands[0].block();
  if (isConditionalJump(opcode) && operands[1] == operands[2]) return operands[1].block();
  if ((opcode != Switch && !isConditionalJump(opcode)) || !operands[0].isImmediate()) return {};
  if (opcode == Switch) {
    for (size_t i = 2; i < operands.size(); i += 2) {
      if (!operands[i].isImmediate()) return {};
      if (operands[i].value == operands[0].value) return operands[i + 1].block();
    }
    return operands[1].block();
  }
  const Operand value = Operand::immediate(Type::I64, operands[0].value);
  return operands[onIntegers(comparisonOf(opcode), Type::I64, value, value.withValue(0)) != 0 ? 1 : 2]
      .block();
}

}  // namespace usm::portable
