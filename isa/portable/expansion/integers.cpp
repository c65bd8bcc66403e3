#include "isa/portable/expansion/bit_tricks.h"
#include "isa/portable/expansion/expansion.h"

namespace usm::portable {
namespace {

struct IntegerExpansion : Builder {
  Operand extreme(Opcode opcode, const Operand& left, const Operand& right) const {
    static constexpr ByOpcode<Opcode> comparisons{{Min, Lt}, {Max, Gt}, {UMin, ULt}, {UMax, UGt}};
    return select(binary(comparisons[opcode], left, right), left, right);
  }

  Operand signOf(const Operand& value) const { return binary(Sar, value, laneBitsOf(value.type) - 1); }

  Operand absolute(const Operand& value) const {
    const Operand sign = signOf(value);
    return binary(Sub, binary(Xor, value, sign), sign);
  }

  // A sum overflows if its sign differs from those of both terms, and then it should have had the first's.
  Operand saturatingSum(Opcode opcode, const Operand& left, const Operand& right) const {
    const Operand wrapped = binary(opcode == AddSat ? Add : Sub, left, right);
    const Operand changed = binary(Xor, wrapped, left);
    const Operand overflow = binary(And, changed, binary(Xor, opcode == AddSat ? wrapped : left, right));
    const Operand highest = lowBits(*this, left.type, laneBitsOf(left.type) - 1);
    const Operand limit = binary(Xor, signOf(left), highest);
    return select(binary(Lt, overflow, 0), limit, wrapped);
  }

  Operand average(const Operand& left, const Operand& right) const {
    const Operand either = binary(Or, left, right);
    if (laneBitsOf(left.type) == 1) return either;
    return binary(Sub, either, binary(Shr, binary(Xor, left, right), 1));
  }

  Operand saturatingTrunc(Opcode opcode, Type type, Operand value) const {
    const unsigned bits = laneBitsOf(type) - (opcode == TruncSat ? 1 : 0);
    if (opcode == TruncSat) value = binary(Max, value, allButLowBits(*this, value.type, bits));
    if (opcode == TruncUSat) value = binary(Max, value, 0);
    return resize(binary(opcode == UTruncSat ? UMin : Min, value, lowBits(*this, value.type, bits)), type);
  }

  Operand rotateRight(const Operand& value, Operand count) const {
    const unsigned width = laneBitsOf(value.type);
    if (count.isImmediate()) {
      const uint64_t distance = zeroExtend(count.value, bitsOf(count.type)) % width;
      return binary(Rotl, value, Operand::immediate(Type::I32, static_cast<int64_t>(width - distance)));
    }
    if (isIntegerBelow(count.type, 32)) count = resize(count, Type::I32);
    if (std::has_single_bit(width)) return binary(Rotl, value, unary(Neg, count));
    return binary(Rotl, value,
                  binary(Sub, Operand::immediate(count.type, width), binary(URem, count, width)));
  }

  Operand reverseBits(const Operand& value) const {
    const unsigned width = laneBitsOf(value.type);
    if (width == 1) return value;
    const unsigned room = std::max(8U, std::bit_ceil(width));
    Operand bits = resize(value, withLanesOf(value.type, integerType(room)));
    if (room > 8) bits = unary(BSwap, bits);
    for (const unsigned length : {4U, 2U, 1U}) bits = swapFields(*this, bits, length);
    return resize(binary(Shr, bits, room - width), value.type);
  }
};

}  // namespace

// No immediate has more than 63 bits that differ from its sign.
Operand lowBits(const Builder& builder, Type type, unsigned count) {
  if (count < 64) return builder.constant(type, static_cast<int64_t>((uint64_t{1} << count) - 1));
  return builder.binary(Shr, builder.constant(type, -1), laneBitsOf(type) - count);
}

Operand allButLowBits(const Builder& builder, Type type, unsigned count) {
  if (count < 64) return builder.constant(type, static_cast<int64_t>(UINT64_MAX << count));
  return builder.binary(Shl, builder.constant(type, -1), count);
}

Operand expandOperation(const Builder& builder, Opcode opcode, Type result, const Operand& first,
                        const Operand& second) {
  if (hasFloatLanes(result) || hasFloatLanes(first.type))
    return expandFloatOperation(builder, opcode, result, first, second);
  const IntegerExpansion out{builder};
  switch (opcode) {
    case Rotr: return out.rotateRight(first, second);
    case AddSat:
    case SubSat: return out.saturatingSum(opcode, first, second);
    case UAddSat: return out.binary(Add, out.binary(UMin, first, out.binary(Xor, second, -1)), second);
    case USubSat: return out.binary(Sub, out.binary(UMax, first, second), second);
    case UAverage: return out.average(first, second);
    case Abs: return out.absolute(first);
    case BitReverse: return out.reverseBits(first);
    case TruncSat:
    case UTruncSat:
    case TruncUSat: return out.saturatingTrunc(opcode, result, first);
    default: return out.extreme(opcode, first, second);
  }
}

}  // namespace usm::portable
