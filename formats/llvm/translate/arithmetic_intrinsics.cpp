// Each of these intrinsics is written once, for scalars of any width and for whole portable vectors. A vector
// is taken apart only if its lanes are odd, or for a library call.

#include <algorithm>

#include "formats/llvm/translate/floats.h"
#include "formats/llvm/translate/halves.h"
#include "formats/llvm/translate/intrinsic_table.h"
#include "formats/llvm/translate/intrinsics.h"
#include "formats/llvm/translate/lanes.h"
#include "isa/portable/expansion/expansion.h"

namespace usm::llvm {
namespace {

using namespace portable;

// The unsigned count modulo its own width, in at most 64 bits.
Operand moduloWidth(const Emitter& out, const Operand& count) {
  const unsigned bits = laneBitsOf(count.type);
  const Type type = isWide(count.type) ? Type::I64 : count.type;
  if (count.isImmediate() && (count.value >= 0 || !isWide(count.type)))
    return Operand::constant(type, static_cast<int64_t>(zeroExtend(count.value, bitsOf(type)) % bits));
  if (std::has_single_bit(bits)) return out.binary(And, out.resize(count, type), bits - 1);
  return out.resize(out.binary(URem, count, bits), type);
}

Operand funnelShift(const Emitter& out, Opcode rotation, const Operand& high, const Operand& low,
                    const Operand& count) {
  const bool isLeft = rotation == Rotl;
  const unsigned bits = laneBitsOf(high.type);
  if (bits == 1) return isLeft ? high : low;
  if (high == low && !isWide(high.type)) return out.binary(rotation, high, count);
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
  const Operand complement = out.binary(Sub, out.number(distance.type, bits - 1), distance);
  const Operand rest = out.binary(backwards, out.binary(backwards, entering, 1), complement);
  return out.binary(Or, out.binary(forwards, kept, distance), rest);
}

// The lowest or the highest signed number, whichever has the value's sign.
Operand limitTowards(const Emitter& out, const Operand& value) {
  const Operand highest = lowBits(out, value.type, laneBitsOf(value.type) - 1);
  return out.binary(Xor, out.signOf(value), highest);
}

// The opcode shifts back.
Operand saturatingShift(const Emitter& out, Opcode back, const Operand& value, const Operand& count) {
  const Operand limit = back == Sar ? limitTowards(out, value) : out.number(value.type, -1);
  const Operand shifted = out.binary(Shl, value, count);
  return out.select(out.binary(Eq, out.binary(back, shifted, count), value), shifted, limit);
}

// No portable instruction checks a vector.
Operand overflowOfLanes(const Emitter& out, Opcode opcode, const Operand& left, const Operand& right,
                        const Operand& result) {
  switch (opcode) {
    case UAddOverflow: return out.binary(ULt, result, left);
    case USubOverflow: return out.binary(ULt, left, right);
    case UMulOverflow: return out.binary(Ne, out.binary(UMulHigh, left, right), 0);
    case MulOverflow: {
      const Operand high = out.binary(MulHigh, left, right);
      return out.binary(Ne, high, out.signOf(result));
    }
    default: {
      const Operand changed = out.binary(Xor, left, result);
      const Operand differs = out.binary(Xor, right, opcode == AddOverflow ? result : left);
      return out.binary(Lt, out.binary(And, changed, differs), 0);
    }
  }
}

// A sum without carries, of the left operand shifted to each bit that is set in the right one.
Operand carrylessProduct(const Emitter& out, const Operand& left, const Operand& right) {
  const unsigned bits = laneBitsOf(left.type);
  Operand sum = out.number(left.type, 0);
  for (unsigned i = 0; i < bits; i++) {
    const Operand isSet = out.signOf(out.binary(Shl, right, bits - 1 - i));
    sum = out.binary(Xor, sum, out.binary(And, out.binary(Shl, left, i), isSet));
  }
  return sum;
}

class Arithmetic {
  using Kind = Intrinsic::Kind;
  using Values = std::span<const Value>;
  using Results = std::array<Operand, 2>;  // the second only if the intrinsic gives a struct
  static constexpr size_t mostArguments = 3;

 public:
  explicit Arithmetic(const IntrinsicCall& call)
      : call_(call), out_(call.out), kind_(call.intrinsic.kind), opcode_(call.intrinsic.opcode) {}

