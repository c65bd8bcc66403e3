#include "formats/llvm/translate/integer_intrinsics.h"

#include <algorithm>

#include "isa/portable/evaluate.h"

namespace usm::llvm {
namespace {

using namespace portable;
using Words = Integers::Words;

constexpr Bits128 allOnes = ~Bits128{0};

// The product fits if its upper half only extends the lower one.
Checked multiplyChecked(const Integers& integers, bool isSigned, const Number& left, const Number& right) {
  if (!left.type->isWide()) {
    const Number result = integers.binary(Mul, left, right);
    const Number upper = integers.binary(isSigned ? MulHigh : UMulHigh, left, right);
    return {result, integers.compare(Ne, upper, isSigned ? integers.signOf(result) : numberOf(left.type, 0))};
  }
  const unsigned twice = 2 * left.bits();
  const Number wider = integers.resize(left, twice, isSigned);
  const Number product = integers.binary(Mul, wider, integers.resize(right, twice, isSigned));
  const Number result = integers.resize(product, left.bits());
  return {result, integers.compare(Ne, product, integers.resize(result, twice, isSigned))};
}

Operand reverseBitsOfBytes(const Emitter& out, Operand bytes) {
  for (const auto& [length, mask] :
       {std::pair{1, 0x5555555555555555}, {2, 0x3333333333333333}, {4, 0x0F0F0F0F0F0F0F0F}}) {
    const Operand upper = out.binary(And, out.binary(Shr, bytes, length), mask);
    bytes = out.binary(Or, out.binary(Shl, out.binary(And, bytes, mask), length), upper);
  }
  return bytes;
}

// By Horner's rule over the parts, which needs no wide division.
Number moduloWidth(const Integers& integers, const Number& count) {
  const Emitter& out = integers.out;
  const unsigned bits = count.bits();
  const auto apply = [&](Opcode opcode, const Operand& left, const Operand& right) {
    if (!left.isImmediate() || !right.isImmediate()) return out.binary(opcode, left, right);
    return evaluate(opcode, Type::I64, std::array{left, right}).value();
  };
  const auto reduce = [&](const Operand& part) {
    return apply(URem, out.resize(part, Type::I64), word(bits));
  };
  const Operand base = word(static_cast<int64_t>((Bits128{1} << 64) % bits));
  Words parts = integers.partsOf(count);
  if (std::has_single_bit(bits)) parts.resize(1);
  Operand rest = reduce(parts.back());
  for (size_t i = parts.size() - 1; i-- > 0;) {
    const Operand raised = apply(Mul, rest, base);
    rest = reduce(apply(Add, raised, reduce(parts[i])));
  }
  return integers.resize({out.types.integer(64), rest}, bits);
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
  if (!isSigned)
    return integers.select(overflows, integers.constant(left.type, opcode == Add ? allOnes : 0), result);
  const Number least = integers.binary(Shl, integers.constant(left.type, 1), left.bits() - 1);
  const Number largest = integers.binary(Xor, least, allOnes);
  return integers.select(overflows, integers.binary(Xor, integers.signOf(left), largest), result);
}

// A run of zeros goes on into the next part only if it fills this one.
Number countBits(const Integers& integers, Opcode opcode, const Number& number) {
  const Emitter& out = integers.out;
  if (!number.type->isWide()) return {number.type, out.compute(opcode, number.low.type, {number.low})};
  Words parts = integers.partsOf(number);
  if (opcode == Ctz) std::ranges::reverse(parts);
  Operand total;
  for (const Operand& part : parts) {
    const Operand count = out.resize(out.compute(opcode, part.type, {part}), Type::I64);
    const Operand sum = total.isNone() ? count : out.binary(Add, total, count);
    total = total.isNone() || opcode == Popcount ? sum : out.select(part, count, sum);
  }
  return integers.resize({out.types.integer(64), total}, number.bits());
}

Number reverse(const Integers& integers, const Number& number, bool reversesBits) {
  const Emitter& out = integers.out;
  const auto wholeBits = static_cast<unsigned>(alignUp(number.bits(), number.type->isWide() ? 64 : 8));
  Words words = integers.partsOf(integers.resize(number, wholeBits));
  std::ranges::reverse(words);
  for (Operand& each : words) {
    each = out.compute(BSwap, each.type, {each});
    if (reversesBits) each = reverseBitsOfBytes(out, each);
  }
  const Number whole = integers.fromWords(out.types.integer(wholeBits), std::move(words));
  if (wholeBits == number.bits()) return whole;
  return integers.resize(integers.binary(Shr, whole, wholeBits - number.bits()), number.bits());
}

Number funnelShift(const Integers& integers, bool isLeft, const Number& high, const Number& low,
                   const Number& count) {
  const unsigned bits = high.bits();
  if (bits == 1) return isLeft ? high : low;
  // Negating a count keeps it right modulo a width that is a power of two.
  if (!high.type->isWide() && high.low == low.low && (isLeft || std::has_single_bit(bits))) {
    const Number distance =
        isLeft ? count : Number{count.type, integers.out.compute(Neg, count.low.type, {count.low})};
    return integers.binary(Rotl, high, distance);
  }
  const Number& kept = isLeft ? high : low;
  const Number& entering = isLeft ? low : high;
  const Opcode forwards = isLeft ? Shl : Shr;
  const Opcode backwards = isLeft ? Shr : Shl;
  const Number distance = moduloWidth(integers, count);
  if (distance.low.isImmediate()) {
    const uint64_t known = zeroExtend(distance.low.value, bitsOf(distance.low.type));
    if (known == 0) return kept;
    const Number rest = integers.binary(backwards, entering, bits - known);
    return integers.binary(Or, integers.binary(forwards, kept, distance), rest);
  }
  // In two steps, because no shift may be by the whole width.
  const Number complement = integers.binary(Sub, integers.constant(high.type, bits - 1), distance);
  const Number rest = integers.binary(backwards, integers.binary(backwards, entering, 1), complement);
  return integers.binary(Or, integers.binary(forwards, kept, distance), rest);
}

}  // namespace usm::llvm
