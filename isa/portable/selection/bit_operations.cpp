// Each operation is first made one on a whole register, which is then either the hardware's or a sequence
// without branches. Those sequences are the usual ones, as in Warren's "Hacker's Delight".
#include "isa/portable/selection/bit_operations.h"

#include "isa/portable/expansion/bit_tricks.h"

namespace usm::portable {
namespace {

struct BitLowering {
  // With arbitrary bits above its own.
  static Operand whole(const Operand& value) { return value.withType(containerOf(value.type)); }

  // Raising one factor to the top of the word raises the wanted bits into the product's upper word.
  Operand multiplyHigh(Opcode opcode, const Operand& left, const Operand& right) const {
    const unsigned width = bitsOf(left.type);
    const Operand factor = builder.extend(right, Type::I64, opcode == MulHigh);
    if (width > 32)
      return builder.binary(opcode, width == 64 ? left : builder.binary(Shl, whole(left), 64 - width),
                            factor);
    const Operand product = builder.binary(Mul, builder.extend(left, Type::I64, opcode == MulHigh), factor);
    return builder.binary(Shr, product, width);
  }

  // For a count of zero, the right shift gives either zero or the value, and both do no harm.
  Operand rotate(const Operand& value, const Operand& count) const {
    if (count.isImmediate() && count.value == 0) return value;
    if (value.type == containerOf(value.type) && machine.isNative(Rotl, value.type))
      return builder.binary(Rotl, value, count);
    const Operand width = Operand::immediate(Type::I32, bitsOf(value.type));
    const Operand rest = count.isImmediate() ? width.withValue(width.value - count.value)
                                             : builder.binary(Sub, width, count.withType(Type::I32));
    const Operand bits = builder.widen(value, false);
    const Operand raised = builder.binary(Shl, bits, count);
    return builder.binary(Or, raised, builder.binary(Shr, bits, rest));
  }

  Operand swapWholeBytes(Operand value) const {
    if (machine.isNative(BSwap, value.type)) return builder.compute(BSwap, value.type, {value});
    const unsigned half = bitsOf(value.type) / 2;
    for (unsigned length = 8; length < half; length *= 2) value = swapFields(builder, value, length);
    return rotate(value, Operand::immediate(Type::I32, half));
  }

  Operand swapBytes(const Operand& value) const {
    if (isIntegerUpTo(value.type, 16)) return value.type == Type::I8 ? value : rotate(value, word(8));
    const Operand swapped = swapWholeBytes(whole(value));
    return swapped.type == value.type ? swapped : builder.binary(Shr, swapped, spareBits(value));
  }

  // One multiplication sums the counts of all bytes.
  Operand countOnes(const Operand& value) const {
    if (machine.isNative(Popcount, value.type)) return builder.compute(Popcount, value.type, {value});
    const Operand sums = countOnesOfBytes(builder, value);
    return builder.binary(Shr, builder.binary(Mul, sums, 0x0101010101010101), bitsOf(sums.type) - 8);
  }

  Operand countLeadingZeros(const Operand& value) const {
    Operand bits = builder.widen(value, false);
    if (machine.isNative(Clz, bits.type)) {
      const Operand count = builder.compute(Clz, bits.type, {bits});
      return bits.type == value.type ? count : builder.binary(Sub, count, spareBits(value));
    }
    bits = smearRight(builder, bits, bitsOf(value.type));
    return builder.binary(Sub, Operand::immediate(bits.type, bitsOf(value.type)), countOnes(bits));
  }

  // A one just above a narrow value ends the count there.
  Operand countTrailingZeros(const Operand& value) const {
    const Operand bits =
        spareBits(value) == 0
            ? value
            : builder.binary(Or, whole(value), static_cast<int64_t>(uint64_t{1} << bitsOf(value.type)));
    if (machine.isNative(Ctz, bits.type)) return builder.compute(Ctz, bits.type, {bits});
    return countOnes(trailingZerosOf(builder, bits));
  }

  static unsigned spareBits(const Operand& value) {
    return bitsOf(containerOf(value.type)) - bitsOf(value.type);
  }

  const LoweringBuilder& builder;
  const TargetMachine& machine;
};

}  // namespace

Operand lowerBitOperation(const LoweringBuilder& builder, const TargetMachine& machine, Opcode opcode,
                          const Operand& value, const Operand& second) {
  const BitLowering lowering{builder, machine};
  switch (opcode) {
    case Rotl: return lowering.rotate(value, second);
    case BSwap: return lowering.swapBytes(value);
    case Clz: return lowering.countLeadingZeros(value);
    case Ctz: return lowering.countTrailingZeros(value);
    case Popcount: return lowering.countOnes(builder.widen(value, false));
    default: return lowering.multiplyHigh(opcode, value, second);
  }
}

}  // namespace usm::portable