  Value run() const {
    std::array<Value, mostArguments> storage;
    std::ranges::transform(call_.arguments, storage.begin(), &Argument::value);
    const Values in(storage.data(), call_.arguments.size());
    const IrType* result = call_.result;
    const IrType* first = result->isAggregate() ? result->member(0).type : result;
    const auto isOdd = [](const Value& it) { return it.type->hasOddLanes(); };
    if (!first->isVector() ||
        !(first->hasOddLanes() || std::ranges::any_of(in, isOdd) || callsLibrary(in[0].type))) {
      const Results results = compute(first, in);
      return out_.valueOf(result, [&](size_t i) { return results[i]; });
    }
    std::array<std::vector<Operand>, 2> lanes;
    forEachLane(out_, first->laneCount(), in, [&](Values each) {
      const Results results = compute(first->element, each);
      for (size_t i = 0; i < result->partCount; i++) lanes[i].push_back(results[i]);
    });
    return out_.valueOf(result, [&](size_t i) {
      return fromLanes(out_, i == 0 ? first : result->member(i).type, lanes[i]).operand;
    });
  }

 private:
  bool fuses(const IrType* type) const {
    const Module& module = out_.context.module;
    return isFloat(type->lane()->portable()) &&
           out_.context.machine.forFunction(module, out_.function->symbol().options)
               .isNative(Fma, type->lane()->portable());
  }

  // `type` is that of the first argument.
  bool callsLibrary(const IrType* type) const {
    if (!mayNeedRoutine(call_.intrinsic)) return false;
    if (opcode_ == 0 || type->lane()->isWide()) return true;
    // Unlike rint, it raises no exception, and a C program may look.
    if (call_.intrinsic.routines == &runtime::nearbyint) return !type->isVector();
    return opcode_ == Fma && !type->lane()->isHalf() && !fuses(type);
  }

  Operand instruction(Opcode opcode, Values in) const {
    std::array<Operand, mostArguments> uses;
    const size_t count = operandCountOf(opcode);
    for (size_t i = 0; i < count; i++) uses[i] = in[i].operand;
    return out_.compute(opcode, uses[0].type, std::span<const Operand>(uses.data(), count));
  }

  Results compute(const IrType* type, Values in) const {
    if (kind_ == Kind::Checked) return withOverflow(opcode_, in[0].operand, in[1].operand);
    if (mayNeedRoutine(call_.intrinsic))
      return in[0].type->lane()->isHalf() ? ofHalves(type, in) : ofLibrary(type, in);
    const bool isOfFloats = in[0].type->lane()->isFloat() || type->lane()->isFloat();
    return {isOfFloats ? computeFloats(type, in) : computeIntegers(type->portable(), in)};
  }

  Results withOverflow(Opcode opcode, const Operand& left, const Operand& right) const {
    if (isVector(left.type)) {
      const Operand result = out_.binary(uncheckedOf(opcode), left, right);
      return {result, overflowOfLanes(out_, opcode, left, right, result)};
    }
    const Results results{out_.temporary(left.type), out_.temporary(Type::I1)};
    out_.add(opcode, std::span<const Operand>(results), {left, right});
    return results;
  }

  // On a scalar, the flag of checked arithmetic gives shorter code than the saturating opcodes do.
  Operand saturating(const Operand& left, const Operand& right) const {
    static constexpr ByOpcode<Opcode> checked{
        {AddSat, AddOverflow}, {UAddSat, UAddOverflow}, {SubSat, SubOverflow}, {USubSat, USubOverflow}};
    if (isVector(left.type)) return out_.binary(opcode_, left, right);
    const Operand limit = isSignedOperation(opcode_) ? limitTowards(out_, left)
                                                     : out_.number(left.type, opcode_ == UAddSat ? -1 : 0);
    // Last, so that a selector finds the flag next to its reader.
    const auto [result, overflows] = withOverflow(checked[opcode_], left, right);
    return out_.select(overflows, limit, result);
  }

  // Of a scalar, a minimum, a maximum and a magnitude stay in the forms that the optimiser sees through.
  Operand computeIntegers(Type type, Values in) const {
    const Operand& a = in[0].operand;
    const Operand& b = in[in.size() > 1 ? 1 : 0].operand;
    switch (kind_) {
      case Kind::Extreme: {
        static constexpr ByOpcode<Opcode> comparisons{{Min, Lt}, {Max, Gt}, {UMin, ULt}, {UMax, UGt}};
        return isVector(type) ? out_.binary(opcode_, a, b)
                              : out_.select(out_.binary(comparisons[opcode_], a, b), a, b);
      }
      case Kind::Magnitude: {
        if (isVector(type)) return out_.unary(Abs, a);
        const Operand sign = out_.signOf(a);
        return out_.binary(Sub, out_.binary(Xor, a, sign), sign);
      }
      case Kind::ThreeWay: {
        const Operand isAbove = out_.resize(out_.binary(opcode_, b, a), type);
        const Operand below = out_.number(type, -1);
        return out_.select(out_.binary(opcode_, a, b), below, isAbove);
      }
      case Kind::Saturating: return saturating(a, b);
      case Kind::SaturatingShift: return saturatingShift(out_, opcode_, a, out_.laneIfUniform(b));
      case Kind::Funnel: return funnelShift(out_, opcode_, a, b, out_.laneIfUniform(in[2].operand));
      case Kind::CarrylessProduct:
        call_.require(laneBitsOf(type) <= 128);
        return carrylessProduct(out_, a, b);
      case Kind::PointerMask: return out_.binary(And, a, out_.resize(b, type));
      default: call_.require(opcode_ != BSwap || laneBitsOf(type) % 16 == 0); return instruction(opcode_, in);
    }
  }

