#include "formats/llvm/integer_intrinsics.h"

namespace usm::llvm {
namespace {

using namespace portable;

constexpr Bits128 allOnes = ~Bits128{0};

Bits128 largest(unsigned bits, bool isSigned) { return allOnes >> (128 - bits) >> (isSigned ? 1 : 0); }

// Runs of `length` ones and of as many zeros, in turn, from the lowest bit.
int64_t stripes(unsigned length) { return static_cast<int64_t>(UINT64_MAX / ((uint64_t{1} << length) + 1)); }

Operand productOverflows128(const Integers& integers, const Number& left, const Number& right) {
  const Emitter& out = integers.out;
  const Operand leftIsBig = out.binary(Ne, left.high, 0);
  const Operand bothAreBig = out.binary(And, leftIsBig, out.binary(Ne, right.high, 0));
  // Otherwise one of the two cross products is zero.
  const Operand big = out.select(leftIsBig, left.high, right.high);
  const Number cross = integers.multiplyWords(big, out.select(leftIsBig, right.low, left.low));
  const Number carried{cross.type, integers.multiplyWords(left.low, right.low).high, word(0)};
  return out.binary(Or, bothAreBig, out.binary(Ne, integers.binary(Add, cross, carried).high, 0));
}

Checked multiplyChecked(const Integers& integers, bool isSigned, const Number& left, const Number& right) {
  const unsigned bits = left.bits();
  if (bits <= 64) {
    const unsigned twice = bits <= 32 ? 64 : 128;
    const Number wider = integers.resize(left, twice, isSigned);
    const Number product = integers.binary(Mul, wider, integers.resize(right, twice, isSigned));
    const Number result = integers.resize(product, bits);
    return {result, integers.compare(Ne, product, integers.resize(result, twice, isSigned))};
  }
  auto sizeOf = [&](const Number& number) {
    return integers.resize(isSigned ? magnitude(integers, number) : number, 128);
  };
  const std::array sizes{sizeOf(left), sizeOf(right)};
  Number limit = numberOf(sizes[0].type, largest(bits, isSigned));
  if (isSigned) {
    const Number isNegative = integers.flag(integers.compare(Lt, integers.binary(Xor, left, right), 0));
    limit = integers.binary(Add, limit, integers.resize(isNegative, 128));
  }
  const Operand exceeds = integers.compare(UGt, integers.binary(Mul, sizes[0], sizes[1]), limit);
  return {integers.binary(Mul, left, right),
          integers.out.binary(Or, exceeds, productOverflows128(integers, sizes[0], sizes[1]))};
}

// Sums neighbouring fields of 1, 2 and 4 bits, and then all bytes by one multiplication.
Operand onesInWord(const Emitter& out, const Operand& operand) {
  Operand sums = out.resize(operand, Type::I64);
  for (const unsigned length : {1U, 2U, 4U}) {
    const Operand upper = out.binary(And, out.binary(Shr, sums, length), stripes(length));
    sums = out.binary(Add, out.binary(And, sums, stripes(length)), upper);
  }
  return out.binary(Shr, out.binary(Mul, sums, 0x0101010101010101), 56);
}

Operand reverseWord(const Emitter& out, Operand operand, unsigned unit) {
  const unsigned half = bitsOf(operand.type) / 2;
  for (unsigned length = unit; length <= half; length *= 2) {
    auto masked = [&](const Operand& bits) {
      return length == half ? bits : out.binary(And, bits, stripes(length));
    };
    const Operand upper = masked(out.binary(Shr, operand, length));
    operand = out.binary(Or, out.binary(Shl, masked(operand), length), upper);
  }
  return operand;
}

}  // namespace

Checked withOverflow(const Integers& integers, Opcode opcode, bool isSigned, const Number& left,
                     const Number& right) {
  if (opcode == Mul) return multiplyChecked(integers, isSigned, left, right);
  const Number result = integers.binary(opcode, left, right);
  if (!isSigned) return {result, integers.compare(opcode == Add ? ULt : UGt, result, left)};
  // The result has moved the other way than the right operand's sign says.
  const Operand hasFallen = integers.compare(Lt, result, left);
  return {result, integers.out.binary(Xor, hasFallen, integers.compare(opcode == Add ? Lt : Gt, right, 0))};
}

Number saturating(const Integers& integers, Opcode opcode, bool isSigned, const Number& left,
                  const Number& right) {
  const auto [result, overflows] = withOverflow(integers, opcode, isSigned, left, right);
  Number bound = numberOf(left.type, opcode == Add ? allOnes : 0);
  if (isSigned)
    bound = integers.binary(Xor, integers.binary(Sar, left, left.bits() - 1), largest(left.bits(), true));
  return integers.select(overflows, bound, result);
}

Number magnitude(const Integers& integers, const Number& number) {
  const Number sign = integers.binary(Sar, number, number.bits() - 1);
  return integers.binary(Sub, integers.binary(Xor, number, sign), sign);
}

Number countOnes(const Integers& integers, const Number& number) {
  const Emitter& out = integers.out;
  Operand count = onesInWord(out, number.low);
  if (number.type->isWide()) count = out.binary(Add, count, onesInWord(out, number.high));
  return integers.resize({out.types.integer(64), count}, number.bits());
}

Number countLeadingZeros(const Integers& integers, const Number& number) {
  Number smeared = number;
  for (unsigned distance = 1; distance < number.bits(); distance *= 2) {
    smeared = integers.binary(Or, smeared, integers.binary(Shr, smeared, distance));
  }
  return countOnes(integers, integers.binary(Xor, smeared, allOnes));
}

Number countTrailingZeros(const Integers& integers, const Number& number) {
  const Number below = integers.binary(Sub, number, 1);
  return countOnes(integers, integers.binary(And, below, integers.binary(Xor, number, allOnes)));
}

Number reverse(const Integers& integers, const Number& number, unsigned unit) {
  const Emitter& out = integers.out;
  Number whole = integers.resize(number, std::bit_ceil(number.bits()));
  const Operand first = reverseWord(out, whole.low, unit);
  whole = whole.type->isWide() ? Number{whole.type, reverseWord(out, whole.high, unit), first}
                               : Number{whole.type, first};
  if (whole.bits() == number.bits()) return whole;
  return integers.resize(integers.binary(Shr, whole, whole.bits() - number.bits()), number.bits());
}

Number funnelShift(const Integers& integers, bool isLeft, const Number& high, const Number& low,
                   const Number& count) {
  const unsigned bits = high.bits();
  if (bits == 1) return isLeft ? high : low;
  const Number& kept = isLeft ? high : low;
  const Number& entering = isLeft ? low : high;
  const Opcode forwards = isLeft ? Shl : Shr;
  const Opcode backwards = isLeft ? Shr : Shl;
  if (count.low.isImmediate() && !count.type->isWide()) {
    const uint64_t distance = zeroExtend(count.low.value, bits) % bits;
    if (distance == 0) return kept;
    const Number rest = integers.binary(backwards, entering, bits - distance);
    return integers.binary(Or, integers.binary(forwards, kept, distance), rest);
  }
  const Number distance =
      std::has_single_bit(bits) ? integers.binary(And, count, bits - 1) : integers.binary(URem, count, bits);
  // In two steps, because no shift may be by the whole width.
  const Number complement = integers.binary(Sub, numberOf(high.type, bits - 1), distance);
  const Number rest = integers.binary(backwards, integers.binary(backwards, entering, 1), complement);
  return integers.binary(Or, integers.binary(forwards, kept, distance), rest);
}

}  // namespace usm::llvm
