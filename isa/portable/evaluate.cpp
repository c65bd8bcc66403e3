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
  __extension__ using Exact = unsigned __int128;
  const auto widened = [&](const Operand& it) {
    return isSignedOperation(opcode) ? static_cast<Exact>(it.value) : Exact{unsignedOf(it)};
  };
  const Exact term = widened(b) + (carry ? 1 : 0);
  const Opcode operation = uncheckedOf(opcode);
  const Exact exact = operation == Add   ? widened(a) + term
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
