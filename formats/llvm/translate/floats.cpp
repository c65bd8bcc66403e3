#include "formats/llvm/translate/floats.h"

#include "formats/llvm/translate/calls.h"
#include "formats/llvm/translate/integer_intrinsics.h"

namespace usm::llvm {
namespace {

using namespace portable;

constexpr unsigned anyOrder = Floats::Equal | Floats::Greater | Floats::Less;

Bits128 signBit(const Number& number) { return Bits128{1} << (number.bits() - 1); }

void requireX87(const Emitter& out) {
  if (out.index.architecture != Architecture::X86_64) {
    fail(out.location, "the type x86_fp80 is not supported on {}", out.index.module.targetName);
  }
}

}  // namespace

std::string mathRoutine(const ModuleIndex& index, std::string_view stem, unsigned bits) {
  const bool isBeyondLong = bits == 128 && index.architecture == Architecture::X86_64;
  return std::string(stem).append(bits == 32 ? "f" : bits == 64 ? "" : isBeyondLong ? "f128" : "l");
}

std::string_view modeOf(unsigned floatBits) {
  return floatBits == 32 ? "sf" : floatBits == 64 ? "df" : floatBits == 80 ? "xf" : "tf";
}

Operand Floats::spill80(const Number& number) const {
  requireX87(out);
  return out.spill(out.valueOf(number));
}

Number Floats::compute80(Opcode opcode, const Operand& first, const Operand& second) const {
  requireX87(out);
  const IrType* type = &out.types.float80;
  const Operand room = out.stackSlot(type->size, type->alignment);
  second.isNone() ? out.add(opcode, {}, {room, first}) : out.add(opcode, {}, {room, first, second});
  return out.lane(out.load(type, room));
}

Number Floats::asInteger(const Number& number) const {
  const IrType* type = out.types.integer(number.bits());
  return {type, out.reinterpret(number.low, type->parts[0].type), number.high};
}

Number Floats::binary(Opcode opcode, const Number& left, const Number& right) const {
  if (opcode == Rem) {
    return callRoutine(out, mathRoutine(out.index, "fmod", left.bits()), left.type, std::array{left, right});
  }
  if (!left.type->isWide()) return {left.type, out.binary(opcode, left.low, right.low)};
  const int position = opcode - Add;
  if (left.bits() == 128) {
    constexpr std::array names{"__addtf3", "__subtf3", "__multf3", "__divtf3"};
    return callRoutine(out, names.at(position), left.type, std::array{left, right});
  }
  const Operand first = spill80(left);
  return compute80(static_cast<Opcode>(F80Add + position), first, spill80(right));
}

Operand Floats::compare(unsigned predicate, const Number& left, const Number& right) const {
  if (left.bits() == 80) {
    const Operand order = out.compute(F80Compare, Type::I32, {spill80(left), spill80(right)});
    // Its codes run: greater, less, equal, unordered.
    const unsigned holds =
        (predicate & (Greater | Less)) >> 1 | (predicate & Equal) << 2 | (predicate & Unordered);
    return out.resize(out.binary(Shr, Operand::constant(Type::I32, holds), order), Type::I1);
  }
  if ((predicate & Unordered) == 0) return compareOrdered(predicate, left, right);
  const unsigned opposite = ~predicate & anyOrder;
  if (opposite == Equal && !left.type->isWide()) return out.binary(Ne, left.low, right.low);
  return out.negation(compareOrdered(opposite, left, right));
}

Operand Floats::compareOrdered(unsigned predicate, const Number& left, const Number& right) const {
  if (predicate == 0) return Operand::constant(Type::I1, 0);
  if (predicate == (Less | Greater)) {
    const Operand isLess = compareOrdered(Less, left, right);
    return out.binary(Or, isLess, compareOrdered(Greater, left, right));
  }
  constexpr std::array<Opcode, 8> opcodes{0, Eq, Gt, Ge, Lt, Le, 0, Ordered};
  constexpr std::array names{"", "__eqtf2", "__gttf2", "__getf2", "__lttf2", "__letf2", "", "__unordtf2"};
  if (!left.type->isWide()) return out.binary(opcodes[predicate], left.low, right.low);
  const Number order = callRoutine(out, names[predicate], out.types.integer(32), std::array{left, right});
  return out.binary(predicate == anyOrder ? Opcode{Eq} : opcodes[predicate], order.low, 0);
}

Number Floats::negate(const Number& number) const {
  if (!number.type->isWide()) return {number.type, out.compute(Neg, number.low.type, {number.low})};
  return {number.type, number.low, out.binary(Xor, number.high, numberOf(number.type, signBit(number)).high)};
}

Number Floats::copySign(const Number& number, const Number& sign) const {
  Operand Number::* const top = number.type->isWide() ? &Number::high : &Number::low;
  const Type type = (number.*top).type;
  const Type bits = integerType(bitsOf(type));
  const auto mask = static_cast<int64_t>(uint64_t{1} << (bitsOf(type) - 1));
  Operand joined = out.binary(And, out.reinterpret(number.*top, bits), ~mask);
  if (sign.*top != Operand::constant(type, 0)) {
    joined = out.binary(Or, joined, out.binary(And, out.reinterpret(sign.*top, bits), mask));
  }
  Number result = number;
  result.*top = out.reinterpret(joined, type);
  return result;
}

// Without their signs, zero, subnormals, normals, infinity and the NaNs are in that order as integers.
Operand Floats::isInClass(const Number& number, const Operand& classes) const {
  constexpr int64_t negativeZeroClass = 5;
  const Integers integers{out};
  const unsigned width = number.bits();
  const unsigned fractionBits = width == 32 ? 23 : width == 64 ? 52 : width == 80 ? 63 : 112;
  const Bits128 leastNormal = Bits128{1} << (width == 80 ? 64 : fractionBits);
  const Bits128 infinity = signBit(number) - (Bits128{1} << fractionBits);
  const Number bits = asInteger(number);
  const Number size = integers.binary(And, bits, signBit(number) - 1);
  auto reaches = [&](Bits128 bound) { return out.resize(integers.compare(UGe, size, bound), Type::I32); };
  Operand rank = reaches(1);
  for (const Bits128 bound : {leastNormal, infinity}) rank = out.binary(Add, rank, reaches(bound));
  const Operand ifNegative = out.binary(Sub, Operand::constant(Type::I32, negativeZeroClass), rank);
  const Operand ifPositive = out.binary(Add, rank, negativeZeroClass + 1);
  const Operand ifNumber = out.select(integers.compare(Lt, bits, 0), ifNegative, ifPositive);
  const Operand isQuiet = reaches(infinity | Bits128{1} << (fractionBits - 1));
  const Operand found = out.select(integers.compare(UGt, size, infinity), isQuiet, ifNumber);
  return out.resize(out.binary(Shr, classes, found), Type::I1);
}

Number Floats::convert(const Number& number, const IrType* type) const {
  const bool widens = type->bits > number.bits();
  if (type->bits == 128 || number.bits() == 128) {
    const std::string name =
        fmt::format("__{}{}{}2", widens ? "extend" : "trunc", modeOf(number.bits()), modeOf(type->bits));
    return callRoutine(out, name, type, {&number, 1});
  }
  if (type->bits == 80) return compute80(F80From, number.low);
  if (number.bits() == 80) return {type, out.compute(F80To, type->parts[0].type, {spill80(number)})};
  return {type, out.compute(widens ? FExt : FTrunc, type->parts[0].type, {number.low})};
}

Number Floats::scale(const Number& number, const Operand& exponent) const {
  return callRoutine(out, mathRoutine(out.index, "ldexp", number.bits()), number.type,
                     std::array{number, Number{out.types.integer(32), exponent}});
}

// The 126 leading bits are converted, and then scaled. The last of them is set if any bit below is, which
// is all that rounding needs to know, in any direction, of a number in two's complement.
Number Floats::fromLongInteger(const Number& integer, const IrType* type, bool isSigned) const {
  const Integers integers{out};
  const Opcode down = isSigned ? Sar : Shr;
  const Number size = isSigned ? integers.binary(Xor, integer, integers.signOf(integer)) : integer;
  const Operand excess = out.binary(Sub, word(integer.bits() - 126), countBits(integers, Clz, size).low);
  const Operand distance = out.select(out.binary(Gt, excess, 0), excess, word(0));
  const Number count = integers.resize({out.types.integer(64), distance}, integer.bits());
  const Number kept = integers.binary(down, integer, count);
  const Operand isInexact = integers.compare(Ne, integers.binary(Shl, kept, count), integer);
  Number leading = integers.resize(kept, 128);
  leading.low = out.binary(Or, leading.low, out.resize(isInexact, Type::I64));
  return scale(fromInteger(leading, type, true), out.resize(distance, Type::I32));
}

// A float of 2^126 or more is a whole number, and stays one when it is scaled down to just below that.
Number Floats::toLongInteger(const Number& number, const IrType* type) const {
  const Integers integers{out};
  const Number exponent{&out.types.pointer, out.stackSlot(4, 4)};
  callRoutine(out, mathRoutine(out.index, "frexp", number.bits()), number.type, std::array{number, exponent});
  const Operand excess = out.binary(Sub, out.loadPart(Type::I32, exponent.low), 126);
  const Operand distance = out.select(out.binary(Gt, excess, 0), excess, Operand::constant(Type::I32, 0));
  const Number leading =
      toInteger(scale(number, out.compute(Neg, Type::I32, {distance})), out.types.integer(128), true);
  const Number count = integers.resize({out.types.integer(32), distance}, type->bits);
  return integers.binary(Shl, integers.resize(leading, type->bits, true), count);
}

Number Floats::fromInteger(const Number& integer, const IrType* type, bool isSigned) const {
  if (integer.type->isLong()) return fromLongInteger(integer, type, isSigned);
  const bool isWide = integer.type->isWide();
  if (!isWide && !type->isWide()) {
    return {type, out.compute(isSigned ? SToF : UToF, type->parts[0].type, {integer.low})};
  }
  const Number whole = Integers{out}.resize(integer, isWide ? 128 : 64, isSigned);
  if (isWide || type->bits == 128) {
    const std::string name =
        fmt::format("__float{}{}{}", isSigned ? "" : "un", isWide ? "ti" : "di", modeOf(type->bits));
    return callRoutine(out, name, type, {&whole, 1});
  }
  const Number asSigned = compute80(F80From, whole.low);
  if (isSigned || integer.bits() < 64) return asSigned;
  const Number twoToThe64 = numberOf(type, Bits128{0x403F8} << 60);
  const Number corrected = binary(Add, asSigned, twoToThe64);
  return Integers{out}.select(out.binary(Lt, whole.low, 0), corrected, asSigned);
}

Number Floats::toInteger(const Number& number, const IrType* type, bool isSigned) const {
  if (type->isLong()) return toLongInteger(number, type);
  const bool isWide = type->isWide();
  if (!isWide && !number.type->isWide()) {
    return {type, out.compute(isSigned ? FToS : FToU, type->parts[0].type, {number.low})};
  }
  if (number.bits() == 80 && (type->bits < 64 || (type->bits == 64 && isSigned))) {
    return {type, out.resize(out.compute(F80To, Type::I64, {spill80(number)}), type->parts[0].type)};
  }
  const std::string name =
      fmt::format("__fix{}{}{}", isSigned ? "" : "uns", modeOf(number.bits()), isWide ? "ti" : "di");
  return Integers{out}.resize(callRoutine(out, name, out.types.integer(isWide ? 128 : 64), {&number, 1}),
                              type->bits);
}

}  // namespace usm::llvm
