// What SSE2 has no instruction for.
#include "isa/x86_64/expansions.h"

namespace usm::x86_64 {
namespace {

using namespace portable;

// A value with its top bit set is halved, keeping the lowest bit so that it rounds the same, and doubled
// after.
Operand unsignedToFloat(const LoweringBuilder& builder, Type type, const Operand& value) {
  const Operand isLarge = builder.binary(Lt, value, 0);
  const Operand half = builder.binary(Shr, value, 1);
  const Operand roundedHalf = builder.binary(Or, half, builder.binary(And, value, 1));
  const Operand converted = builder.compute(SToF, type, {builder.select(isLarge, roundedHalf, value)});
  return builder.selectByBits(isLarge, builder.binary(Add, converted, converted), converted);
}

// From 2^63 on the hardware's signed conversion gives just the top bit, and the rest is the excess.
Operand floatToUnsigned(const LoweringBuilder& builder, const Operand& value) {
  const int64_t limit =
      value.type == Type::F32 ? std::bit_cast<int32_t>(0x1p63F) : std::bit_cast<int64_t>(0x1p63);
  const Operand direct = builder.compute(FToS, Type::I64, {value});
  const Operand excess = builder.compute(FToS, Type::I64, {builder.binary(Sub, value, limit)});
  return builder.binary(Or, direct, builder.binary(And, excess, builder.binary(Sar, direct, 63)));
}

}  // namespace

Operand expand(const LoweringBuilder& builder, Opcode opcode, Type result, std::span<const Operand> uses) {
  if (opcode == UToF) return unsignedToFloat(builder, result, uses[0]);
  if (opcode == FToU && result == Type::I64) return floatToUnsigned(builder, uses[0]);
  return {};
}

}  // namespace usm::x86_64
