// A constant is one of the manual's "modified immediates" if it can be, and else comes from the pool.
#include <algorithm>

#include "isa/aarch64/vector/selector.h"

namespace usm::aarch64 {

using namespace portable;

namespace {

// Lanes of 16 or 32 bits with one byte that is not zero.
struct ShiftedByte {
  Size lane;
  Operand byte;
  Operand shift;
};

std::optional<ShiftedByte> shiftedByteOf(const VectorConstant& constant, bool isInverted) {
  for (const Size lane : {Size::W, Size::H}) {
    const std::optional<int64_t> value = constant.uniformValue(widthOf(lane));
    if (!value) continue;
    const uint64_t bits = zeroExtend(isInverted ? ~*value : *value, widthOf(lane));
    const int shift = bits == 0 ? 0 : std::countr_zero(bits) / 8 * 8;
    if (bits >> shift <= UINT8_MAX)
      return ShiftedByte{lane, number(static_cast<int64_t>(bits >> shift)), number(shift)};
  }
  return {};
}

bool isByteMask(int64_t bits) {
  constexpr uint64_t lowestOfEachByte = 0x0101'0101'0101'0101;
  return (static_cast<uint64_t>(bits) & lowestOfEachByte) * UINT8_MAX == static_cast<uint64_t>(bits);
}

}  // namespace

Operand VectorSelector::materialize(VectorConstant constant) {
  const bool isFull = constant.size > 8;
  constant.size = std::max(constant.size, 8U);
  const auto lanesOf = [&](Size lane) { return vectorArrangement(lane, isFull); };
  const std::optional<int64_t> doubleWord = constant.uniformValue(64);
  if (doubleWord && isByteMask(*doubleWord)) {
    return compute(Simd::Movi, isFull ? Arrangement::D2 : Arrangement::D, {number(*doubleWord)},
                   SimdForm::Unshifted);
  }
  if (const auto byte = constant.uniformValue(8))
    return compute(Simd::Movi, lanesOf(Size::B), {number(*byte & UINT8_MAX)}, SimdForm::Unshifted);
  const std::optional<int64_t> word = constant.uniformValue(32);
  for (const Simd mnemonic : {Simd::Movi, Simd::Mvni}) {
    if (const auto shifted = shiftedByteOf(constant, mnemonic == Simd::Mvni))
      return compute(mnemonic, lanesOf(shifted->lane), {shifted->byte, shifted->shift});
    if (!word) continue;
    const int64_t bits = mnemonic == Simd::Mvni ? ~*word : *word;
    for (const int shift : {8, 16}) {
      if (bits >= 0 && bits >> shift <= UINT8_MAX && std::countr_one(static_cast<uint64_t>(bits)) >= shift)
        return compute(mnemonic, lanesOf(Size::W), {number(bits >> shift), number(shift)}, SimdForm::Ones);
    }
  }
  if (word && floatImmediate(*word & UINT32_MAX, Size::W))
    return compute(Simd::Fmov, lanesOf(Size::W), {Operand::constant(Type::F32, *word)});
  if (isFull && doubleWord && floatImmediate(*doubleWord, Size::X))
    return compute(Simd::Fmov, Arrangement::D2, {Operand::constant(Type::F64, *doubleWord)});
  const Type type = vectorType(Type::I64, constant.size / 8);
  return compute(rowFor(Op::LoadFloat, sizeOf(type)), type,
                 {selector_.inserter().function->addConstant(type, constant.view()), noIndex});
}

Operand VectorSelector::splatOf(Type type, int64_t value) {
  return materialize(VectorConstant::splat(bytesOf(type), laneBitsOf(type), value));
}

// Orr of the constant, or Bic of its inverse. None if no immediate holds that, or the value is still needed.
Operand VectorSelector::withImmediate(Simd mnemonic, const Operand& value, const Operand& constant) {
  const std::optional<VectorConstant> known = selector_.constantOf(constant);
  const auto shifted = known ? shiftedByteOf(*known, mnemonic == Simd::Bic) : std::nullopt;
  if (!shifted || !foldableOfAnyLanes(value)) return {};
  return compute(mnemonic, vectorArrangement(shifted->lane, bitsOf(value.type) > 64),
                 {shifted->byte, shifted->shift, useAsTarget(value)}, SimdForm::Immediate);
}

}  // namespace usm::aarch64
