// The intrinsics llvm.experimental.constrained.*.
//
// Their rounding argument is only a promise about the mode, and a function with `strictfp` already rounds
// each operation where it is written. So if exceptions may be ignored, they are the ordinary operations.
//
// Otherwise an operation has to run once, in its place, and raise exactly its own exceptions. Its operands
// and its result go through `hide`, so that no pass folds, moves or removes it. A vector goes lane by lane,
// because the padding of a register could raise exceptions too. Where a target's usual code raises other
// exceptions than IEEE 754 says, the operation is written in steps that all targets do alike, or left to the
// C library.

#include <algorithm>
#include <cmath>

#include "formats/llvm/translate/floats.h"
#include "formats/llvm/translate/intrinsic_table.h"
#include "formats/llvm/translate/intrinsics.h"
#include "formats/llvm/translate/lanes.h"

namespace usm::llvm {
namespace {

using namespace portable;

class Constrained {
  using Kind = Intrinsic::Kind;
  using P = FloatPredicate;
  using Values = std::span<const Value>;

 public:
  explicit Constrained(const IntrinsicCall& call)
      : call_(call), out_(call.out), kind_(call.intrinsic.kind), opcode_(call.intrinsic.opcode) {}

  Value run() {
    readConstraints();
    std::vector<Value> in;
    for (const Argument& argument : call_.arguments) in.push_back(argument.value);
    const IrType* type = call_.result;
    checkTypes(type->lane(), in[0].type->lane());
    if (!isPinned_ && !type->hasOddLanes() && !in[0].type->hasOddLanes()) return {type, compute(type, in)};
    return byLanes(out_, type, in, [&](Values lanes) {
      if (!isPinned_) return compute(type->lane(), lanes);
      std::vector<Value> operands;
      for (const Value& lane : lanes) operands.push_back(hidden(lane));
      return out_.unary(Hide, computeExactly(type->lane(), operands));
    });
  }

 private:
  void readConstraints() {
    static constexpr std::array<std::string_view, 6> roundings{"round.dynamic",    "round.tonearest",
                                                               "round.downward",   "round.upward",
                                                               "round.towardzero", "round.tonearestaway"};
    static constexpr std::array<std::string_view, 3> behaviours{"fpexcept.ignore", "fpexcept.maytrap",
                                                                "fpexcept.strict"};
    const auto among = [&](const auto& names, std::string_view name) {
      const auto found = std::ranges::find(names, name);
      if (found == names.end()) fail(out_.location, "{} does not take the metadata '{}'", call_.name, name);
      return static_cast<unsigned>(found - names.begin());
    };
    const auto words = call_.metadata;
    const bool compares = kind_ == Kind::QuietComparison || kind_ == Kind::SignallingComparison;
    if (words.size() != 2 && (compares || words.size() != 1))
      fail(out_.location, "{} has the wrong number of metadata arguments", call_.name);
    keepsExceptions_ = among(behaviours, words.back()) != 0;
    if (compares) {
      predicate_ = {among(floatPredicateNames, words[0])};
    } else if (words.size() == 2) {
      roundsToNearest_ = roundings[among(roundings, words[0])] == "round.tonearest";
    }
    isPinned_ = keepsExceptions_ || !out_.function->symbol().options.hasDynamicRounding;
  }

  // Floats of 16 bits are converted in software, which neither raises exceptions nor follows the mode. The
  // same holds for the steps that convert a long integer.
  void checkTypes(const IrType* result, const IrType* first) const {
    const auto isSoft = [](const IrType* type) { return type->isHalf() || type->isLong(); };
    if ((result->isHalf() && !roundsToNearest_) || (keepsExceptions_ && (isSoft(result) || isSoft(first))))
      fail(out_.location, "{} is not supported: no exception is raised and no mode is followed for its types",
           call_.name);
    call_.require(opcode_ != FExt || result->bits > first->bits);
    call_.require(opcode_ != FTrunc || result->bits < first->bits);
  }

  Value hidden(const Value& value) const { return {value.type, out_.unary(Hide, value.operand)}; }
  Value chosen(const Operand& condition, const Value& ifSet, const Value& otherwise) const {
    return hidden({ifSet.type, out_.select(condition, ifSet.operand, otherwise.operand)});
  }
  Value number(const IrType* type, double value) const {
    if (type->bits == 32)
      return {type, Operand::immediate(Type::F32, std::bit_cast<uint32_t>(static_cast<float>(value)))};
    const Value wide{&out_.types.float64, Operand::immediate(Type::F64, std::bit_cast<int64_t>(value))};
    return value == 0 ? Value{type, out_.number(type->portable(), 0)} : floats_.convert(wide, type);
  }

  Operand compute(const IrType* type, Values in) const {
    switch (kind_) {
      case Kind::FloatBinary: return floats_.binary(operationOf(opcode_), in[0], in[1]).operand;
      case Kind::QuietComparison:
      case Kind::SignallingComparison: return floats_.compare(predicate_, in[0], in[1]);
      case Kind::FloatConversion:
        if (opcode_ == FExt || opcode_ == FTrunc) return floats_.convert(in[0], type).operand;
        if (opcode_ == FToS || opcode_ == FToU)
          return floats_.toInteger(in[0], type->portable(), opcode_ == FToS);
        return floats_.fromInteger(in[0].operand, type, opcode_ == SToF).operand;
      default: break;
    }
    std::vector<Argument> arguments;
    for (const Value& value : in) arguments.push_back({{.type = value.type}, value});
    return emitArithmeticIntrinsic({out_, call_.intrinsic, call_.name, type, arguments}).operand;
  }

