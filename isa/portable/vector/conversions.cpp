// Conversions change the number of registers that a vector takes. So they are broken into steps while the
// vector is still whole, and each step works on full registers.
#include "isa/portable/expansion/expansion.h"
#include "isa/portable/expansion/float_format.h"
#include "isa/portable/vector/rules.h"

namespace usm::portable {
namespace {

struct ConversionSubstitute {
  Type integers(unsigned bits) const { return withLanesOf(type, integerType(bits)); }
  Operand convert(Opcode step, Type result, const Operand& operand) const {
    return out.compute(step, result, {operand});
  }
  Operand byWayOf(Opcode first, Type middle, Opcode second) const {
    return convert(second, type, convert(first, middle, value));
  }
  Operand expanded() const { return expandOperation(out, opcode, type, value, {}); }

  // Puts zeros, or copies of its sign, after each lane.
  Operand extend() const {
    if (to > 2 * from) return byWayOf(opcode, integers(2 * from), opcode);
    const Operand upper = opcode == SExt ? out.binary(Sar, value, from - 1) : out.constant(value.type, 0);
    const unsigned lanes = out.lanesPerPart(type);
    const unsigned sourceLanes = out.lanesPerPart(value.type);
    Operands parts;
    for (unsigned first = 0; first < laneCountOf(type); first += lanes) {
      const auto interleaved = [&](unsigned i) { return first % sourceLanes + i / 2 + i % 2 * sourceLanes; };
      const Operand low = out.partOf(value, first / sourceLanes);
      const Operand pairs = out.permute(low, out.partOf(upper, first / sourceLanes), 2 * lanes, interleaved);
      parts.push_back(out.reinterpret(pairs, out.partTypeOf(type)));
    }
    return out.fromParts(type, parts);
  }

  // Picks the lowest piece of each lane, from two registers at a time.
  Operand truncate() const {
    Operands sources = out.partsOf(value);
    for (Operand& source : sources) source = out.withLaneBits(source, to);
    if (sources.size() % 2 != 0) sources.push_back(Operand::undefined(sources[0].type));
    Operands parts;
    for (size_t i = 0; i < sources.size(); i += 2) {
      parts.push_back(out.permute(sources[i], sources[i + 1], out.lanesPerPart(type),
                                  [&](unsigned lane) { return lane * (from / to); }));
    }
    return out.fromParts(type, parts);
  }

  Operand narrow() const {
    const bool isLong = out.partCountOf(value.type) > 1;
    const bool hasSteps = from > 2 * to && (isLong || !isSelected);
    const Opcode firstStep = opcode == TruncUSat ? Opcode{TruncSat} : opcode;
    if (opcode == Trunc) {
      if (hasSteps && (isLong || out.hasConversion(Trunc, integers(from / 2), value.type)))
        return byWayOf(Trunc, integers(from / 2), Trunc);
      return isLong || !isSelected ? truncate() : Operand();
    }
    if (hasSteps && out.hasConversion(firstStep, integers(from / 2), value.type))
      return byWayOf(firstStep, integers(from / 2), opcode);
    if (isSelected) return {};
    if (opcode == UTruncSat && out.hasConversion(TruncUSat, type, value.type))
      return convert(TruncUSat, type, out.binary(UMin, value, lowBits(out, value.type, to)));
    return expanded();
  }

  // The bits become the fraction of the power of two at which its last bit is worth `1 << scale`.
  Operand asFraction(const Operand& bits, int64_t scale) const {
    const FloatFormat format = formatOf(type);
    return out.reinterpret(out.binary(Or, bits, format.powerOfTwo(format.fractionBits + scale)), type);
  }