  Operand computeFloats(const IrType* type, Values in) const {
    const Floats floats{out_};
    switch (kind_) {
      case Kind::FloatMagnitude: return floats.magnitude(in[0]);
      case Kind::CopySign: return floats.copySign(in[0], in[1]);
      case Kind::FloatExtreme: return floats.extreme(opcode_, in[0], in[1]).operand;
      case Kind::NumberExtreme: {
        // A NaN gives way to the other operand.
        const auto orElse = [&](const Value& own, const Value& other) {
          return Value{type, out_.select(floats.compare({FloatPredicate::Unordered}, own, own), other.operand,
                                         own.operand)};
        };
        const Value first = orElse(in[0], in[1]);
        return floats.extreme(opcode_, first, orElse(in[1], first)).operand;
      }
      case Kind::FloatClass: return floats.isInClass(in[0], in[1].operand);
      case Kind::SaturatingConversion:
        return floats.toIntegerSaturating(in[0], type->portable(), opcode_ == FToSSat);
      case Kind::ToHalfBits:
        return floats.convert(in[0], out_.withLanesOf(type, &out_.types.float16)).operand;
      case Kind::FromHalfBits:
        return floats.convert({out_.withLanesOf(type, &out_.types.float16), in[0].operand}, type).operand;
      case Kind::Canonical: {
        const Value one =
            floats.fromInteger(out_.number(withLanesOf(type->portable(), Type::I32), 1), type, true);
        return floats.binary(FloatOperation::Mul, in[0], one).operand;
      }
      default:
        if (fuses(type)) return instruction(Fma, in);
        return floats.binary(FloatOperation::Add, floats.binary(FloatOperation::Mul, in[0], in[1]), in[2])
            .operand;
    }
  }

  // The C library has nothing for them, so they go through float.
  Results ofHalves(const IrType* type, Values in) const {
    if (opcode_ == Fma) return {fuseHalves(out_, in[0], in[1], in[2]).operand};
    std::array<Value, mostArguments> wide;
    for (size_t i = 0; i < in.size(); i++)
      wide[i] = in[i].type == in[0].type ? widenHalf(out_, in[i]) : in[i];
    if (type != in[0].type) return ofLibrary(type, {wide.data(), in.size()});
    const Results results = ofLibrary(wide[0].type, {wide.data(), in.size()});
    const auto narrow = [&](const Operand& it) {
      return narrowToHalf(out_, {wide[0].type, it}, type).operand;
    };
    return {narrow(results[0]), kind_ == Kind::TwoResults ? narrow(results[1]) : results[1]};
  }

  // What the C library has a function for.
  Results ofLibrary(const IrType* type, Values in) const {
    if (!callsLibrary(in[0].type)) {
      const Operand result = instruction(opcode_, in);
      return {kind_ == Kind::RoundToInteger ? out_.compute(FToS, type->portable(), {result}) : result};
    }
    if (kind_ == Kind::RoundToInteger)
      return {out_.resize(callRoutineOf(call_, out_.types.integer(64), in), type->portable(), true)};
    if (kind_ == Kind::TwoResults) return ofTwoResults(in[0]);
    if (kind_ != Kind::SplitExponent) return {callRoutineOf(call_, type, in)};
    const Value exponent{&out_.types.pointer, out_.stackSlot(4, 4)};
    return {callRoutineOf(call_, type, std::array{in[0], exponent}), out_.load(Type::I32, exponent.operand)};
  }

  // modf returns the first and stores the second. sincos stores both.
  Results ofTwoResults(const Value& number) const {
    const IrType* type = number.type;
    const auto room = [&] { return Value{&out_.types.pointer, out_.stackSlot(type->size, type->alignment)}; };
    const auto stored = [&](const Value& address) { return out_.load(type, address.operand).operand; };
    const Value second = room();
    if (call_.intrinsic.routines == &runtime::modf)
      return {callRoutineOf(call_, type, std::array{number, second}), stored(second)};
    const Value first = room();
    callRoutineOf(call_, &out_.types.voidType, std::array{number, first, second});
    return {stored(first), stored(second)};
  }

  const IntrinsicCall& call_;
  const Emitter& out_;
  const Kind kind_;
  const Opcode opcode_;
};

}  // namespace

Value emitArithmeticIntrinsic(const IntrinsicCall& call) { return Arithmetic(call).run(); }

}  // namespace usm::llvm
