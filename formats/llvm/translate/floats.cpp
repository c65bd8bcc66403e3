#include "formats/llvm/translate/floats.h"

#include "formats/llvm/translate/calls.h"
#include "formats/llvm/translate/halves.h"
#include "formats/llvm/translate/lanes.h"

namespace usm::llvm {
namespace {

using namespace portable;
using runtime::Precision;

constexpr unsigned anyOrder = FloatPredicate::Equal | FloatPredicate::Greater | FloatPredicate::Less;

// What libgcc converts, with a bit to spare for the sign and one for rounding.
constexpr Type widestOfLibgcc = integerType(128);
constexpr int64_t leadingBits = 126;

Bits128 signBit(const Value& number) { return Bits128{1} << (number.type->lane()->bits - 1); }

bool isPortable(const Value& number) { return hasFloatLanes(number.operand.type); }
bool isOfHalves(const IrType* type) { return type->lane()->isHalf(); }

// The bits after the binary point.
unsigned fractionBitsOf(const IrType* type) {
  switch (type->bits) {
    case 16: return type->isBfloat ? 7 : 10;
    case 32: return 23;
    case 64: return 52;
    case 80: return 63;
    default: return 112;
  }
}

// Of a type with more than 64 bits.
Bits128 bitsOfPowerOfTwo(const IrType* type, unsigned exponent) {
  constexpr unsigned bias = 16383;
  const Bits128 biased = bias + exponent;
  return type->bits == 80 ? (biased << 1 | 1) << fractionBitsOf(type) : biased << fractionBitsOf(type);
}

void requireX87(const Emitter& out) {
  if (out.context.facts.longDouble != Type::F80)
    fail(out.location, "the type x86_fp80 is not supported on {}", out.context.module.targetName);
}

}  // namespace

std::string_view libgccRoutine(const runtime::Family& family, const IrType* type) {
  switch (type->bits) {
    case 16:
    case 32: return family[Precision::Single];
    case 64: return family[Precision::Double];
    case 80: return family[Precision::Extended];
    default: return family[Precision::Quadruple];
  }
}

std::string_view mathRoutine(const ModuleContext& context, const runtime::Family& family,
                             const IrType* type) {
  const bool isLongDouble = type->bits == 128 && context.facts.longDouble == Type::F128;
  return isLongDouble ? family[Precision::Extended] : libgccRoutine(family, type);
}

Operand Floats::spill80(const Value& number) const {
  requireX87(out);
  return out.spill(number);
}

Value Floats::compute80(Opcode opcode, const Operand& first, const Operand& second) const {
  requireX87(out);
  const IrType* type = &out.types.float80;
  const Operand room = out.stackSlot(type->size, type->alignment);
  second.isNone() ? out.add(opcode, {}, {room, first}) : out.add(opcode, {}, {room, first, second});
  return out.load(type, room);
}

Value Floats::binary(FloatOperation operation, const Value& left, const Value& right) const {
  struct Ways {
    Opcode opcode;
    Opcode onX87;
    std::string_view onQuads;
  };
  static constexpr Ways ways[] = {{Add, F80Add, runtime::addQuads},  // by FloatOperation
                                  {Sub, F80Sub, runtime::subtractQuads},
                                  {Mul, F80Mul, runtime::multiplyQuads},
                                  {Div, F80Div, runtime::divideQuads}};
  const IrType* type = left.type;
  if (isOfHalves(type)) {
    const Value first = widenHalf(out, left);
    return narrowToHalf(out, binary(operation, first, widenHalf(out, right)), type);
  }
  if (operation == FloatOperation::Rem) {
    const std::string_view routine = mathRoutine(out.context, runtime::fmod, type->lane());
    return byLanes(out, type, std::array{left, right},
                   [&](auto lanes) { return callRoutine(out, routine, type->lane(), lanes).operand; });
  }
  const Ways& way = ways[static_cast<size_t>(operation)];
  if (isPortable(left)) return {type, out.binary(way.opcode, left.operand, right.operand)};
  if (type->bits == 128) return callRoutine(out, way.onQuads, type, std::array{left, right});
  const Operand first = spill80(left);
  return compute80(way.onX87, first, spill80(right));
}

Value Floats::extreme(Opcode opcode, const Value& left, const Value& right) const {
  using P = FloatPredicate;
  if (isPortable(left)) return {left.type, out.binary(opcode, left.operand, right.operand)};
  if (isOfHalves(left.type)) {
    const Value first = widenHalf(out, left);
    return narrowToHalf(out, extreme(opcode, first, widenHalf(out, right)), left.type);
  }
  const bool isLeast = opcode == Min || opcode == Minimum;
  const Operand leftWins = compare({isLeast ? P::Less : P::Greater}, left, right);
  Operand chosen = out.select(leftWins, left.operand, right.operand);
  if (opcode == Min || opcode == Max)
    return {left.type, out.select(compare({P::Unordered}, right, right), left.operand, chosen)};
  // Equal numbers differ at most in the sign of a zero.
  const Operand merged = out.binary(isLeast ? Or : And, left.operand, right.operand);
  chosen = out.select(compare({P::Equal}, left, right), merged, chosen);
  return {left.type, out.select(compare({P::Unordered}, left, left), left.operand, chosen)};
}

Operand Floats::compare(FloatPredicate predicate, const Value& left, const Value& right) const {
  using P = FloatPredicate;
  const unsigned outcomes = predicate.outcomes;
  if (isOfHalves(left.type)) {
    const Value first = widenHalf(out, left);
    return compare(predicate, first, widenHalf(out, right));
  }
  if (left.type == &out.types.float80) {
    const Operand order = out.compute(F80Compare, Type::I32, {spill80(left), spill80(right)});
    // Its codes run: greater, less, equal, unordered.
    const unsigned holds =
        (outcomes & (P::Greater | P::Less)) >> 1 | (outcomes & P::Equal) << 2 | (outcomes & P::Unordered);
    return out.resize(out.binary(Shr, Operand::constant(Type::I32, holds), order), Type::I1);
  }
  if ((outcomes & P::Unordered) == 0) return compareOrdered(outcomes, left, right);
  const unsigned opposite = ~outcomes & anyOrder;
  if (isPortable(left) && (opposite == P::Equal || opposite == anyOrder))
    return out.binary(opposite == P::Equal ? Ne : Unordered, left.operand, right.operand);
  return out.negation(compareOrdered(opposite, left, right));
}

Operand Floats::compareOrdered(unsigned outcomes, const Value& left, const Value& right) const {
  if (outcomes == 0) return out.number(withLanesOf(left.operand.type, Type::I1), 0);
  if (outcomes == (FloatPredicate::Less | FloatPredicate::Greater)) {
    const Operand isLess = compareOrdered(FloatPredicate::Less, left, right);
    return out.binary(Or, isLess, compareOrdered(FloatPredicate::Greater, left, right));
  }
  // Both by the outcomes.
  static constexpr std::array<Opcode, 8> opcodes{0, Eq, Gt, Ge, Lt, Le, 0, Ordered};
  static constexpr std::array<std::string_view, 8> routines{"",
                                                            runtime::quadsEqual,
                                                            runtime::quadGreater,
                                                            runtime::quadGreaterOrEqual,
                                                            runtime::quadLess,
                                                            runtime::quadLessOrEqual,
                                                            "",
                                                            runtime::quadsUnordered};
  if (isPortable(left)) return out.binary(opcodes[outcomes], left.operand, right.operand);
  const Value order = callRoutine(out, routines[outcomes], out.types.integer(32), std::array{left, right});
  return out.binary(outcomes == anyOrder ? Opcode{Eq} : opcodes[outcomes], order.operand, 0);
}

Operand Floats::negate(const Value& number) const {
  const Type type = number.operand.type;
  if (isPortable(number)) return out.compute(Neg, type, {number.operand});
  return out.binary(Xor, number.operand, out.constant(type, signBit(number)));
}

Operand Floats::magnitude(const Value& number) const {
  const Type type = number.operand.type;
  if (isPortable(number)) return out.compute(FAbs, type, {number.operand});
  return out.binary(And, number.operand, out.constant(type, signBit(number) - 1));
}

Operand Floats::copySign(const Value& number, const Value& sign) const {
  if (isPortable(number)) return out.binary(CopySign, number.operand, sign.operand);
  const Operand size = magnitude(number);
  return out.binary(Or, size, out.binary(And, sign.operand, out.constant(size.type, signBit(number))));
}

// Without their signs, zero, subnormals, normals, infinity and the NaNs are in that order as integers.
Operand Floats::isInClass(const Value& number, const Operand& classes) const {
  constexpr int64_t negativeZeroClass = 5;
  const unsigned width = number.type->lane()->bits;
  const unsigned fractionBits = fractionBitsOf(number.type->lane());
  const Type rankType = withLanesOf(number.operand.type, Type::I32);
  const Bits128 leastNormal = Bits128{1} << (width == 80 ? 64 : fractionBits);
  const Bits128 infinity = signBit(number) - (Bits128{1} << fractionBits);
  const Operand bits = out.reinterpret(number.operand, withIntegerLanes(number.operand.type));
  const Operand size = out.binary(And, bits, out.constant(bits.type, signBit(number) - 1));
  const auto reaches = [&](Bits128 bound) {
    return out.resize(out.binary(UGe, size, out.constant(bits.type, bound)), rankType);
  };
  Operand rank = reaches(1);
  for (const Bits128 bound : {leastNormal, infinity}) rank = out.binary(Add, rank, reaches(bound));
  const Operand ifNegative = out.binary(Sub, out.number(rankType, negativeZeroClass), rank);
  const Operand ifPositive = out.binary(Add, rank, negativeZeroClass + 1);
  const Operand ifNumber = out.select(out.binary(Lt, bits, 0), ifNegative, ifPositive);
  const Operand isQuiet = reaches(infinity | Bits128{1} << (fractionBits - 1));
  const Operand found =
      out.select(out.binary(UGt, size, out.constant(bits.type, infinity)), isQuiet, ifNumber);
  return out.resize(out.binary(Shr, out.splat(rankType, classes), found), withLanesOf(rankType, Type::I1));
}

Value Floats::convert(const Value& number, const IrType* type) const {
  if (number.type == type) return number;
  if (isOfHalves(number.type)) return convert(widenHalf(out, number), type);
  if (isOfHalves(type)) return narrowToHalf(out, number, type);
  if (isPortable(number) && hasFloatLanes(type->portable()))
    return {type,
            out.compute(type->bits > number.bits() ? FExt : FTrunc, type->portable(), {number.operand})};
  if (type->bits == 128)
    return callRoutine(out, libgccRoutine(runtime::extendToQuad, number.type), type, {&number, 1});
  if (number.bits() == 128)
    return callRoutine(out, libgccRoutine(runtime::truncateQuad, type), type, {&number, 1});
  if (type->bits == 80) return compute80(F80From, number.operand);
  return {type, out.compute(F80To, type->portable(), {spill80(number)})};
}

// The input has not asked for this routine, so a local function of that name may be anything.
std::string_view Floats::conversionRoutine(const runtime::Family& family, const IrType* type) const {
  const std::string_view name = mathRoutine(out.context, family, type);
  const Module& module = out.function->module();
  if (const SymbolId id = module.find(name); id && module.symbols[id].bindsLocally())
    fail(out.location,
         "this conversion needs the C library's {}, but the module has a local function of that name", name);
  return name;
}

Value Floats::scale(const Value& number, const Operand& exponent) const {
  return callRoutine(out, conversionRoutine(runtime::ldexp, number.type), number.type,
                     std::array{number, Value{out.types.integer(32), exponent}});
}

// The leading bits are converted, and then scaled. The last of them is set if any bit below is, which is all
// that rounding needs to know, in any direction, of a number in two's complement.
Value Floats::fromLongInteger(const Operand& integer, const IrType* type, bool isSigned) const {
  const auto count = [&](Opcode opcode, const Operand& value) {
    return out.resize(out.compute(opcode, value.type, {value}), Type::I32);
  };
  const Operand size = isSigned ? out.binary(Xor, integer, out.signOf(integer)) : integer;
  const Operand excess =
      out.binary(Sub, Operand::constant(Type::I32, bitsOf(integer.type) - leadingBits), count(Clz, size));
  const Operand distance = out.select(out.binary(Gt, excess, 0), excess, Operand::constant(Type::I32, 0));
  const Operand kept = out.resize(out.binary(isSigned ? Sar : Shr, integer, distance), widestOfLibgcc);
  const Operand isInexact = out.binary(Lt, count(Ctz, integer), distance);
  return scale(fromInteger(out.binary(Or, kept, out.resize(isInexact, widestOfLibgcc)), type, true),
               distance);
}

// A float of 2^126 or more is a whole number, and stays one when it is scaled down to just below that.
Operand Floats::toLongInteger(const Value& number, Type type) const {
  const Value exponent{&out.types.pointer, out.stackSlot(4, 4)};
  callRoutine(out, conversionRoutine(runtime::frexp, number.type), number.type, std::array{number, exponent});
  const Operand excess = out.binary(Sub, out.load(Type::I32, exponent.operand), leadingBits);
  const Operand distance = out.select(out.binary(Gt, excess, 0), excess, Operand::constant(Type::I32, 0));
  const Operand leading =
      toInteger(scale(number, out.compute(Neg, Type::I32, {distance})), widestOfLibgcc, true);
  return out.binary(Shl, out.resize(leading, type, true), distance);
}

Value Floats::fromInteger(const Operand& integer, const IrType* type, bool isSigned) const {
  if (isOfHalves(type)) return halfFromInteger(out, integer, type, isSigned);
  if (hasFloatLanes(type->portable()))
    return {type, out.compute(isSigned ? SToF : UToF, type->portable(), {integer})};
  const unsigned bits = bitsOf(integer.type);
  if (bits > bitsOf(widestOfLibgcc)) return fromLongInteger(integer, type, isSigned);
  const IrType* wholeType = out.types.integer(bits > 64 ? 128 : 64);
  const Value whole{wholeType, out.resize(integer, wholeType->portable(), isSigned)};
  if (bits > 64 || type->bits == 128) {
    const runtime::Family& family = bits > 64 ? (isSigned ? runtime::fromSigned128 : runtime::fromUnsigned128)
                                              : (isSigned ? runtime::fromSigned64 : runtime::fromUnsigned64);
    return callRoutine(out, libgccRoutine(family, type), type, {&whole, 1});
  }
  const Value asSigned = compute80(F80From, whole.operand);
  if (isSigned || bits < 64) return asSigned;
  // Either sum is exact, so no exception is raised.
  const Operand twoToThe64 = out.constant(type->portable(), bitsOfPowerOfTwo(type, 64));
  const Operand zero = out.number(type->portable(), 0);
  return binary(FloatOperation::Add, asSigned,
                {type, out.select(out.binary(Lt, whole.operand, 0), twoToThe64, zero)});
}

Operand Floats::toInteger(const Value& number, Type type, bool isSigned) const {
  if (isOfHalves(number.type)) return toInteger(widenHalf(out, number), type, isSigned);
  if (isPortable(number)) return out.compute(isSigned ? FToS : FToU, type, {number.operand});
  const unsigned bits = bitsOf(type);
  if (bits > bitsOf(widestOfLibgcc)) return toLongInteger(number, type);
  if (number.bits() == 80 && (bits < 64 || (bits == 64 && isSigned)))
    return out.resize(out.compute(F80To, Type::I64, {spill80(number)}), type);
  const runtime::Family& family = bits > 64 ? (isSigned ? runtime::toSigned128 : runtime::toUnsigned128)
                                            : (isSigned ? runtime::toSigned64 : runtime::toUnsigned64);
  const IrType* whole = out.types.integer(bits > 64 ? 128 : 64);
  return out.resize(callRoutine(out, libgccRoutine(family, number.type), whole, {&number, 1}).operand, type);
}

Operand Floats::toIntegerSaturating(const Value& number, Type type, bool isSigned) const {
  using P = FloatPredicate;
  if (isOfHalves(number.type)) return toIntegerSaturating(widenHalf(out, number), type, isSigned);
  if (isPortable(number)) return out.compute(isSigned ? FToSSat : FToUSat, type, {number.operand});
  const Type bits = number.operand.type;
  const Value zero{number.type, out.number(bits, 0)};
  const Value bound{number.type,
                    out.constant(bits, bitsOfPowerOfTwo(number.type, bitsOf(type) - (isSigned ? 1 : 0)))};
  // A negative number has no unsigned value, and a NaN has none at all.
  const Operand isValid = compare({isSigned ? anyOrder : P::Greater}, number, zero);
  const Value valid{number.type, out.select(isValid, number.operand, zero.operand)};
  const Operand fits = compare({P::Less}, {number.type, magnitude(valid)}, bound);
  const Operand inRange =
      toInteger({number.type, out.select(fits, valid.operand, zero.operand)}, type, isSigned);
  Operand limit = out.number(type, -1);
  if (isSigned) {
    const Operand largest = bitsOf(type) == 1 ? out.number(type, 0) : out.binary(Shr, limit, 1);
    limit = out.binary(Xor, largest, out.resize(out.signOf(number.operand), type, true));
  }
  return out.select(fits, inRange, limit);
}

}  // namespace usm::llvm