  static FloatOperation operationOf(Opcode opcode) {
    switch (opcode) {
      case Add: return FloatOperation::Add;
      case Sub: return FloatOperation::Sub;
      case Mul: return FloatOperation::Mul;
      case Div: return FloatOperation::Div;
      default: return FloatOperation::Rem;
    }
  }

  // On scalars.
  Operand computeExactly(const IrType* type, Values in) const {
    if (!keepsExceptions_) return compute(type, in);
    if (kind_ == Kind::QuietComparison || kind_ == Kind::SignallingComparison)
      return compare(predicate_, in[0], in[1], kind_ == Kind::SignallingComparison);
    if (kind_ == Kind::FloatExtreme) return extreme(in[0], in[1]);
    if (kind_ == Kind::RoundToInteger)
      return out_.resize(callRoutineOf(call_, out_.types.integer(64), in), type->portable(), true);
    if (isRounding(opcode_)) return callRoutineOf(call_, type, in);
    if (opcode_ == FToU && type->bits == 64 && !in[0].type->isWide()) return toUnsignedWord(in[0]);
    return compute(type, in);
  }

  // Infinity less infinity is invalid, and 0 - 0 raises nothing.
  void raiseInvalidIf(const Operand& condition) const {
    const IrType* type = &out_.types.float32;
    const Value operand = chosen(condition, number(type, INFINITY), number(type, 0));
    hidden(floats_.binary(FloatOperation::Sub, operand, operand));
  }

  // Targets differ in which comparisons a quiet NaN makes invalid, except that the tests for a NaN and for
  // equality are always quiet. So the others get no NaN.
  Operand compare(FloatPredicate predicate, const Value& left, const Value& right, bool signals) const {
    const unsigned order = predicate.outcomes & (P::Less | P::Greater);
    const bool isEquality =
        predicate.outcomes == P::Equal || predicate.outcomes == (P::Less | P::Greater | P::Unordered);
    if (!signals && isEquality) return floats_.compare(predicate, left, right);
    const Operand isUnordered = out_.unary(Hide, floats_.compare({P::Unordered}, left, right));
    if (signals) raiseInvalidIf(isUnordered);
    const Value zero = number(left.type, 0);
    const Value first = order != 0 ? chosen(isUnordered, zero, left) : left;
    const Value second = order != 0 ? chosen(isUnordered, zero, right) : right;
    const Operand ifUnordered = Operand::constant(Type::I1, (predicate.outcomes & P::Unordered) != 0 ? 1 : 0);
    return out_.select(isUnordered, ifUnordered,
                       floats_.compare({predicate.outcomes & ~P::Unordered}, first, second));
  }

  Operand extreme(const Value& left, const Value& right) const {
    const Operand leftIsNaN = floats_.compare({P::Unordered}, left, left);
    const Operand rightIsNaN = floats_.compare({P::Unordered}, right, right);
    const bool prefersNumbers = opcode_ == Min || opcode_ == Max;
    const Operand either = out_.unary(Hide, out_.binary(Or, leftIsNaN, rightIsNaN));
    const Value zero = number(left.type, 0);
    const Value first = chosen(either, zero, left);
    const Value ofNumbers = floats_.extreme(opcode_, first, chosen(either, zero, right));
    const Operand ofOthers =
        out_.select(prefersNumbers ? rightIsNaN : leftIsNaN, left.operand, right.operand);
    return out_.select(either, ofOthers, ofNumbers.operand);
  }

  // From 2^63 on, that much is taken off first, which is exact if the result fits.
  Operand toUnsignedWord(const Value& value) const {
    const Value zero = number(value.type, 0);
    const Value half = number(value.type, 0x1p63);
    const Operand isTooLow = floats_.compare({P::Less | P::Equal}, value, number(value.type, -1));
    const Operand isTooHigh = floats_.compare({P::Greater | P::Equal}, value, number(value.type, 0x1p64));
    const Operand isInvalid = out_.binary(Or, isTooLow, isTooHigh);
    raiseInvalidIf(isInvalid);
    const Value valid = chosen(isInvalid, zero, value);
    const Operand isLarge = floats_.compare({P::Greater | P::Equal}, valid, half);
    const Value rest = floats_.binary(FloatOperation::Sub, valid, chosen(isLarge, half, zero));
    const Operand topBit = out_.binary(Shl, out_.resize(isLarge, Type::I64), 63);
    return out_.binary(Or, floats_.toInteger(rest, Type::I64, true), topBit);
  }

  const IntrinsicCall& call_;
  const Emitter& out_;
  const Floats floats_{out_};
  const Kind kind_;
  const Opcode opcode_;
  FloatPredicate predicate_;
  bool keepsExceptions_ = false;
  bool roundsToNearest_ = true;  // or does not round
  bool isPinned_ = false;
};

}  // namespace

Value emitConstrainedIntrinsic(const IntrinsicCall& call) { return Constrained(call).run(); }

}  // namespace usm::llvm
