// Division by a constant is a multiplication by its scaled reciprocal: Granlund and Montgomery, "Division by
// Invariant Integers using Multiplication", figures 4.2 and 5.2. Up to 32 bits the whole product fits a
// register.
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
  const unsigned width = bitsOf(value.type);
  const Reciprocal reciprocal(divisor, width, width);
  const auto low = static_cast<int64_t>(zeroExtend(static_cast<int64_t>(reciprocal.multiplier), width));
  const bool fits = reciprocal.multiplier >> width == 0;
  if (width < 64) {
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
  const unsigned width = bitsOf(value.type);
  const Reciprocal reciprocal(magnitude, width, width - 1);
  const auto multiplier = static_cast<int64_t>(reciprocal.multiplier);
  Operand floor;
  if (width < 64) {
    const Operand product = builder.binary(Mul, builder.compute(SExt, Type::I64, {value}), multiplier);
    floor = builder.compute(Trunc, value.type, {builder.binary(Sar, product, width + reciprocal.shift)});
  } else {
    const Operand high = builder.binary(MulHigh, value, multiplier);
    floor = builder.binary(Sar, multiplier < 0 ? builder.binary(Add, high, value) : high, reciprocal.shift);
  }
  const Operand sign = builder.binary(Sar, value, width - 1);
  return isNegative ? builder.binary(Sub, sign, floor) : builder.binary(Sub, floor, sign);
}

}  // namespace

void expandDivisions(Function& function, PassContext& context) {
  if (!prepareToOptimize(function, context)) return;
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      const Opcode opcode = function[id].opcode;
      if (!isDivision(opcode) || !function.uses(id)[1].isImmediate()) continue;
      const Operand value = function.uses(id)[0];
      const Operand divisor = function.uses(id)[1];
      if (value.type != Type::I64 && (isIntegerBelow(value.type, 8) || !isIntegerUpTo(value.type, 32)))
        continue;
      const bool isSigned = opcode == Div || opcode == Rem;
      const bool isNegative = isSigned && divisor.value < 0;
      const uint64_t magnitude =
          isNegative ? -static_cast<uint64_t>(divisor.value) : zeroExtend(divisor.value, bitsOf(value.type));
      // Selection has shifts for the powers of two.
      if (magnitude == 0 || std::has_single_bit(magnitude) || !value.isRegister() ||
          !context.mayRewrite(function, id))
        continue;
      const Builder builder{{&function, block, id, function[id].location}};
      Operand result = isSigned ? divideSigned(builder, value, magnitude, isNegative)
                                : divideUnsigned(builder, value, magnitude);
      if (opcode == Rem || opcode == URem)
        result = builder.binary(Sub, value, builder.binary(Mul, result, divisor));
      builder.copy(Operand(function.defs(id)[0]), result);
      function.remove(block, id);
    }
  }
}

}  // namespace usm::passes
