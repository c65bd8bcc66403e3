#include "isa/portable/expansion/bit_tricks.h"
#include "isa/portable/expansion/expansion.h"
#include "isa/portable/vector/rules.h"

namespace usm::portable {
namespace {

struct ArithmeticSubstitute {
  Operand withSignBit(Opcode logic, const Operand& value) const {
    const Operand bits = out.reinterpret(value, withIntegerLanes(type));
    const Operand mask = (logic == And ? lowBits : allButLowBits)(out, bits.type, width - 1);
    return out.reinterpret(out.binary(logic, bits, mask), type);
  }

  Operand selectByScalar(const Operation& select) const {
    const Type full = withIntegerLanes(type);
    const Operand isSet =
        out.compute(Ne, laneTypeOf(full), {select[0], Operand::immediate(select[0].type, 0)});
    return out.compute(Blend, type, {out.splat(full, out.unary(Neg, isSet)), select[1], select[2]});
  }

  // In lanes of two bytes, the lower of which does not depend on the upper.
  Operand multiplyBytes(const Operand& left, const Operand& right) const {
    const Operand first = out.withLaneBits(left, 16);
    const Operand second = out.withLaneBits(right, 16);
    const Operand even = out.binary(And, out.binary(Mul, first, second), UINT8_MAX);
    const Operand upper = out.binary(Shr, first, 8);
    const Operand odd = out.binary(Mul, upper, out.binary(And, second, ~UINT8_MAX));
    return out.reinterpret(out.binary(Or, even, odd), type);
  }

  Operand multiplyHigh(Opcode opcode, const Operand& left, const Operand& right) const {
    // Reading a negative factor as unsigned adds the other factor to the upper half.
    if (const Opcode other = opcode == MulHigh ? UMulHigh : MulHigh; out.has(other, type)) {
      const Operand first = out.binary(And, out.binary(Sar, left, width - 1), right);
      const Operand second = out.binary(And, out.binary(Sar, right, width - 1), left);
      const Operand excess = out.binary(Add, first, second);
      return out.binary(opcode == MulHigh ? Sub : Add, out.binary(other, left, right), excess);
    }
    if (width == 64) return {};
    const Type wider = withLanesOf(type, integerType(2 * width));
    if (!out.has(Mul, wider)) return {};
    const Operand factor = out.resize(left, wider, opcode == MulHigh);
    const Operand product = out.binary(Mul, factor, out.resize(right, wider, opcode == MulHigh));
    return out.resize(out.binary(Shr, product, width), type);
  }

  // Where bytes cannot be shuffled freely, pairs of them can.
  Operand swapBytes(const Operand& value) const {
    if (width == 8) return value;
    const Operand bytes = VectorBuilder::anyValue(vectorType(Type::I8, 16));
    const unsigned unit = out.selects(Swizzle, bytes.type, {bytes, bytes}) ? 8 : 16;
    const Operand units =
        out.permute(out.withLaneBits(value, unit), [&](unsigned i) { return i ^ (width / unit - 1); });
    return out.reinterpret(unit == 8 ? units : out.binary(Rotl, units, 8), type);
  }

  Operand countOnes(const Operand& value) const {
    // The steps keep the bytes apart, so they do not need the shifts of bytes that hardware often lacks.
    const Operand bytes = out.withLaneBits(value, 8);
    const Operand ofBytes = out.has(Popcount, bytes.type)
                                ? out.unary(Popcount, bytes)
                                : countOnesOfBytes(out, out.withLaneBits(value, std::max(width, 16U)));
    Operand sums = out.reinterpret(ofBytes, type);
    for (unsigned distance = 8; distance < width; distance *= 2)
      sums = out.binary(Add, sums, out.binary(Shl, sums, distance));
    return out.binary(Shr, sums, width - 8);
  }

  Operand countZeros(Opcode opcode, const Operand& value) const {
    if (opcode == Clz) {
      // Two scalars are quicker than the six steps of smearing.
      if (laneCountOf(type) == 2) return {};
      return out.unary(Popcount, out.binary(Xor, smearRight(out, value, width), -1));
    }
    const Operand zeros = trailingZerosOf(out, value);
    if (!out.has(Clz, type)) return out.unary(Popcount, zeros);
    const Operand others = out.unary(Clz, zeros);
    return out.binary(Sub, out.constant(type, width), others);
  }

  Operand reverseBits(const Operand& value) const {
    const Type bytes = vectorType(Type::I8, bitsOf(type) / 8);
    const Operand swapped = out.unary(BSwap, value);
    if (out.has(BitReverse, bytes))
      return out.reinterpret(out.unary(BitReverse, out.reinterpret(swapped, bytes)), type);
    Operand pairs = out.withLaneBits(swapped, 16);
    for (const unsigned length : {4U, 2U, 1U}) pairs = swapFields(out, pairs, length);
    return out.reinterpret(pairs, type);
  }

  Operand unsignedExtreme(Opcode opcode, const Operand& left, const Operand& right) const {
    if (out.has(USubSat, type)) {
      const Operand excess = out.binary(USubSat, left, right);
      return opcode == UMin ? out.binary(Sub, left, excess) : out.binary(Add, right, excess);
    }
    return expandOperation(out, opcode, type, left, right);
  }

  VectorBuilder& out;
  Type type;
  unsigned width = laneBitsOf(type);
};

}  // namespace

Operand substituteArithmetic(VectorBuilder& out, const Operation& operation) {
  const Opcode opcode = operation.opcode;
  const Type type = operation.type;
  const Operand& first = operation[0];
  const Operand& last = operation.uses.back();
  const ArithmeticSubstitute substitute{out, type};
  if (opcode == Select) return substitute.selectByScalar(operation);
  if (hasFloatLanes(type)) {
    if (opcode == Neg || opcode == FAbs) return substitute.withSignBit(opcode == Neg ? Xor : And, first);
    return hasExpansion(opcode) ? expandOperation(out, opcode, type, first, last) : Operand();
  }
  switch (opcode) {
    case Neg: return out.binary(Sub, out.constant(type, 0), first);
    case Mul: return laneBitsOf(type) == 8 ? substitute.multiplyBytes(first, last) : Operand();
    case MulHigh:
    case UMulHigh: return substitute.multiplyHigh(opcode, first, last);
    case BSwap: return substitute.swapBytes(first);
    case Popcount: return substitute.countOnes(first);
    case Clz:
    case Ctz: return substitute.countZeros(opcode, first);
    case BitReverse: return substitute.reverseBits(first);
    case UMin:
    case UMax: return substitute.unsignedExtreme(opcode, first, last);
    case Abs:
      // Of a number and its negation, the one that is not negative is the higher, and the lower if unsigned.
      for (const Opcode extreme : {Max, UMin}) {
        if (out.has(extreme, type)) return out.binary(extreme, first, out.unary(Neg, first));
      }
      [[fallthrough]];
    default: return hasExpansion(opcode) ? expandOperation(out, opcode, type, first, last) : Operand();
  }
}

}  // namespace usm::portable