  // Each half converts exactly, so only their sum is rounded. A zero may come out negative.
  Operand fromUnsignedHalves() const {
    const FloatFormat format = formatOf(type);
    const unsigned half = to / 2;
    if (from == half) {
      const Operand raised = asFraction(out.resize(value, integers(to)), 0);
      return out.unary(FAbs, out.binary(Sub, raised, format.powerOfTwo(format.fractionBits)));
    }
    const Operand low = asFraction(out.binary(And, value, lowBits(out, value.type, half)), 0);
    const Operand high = asFraction(out.binary(Shr, value, half), half);
    const int64_t bothPowers =
        format.powerOfTwo(format.fractionBits + half) + (int64_t{1} << (format.fractionBits - half));
    return out.unary(FAbs, out.binary(Add, out.binary(Sub, high, bothPowers), low));
  }

  Operand toFloats() const {
    const Opcode extension = opcode == SToF ? SExt : ZExt;
    if (from < 32) return byWayOf(extension, integers(32), SToF);
    if (from < to && out.hasConversion(SToF, type, integers(to)))
      return byWayOf(extension, integers(to), SToF);
    return opcode == UToF && from <= to ? fromUnsignedHalves() : Operand();
  }

  // A number with the highest bit set is lowered by that bit's worth first.
  Operand toUnsignedBySigned() const {
    const Operand half = out.constant(value.type, formatOf(value.type).powerOfTwo(to - 1));
    const Operand isHigh = out.binary(Ge, value, half);
    const Operand lowered = out.binary(Sub, value, out.select(isHigh, half, out.constant(value.type, 0)));
    const Operand low = convert(FToS, type, lowered);
    return out.binary(Xor, low, out.binary(Shl, out.resize(isHigh, type, true), to - 1));
  }

  // From 32 bits, of numbers that fit. Hardware that packs two registers into one saturates.
  Opcode narrowingOfFitting() const {
    const Opcode saturation = opcode == FToS ? TruncSat : TruncUSat;
    return out.hasConversion(saturation, type, integers(2 * to)) ? saturation : Opcode{Trunc};
  }

  Operand toIntegers() const {
    const bool saturates = opcode == FToSSat || opcode == FToUSat;
    const Type doubles = withLanesOf(type, Type::F64);
    if (to > from && out.hasConversion(opcode, type, doubles)) return byWayOf(FExt, doubles, opcode);
    if (to < from && (saturates || to >= 32) && out.hasConversion(opcode, integers(from), value.type))
      return byWayOf(opcode, integers(from),
                     !saturates          ? Opcode{Trunc}
                     : opcode == FToSSat ? Opcode{TruncSat}
                                         : Opcode{UTruncSat});
    if (to < 32 && !saturates) return byWayOf(FToS, integers(32), narrowingOfFitting());
    const bool hasSigned = out.hasConversion(FToS, integers(std::max(to, 32U)), value.type);
    if (!hasSigned) return {};
    return saturates ? expanded() : toUnsignedBySigned();
  }

  Operand run() const {
    if (opcode == Trunc || isSaturatingTrunc(opcode)) return narrow();
    // Hardware with short registers can extend either half of one, but must first move a quarter.
    if (isResize(opcode) && to > 2 * from && out.registerBits() == 128 && out.partCountOf(type) > 2)
      return byWayOf(opcode, integers(2 * from), opcode);
    if (isSelected) return {};
    switch (opcode) {
      case SExt:
      case ZExt: return extend();
      case SToF:
      case UToF: return toFloats();
      case FromHalf:
      case ToHalf: return expanded();
      case FExt:
      case FTrunc: return {};
      default: return toIntegers();
    }
  }

  VectorBuilder& out;
  Opcode opcode;
  Type type;
  Operand value;
  unsigned from = laneBitsOf(value.type);
  unsigned to = laneBitsOf(type);
  bool isSelected = out.hasConversion(opcode, type, value.type);
};

}  // namespace

Operand substituteConversion(VectorBuilder& out, const Operation& operation) {
  return ConversionSubstitute{out, operation.opcode, operation.type, operation[0]}.run();
}

}  // namespace usm::portable
