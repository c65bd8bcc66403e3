// Division. A signed one works on magnitudes. libgcc has no routine for more than two words.
#include <algorithm>

#include "isa/portable/wide/arithmetic.h"

namespace usm::portable {
namespace {

constexpr unsigned halfWordBits = 32;

// Of a constant that is a power of two.
std::optional<unsigned> logarithmOf(const Words& value) {
  std::optional<unsigned> position;
  for (size_t i = 0; i < value.size(); i++) {
    if (isConstant(value[i], 0)) continue;
    const uint64_t bits = zeroExtend(value[i].value, bitsOf(value[i].type));
    if (position || !value[i].isImmediate() || !std::has_single_bit(bits)) return std::nullopt;
    position = static_cast<unsigned>(64 * i) + static_cast<unsigned>(std::countr_zero(bits));
  }
  return position;
}

bool isHalfWordConstant(const Words& value) {
  return value[0].isImmediate() && value[0].value > 0 && value[0].value >> halfWordBits == 0 &&
         std::all_of(value.begin() + 1, value.end(), [](const Operand& it) { return isConstant(it, 0); });
}

}  // namespace

// Short division, with half a word for a digit, so that each step is the division of one word.
WideArithmetic::Division WideArithmetic::divideByHalfWord(Words dividend, int64_t divisor) const {
  Operand rest = word(0);
  const auto step = [&](const Operand& digits) {
    const Operand part = apply(Or, apply(Shl, rest, halfWordBits), digits);
    const Operand quotient = apply(UDiv, part, divisor);
    rest = apply(Sub, part, apply(Mul, quotient, divisor));
    return quotient;
  };
  for (auto each = dividend.rbegin(); each != dividend.rend(); ++each) {
    if (isConstant(rest, 0)) {
      *each = step(*each);
      continue;
    }
    const Operand upper = apply(Shl, step(apply(Shr, *each, halfWordBits)), halfWordBits);
    *each = apply(Or, upper, step(apply(And, *each, UINT32_MAX)));
  }
  return {std::move(dividend), {rest}};
}

// The dividend is shifted into the remainder above it, and the quotient's bits take its place. The remainder
// is never more than the bits that have entered it, so it cannot overflow.
WideArithmetic::Division WideArithmetic::divideBitByBit(const Words& dividend, const Words& divisor) {
  const auto count = static_cast<ptrdiff_t>(dividend.size());
  Words initial = dividend;
  initial.resize(2 * dividend.size(), word(0));
  initial.push_back(word(widthOf(dividend)));
  const Loop loop = beginLoop(initial);
  const Words both(loop.variables.begin(), loop.variables.end() - 1);
  Words next = sum(AddCarry, both, both).value;
  const Words entered(next.begin() + count, next.end());
  const Checked reduced = sum(SubBorrow, entered, divisor);
  const Words remainder = chosen(reduced.flag, entered, reduced.value);
  next[0] = apply(Or, next[0], apply(Xor, reduced.flag, 1));
  std::ranges::copy(remainder, next.begin() + count);
  next.push_back(apply(Sub, loop.variables.back(), 1));
  endLoop(loop, next, next.back());
  return {{next.begin(), next.begin() + count}, remainder};
}

// Of whole words. The results may have fewer.
WideArithmetic::Division WideArithmetic::divideUnsigned(const Words& dividend, const Words& divisor) {
  if (const auto shift = logarithmOf(divisor)) {
    const Words mask = sum(SubBorrow, divisor, wordsOfConstant(widthOf(divisor), 1)).value;
    return {shifted(Shr, dividend, word(*shift)), bitwise(And, dividend, mask)};
  }
  if (isHalfWordConstant(divisor)) return divideByHalfWord(dividend, divisor[0].value);
  return divideBitByBit(dividend, divisor);
}

std::optional<Words> WideArithmetic::divided(Opcode opcode, const Words& left, const Words& right) {
  const unsigned bits = widthOf(left);
  const bool isSigned = isSignedOperation(opcode);
  const bool wantsQuotient = opcode == Div || opcode == UDiv;
  if (isOneWord(left, false) && isOneWord(right, false))
    return resized({apply(wantsQuotient ? UDiv : URem, left[0], right[0])}, bits);
  if (bits <= libraryWidth && !std::ranges::all_of(right, &Operand::isImmediate)) return std::nullopt;
  const Operand rightSign = isSigned ? signOf(right.back()) : word(0);
  const Words divisor = inWholeWords(withSign(right, rightSign));
  if (bits <= libraryWidth && !logarithmOf(divisor) && !isHalfWordConstant(divisor)) return std::nullopt;
  const Operand leftSign = isSigned ? signOf(left.back()) : word(0);
  const Division division = divideUnsigned(inWholeWords(withSign(left, leftSign)), divisor);
  const Words magnitude = resized(wantsQuotient ? division.quotient : division.remainder, bits);
  return withSign(magnitude, wantsQuotient ? apply(Xor, leftSign, rightSign) : leftSign);
}

// The digits are written backwards. The minus sign is always written too, and left out of the string if
// there is none.
Operand WideArithmetic::decimalText(const Words& value) {
  constexpr unsigned leastBitsPerDigit = 3;
  const Operand sign = signOf(value.back());
  Words initial = inWholeWords(withSign(value, sign));
  const uint64_t length = widthOf(initial) / leastBitsPerDigit + 2;
  const Operand end = offset(scratch(length + 1), length);
  store(end, 0, Operand::immediate(Type::I8, 0));
  initial.push_back(end);
  const Loop loop = beginLoop(initial);
  const Division division = divideByHalfWord({loop.variables.begin(), loop.variables.end() - 1}, 10);
  const Operand place = apply(Add, loop.variables.back(), -1);
  store(place, 0, resize(apply(Add, division.remainder[0], '0'), Type::I8));
  Words next = division.quotient;
  next.push_back(place);
  endLoop(loop, next, anyBit(division.quotient));
  store(apply(Add, place, -1), 0, Operand::immediate(Type::I8, '-'));
  return apply(Add, place, sign);
}

}  // namespace usm::portable
