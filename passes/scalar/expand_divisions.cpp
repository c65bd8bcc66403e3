// Division by a constant is a multiplication by its scaled reciprocal: Granlund and Montgomery, "Division by
// Invariant Integers using Multiplication", figures 4.2 and 5.2. Up to 32 bits the whole product fits a
// register, but not a lane.
#include "engine/ir/def_use.h"
#include "isa/portable/builder.h"
#include "passes/analysis/instructions.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

using namespace portable;
__extension__ using Wide = unsigned __int128;

// The least shift for which floor(x * multiplier / 2^(width + shift)) is the quotient of any x of `precision`
// bits.
struct Reciprocal {
  Reciprocal(uint64_t divisor, unsigned width, unsigned precision) : shift(std::bit_width(divisor - 1)) {
    // 2^(width + shift) may not fit, so the excess of 2^shift over the divisor is divided instead.
    const Wide excess = ((Wide{1} << shift) - divisor) << width;
    Wide low = (Wide{1} << width) + excess / divisor;
    multiplier = (Wide{1} << width) + (excess + (Wide{1} << (width + shift - precision))) / divisor;
    for (; low / 2 < multiplier / 2 && shift > 0; shift--) {
      low /= 2;
      multiplier /= 2;
    }
  }

  Wide multiplier = 0;  // of up to width + 1 bits
  unsigned shift;
};

Operand divideUnsigned(const Builder& builder, const Operand& value, uint64_t divisor) {
  const unsigned width = laneBitsOf(value.type);
  const Reciprocal reciprocal(divisor, width, width);
  const auto low = static_cast<int64_t>(zeroExtend(static_cast<int64_t>(reciprocal.multiplier), width));
  const bool fits = reciprocal.multiplier >> width == 0;
  if (isIntegerBelow(value.type, 64)) {
    const Operand wide = builder.compute(ZExt, Type::I64, {value});
    const Operand product = builder.binary(Mul, wide, low);
    const Operand scaled = fits ? product : builder.binary(Add, builder.binary(Shr, product, width), wide);
    return builder.compute(Trunc, value.type,
                           {builder.binary(Shr, scaled, reciprocal.shift + (fits ? width : 0))});
  }
  const Operand high = builder.binary(UMulHigh, value, low);
  if (fits) return builder.binary(Shr, high, reciprocal.shift);
  const Operand half = builder.binary(Shr, builder.binary(Sub, value, high), 1);
  return builder.binary(Shr, builder.binary(Add, half, high), reciprocal.shift - 1);
}

Operand divideSigned(const Builder& builder, const Operand& value, uint64_t magnitude, bool isNegative) {
  const unsigned width = laneBitsOf(value.type);
  const Reciprocal reciprocal(magnitude, width, width - 1);
  const auto multiplier = static_cast<int64_t>(reciprocal.multiplier);
  Operand floor;
  if (isIntegerBelow(value.type, 64)) {
    const Operand product = builder.binary(Mul, builder.compute(SExt, Type::I64, {value}), multiplier);
    floor = builder.compute(Trunc, value.type, {builder.binary(Sar, product, width + reciprocal.shift)});
  } else {
    const Operand high = builder.binary(MulHigh, value, multiplier);
    floor = builder.binary(Sar, signExtend(multiplier, width) < 0 ? builder.binary(Add, high, value) : high,
                           reciprocal.shift);
  }
  const Operand sign = builder.binary(Sar, value, width - 1);
  return isNegative ? builder.binary(Sub, sign, floor) : builder.binary(Sub, floor, sign);
}

// A negative dividend is first raised by just under the divisor, to round towards zero.
Operand divideByPowerOfTwo(const Builder& builder, const Operand& value, uint64_t magnitude,
                           bool isNegative) {
  const int64_t width = laneBitsOf(value.type);
  const int shift = std::countr_zero(magnitude);
  const Operand bias = builder.binary(Shr, builder.binary(Sar, value, width - 1), width - shift);
  const Operand quotient = builder.binary(Sar, builder.binary(Add, value, bias), shift);
  return isNegative ? builder.unary(Neg, quotient) : quotient;
}

// The immediate in all lanes of a divisor, or none.
Operand constantIn(const Function& function, const Operand& divisor,
                   std::optional<Definitions>& definitions) {
  if (!isVector(divisor.type)) return divisor;
  if (!definitions) definitions.emplace().compute(function);
  const InstructionId made = definitions->of(divisor);
  return made && function[made].opcode == Splat && hasIntegerLanes(divisor.type) ? function.uses(made)[0]
                                                                                 : Operand();
}

}  // namespace

void expandDivisions(Function& function, PassContext& context) {
  if (!prepareToOptimize(function, context)) return;
  std::optional<Definitions> definitions;
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      const Opcode opcode = function[id].opcode;
      if (!isDivision(opcode)) continue;
      const Operand value = function.uses(id)[0];
      const Operand divisor = constantIn(function, function.uses(id)[1], definitions);
      if (!divisor.isImmediate() || (divisor.type != Type::I64 &&
                                     (isIntegerBelow(divisor.type, 8) || !isIntegerUpTo(divisor.type, 32))))
        continue;
      const bool isSigned = opcode == Div || opcode == Rem;
      const bool isNegative = isSigned && divisor.value < 0;
      const uint64_t magnitude = isNegative ? -static_cast<uint64_t>(divisor.value)
                                            : zeroExtend(divisor.value, bitsOf(divisor.type));
      // Numbering and selection have shifts for the other powers of two.
      const bool isPowerOfTwo = std::has_single_bit(magnitude);
      if (magnitude < 2 || (isPowerOfTwo && !(isSigned && isVector(value.type))) || !value.isRegister() ||
          !context.mayRewrite(function, id))
        continue;
      const Builder builder{{&function, block, id, function[id].location}};
      Operand result = isPowerOfTwo ? divideByPowerOfTwo(builder, value, magnitude, isNegative)
                       : isSigned   ? divideSigned(builder, value, magnitude, isNegative)
                                    : divideUnsigned(builder, value, magnitude);
      if (opcode == Rem || opcode == URem)
        result = builder.binary(Sub, value, builder.binary(Mul, result, divisor.value));
      builder.copy(Operand(function.defs(id)[0]), result);
      function.remove(block, id);
    }
  }
}

}  // namespace usm::passes
