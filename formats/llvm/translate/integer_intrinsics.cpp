#include "formats/llvm/translate/integer_intrinsics.h"

namespace usm::llvm {
namespace {

using namespace portable;

Operand reverseBitsOfBytes(const Emitter& out, Operand bytes) {
  for (const auto& [length, mask] :
       {std::pair{1, 0x5555555555555555}, {2, 0x3333333333333333}, {4, 0x0F0F0F0F0F0F0F0F}}) {
    const Operand upper = out.binary(And, out.binary(Shr, bytes, length), mask);
    bytes = out.binary(Or, out.binary(Shl, out.binary(And, bytes, mask), length), upper);
  }
  return bytes;
}

// The unsigned count modulo its own width, in at most 64 bits.
Operand moduloWidth(const Emitter& out, const Operand& count) {
  const unsigned bits = bitsOf(count.type);
  const Type type = isWide(count.type) ? Type::I64 : count.type;
  if (count.isImmediate() && (count.value >= 0 || !isWide(count.type)))
    return Operand::constant(type, static_cast<int64_t>(zeroExtend(count.value, bitsOf(type)) % bits));
  if (std::has_single_bit(bits)) return out.binary(And, out.resize(count, type), bits - 1);
  return out.resize(out.binary(URem, count, bits), type);
}

}  // namespace

std::array<Operand, 2> withOverflow(const Emitter& out, Opcode opcode, const Operand& left,
                                    const Operand& right) {
  const std::array results{out.temporary(left.type), out.temporary(Type::I1)};
  out.add(opcode, std::span<const Operand>(results), {left, right});
  return results;
}

Operand saturating(const Emitter& out, Opcode opcode, const Operand& left, const Operand& right) {
  const Type type = left.type;
  Operand limit = Operand::constant(type, opcode == USubOverflow ? 0 : -1);
  if (isSignedOperation(opcode)) {
    const Operand largest =
        isWide(type) ? out.binary(Shr, limit, 1) : out.constant(type, (Bits128{1} << (bitsOf(type) - 1)) - 1);
    limit = out.binary(Xor, out.signOf(left), largest);
  }
  // Last, so that a selector finds the flag next to its reader.
  const auto [result, overflows] = withOverflow(out, opcode, left, right);
  return out.select(overflows, limit, result);
}

Operand magnitude(const Emitter& out, const Operand& integer) {
  const Operand sign = out.signOf(integer);
  return out.binary(Sub, out.binary(Xor, integer, sign), sign);
}

Operand reverseBits(const Emitter& out, const Operand& integer) {
  const unsigned bits = bitsOf(integer.type);
  const Type whole = integerType(static_cast<unsigned>(alignUp(bits, isWide(integer.type) ? 64 : 8)));
  Operand reversed = out.compute(BSwap, whole, {out.resize(integer, whole)});
  if (isWide(whole)) {
    std::vector<Operand> words = out.split(reversed);
    for (Operand& each : words) each = reverseBitsOfBytes(out, each);
    reversed = out.join(whole, words);
  } else {
    reversed = reverseBitsOfBytes(out, reversed);
  }
  return out.resize(out.binary(Shr, reversed, bitsOf(whole) - bits), integer.type);
}

Operand funnelShift(const Emitter& out, bool isLeft, const Operand& high, const Operand& low,
                    const Operand& count) {
  const unsigned bits = bitsOf(high.type);
  if (bits == 1) return isLeft ? high : low;
  // Negating a count keeps it right modulo a width that is a power of two.
  if (high == low && !isWide(high.type) && (isLeft || std::has_single_bit(bits)))
    return out.binary(Rotl, high, isLeft ? count : out.compute(Neg, count.type, {count}));
  const Operand& kept = isLeft ? high : low;
  const Operand& entering = isLeft ? low : high;
  const Opcode forwards = isLeft ? Shl : Shr;
  const Opcode backwards = isLeft ? Shr : Shl;
  const Operand distance = moduloWidth(out, count);
  if (distance.isImmediate()) {
    const auto known = static_cast<int64_t>(zeroExtend(distance.value, bitsOf(distance.type)));
    if (known == 0) return kept;
    const Operand rest = out.binary(backwards, entering, bits - known);
    return out.binary(Or, out.binary(forwards, kept, distance), rest);
  }
  // In two steps, because no shift may be by the whole width.
  const Operand complement = out.binary(Sub, Operand::constant(distance.type, bits - 1), distance);
  const Operand rest = out.binary(backwards, out.binary(backwards, entering, 1), complement);
  return out.binary(Or, out.binary(forwards, kept, distance), rest);
}

}  // namespace usm::llvm
