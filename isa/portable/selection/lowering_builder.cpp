#include "isa/portable/selection/lowering_builder.h"

#include <algorithm>

#include "engine/frame/frame_layout.h"

namespace usm::portable {

Operand LoweringBuilder::selectByBits(const Operand& condition, const Operand& ifSet,
                                      const Operand& otherwise) const {
  const Type bits = integerType(bitsOf(ifSet.type));
  const Operand first = compute(Bitcast, bits, {ifSet});
  const Operand second = compute(Bitcast, bits, {otherwise});
  return compute(Bitcast, ifSet.type, {select(condition, first, second)});
}

Operand LoweringBuilder::loadBytes(const Operand& address, uint64_t distance, uint32_t size) const {
  const uint32_t lowSize = std::bit_floor(size);
  const Operand low = extend(load(integerType(8 * lowSize), address, distance), Type::I64, false);
  if (lowSize == size) return low;
  const Operand high = loadBytes(address, distance + lowSize, size - lowSize);
  return binary(Or, low, binary(Shl, high, int64_t{8} * lowSize));
}

// Targets extend only from 8, 16 and 32 bits.
Operand LoweringBuilder::extend(const Operand& value, Type type, bool isSigned) const {
  if (value.type == type) return value;
  const unsigned bits = bitsOf(value.type);
  if (value.isImmediate()) {
    return Operand::constant(type,
                             isSigned ? value.value : static_cast<int64_t>(zeroExtend(value.value, bits)));
  }
  if (bits == 8 || bits == 16 || bits == 32) return compute(isSigned ? SExt : ZExt, type, {value});
  const Operand wide = value.withType(containerOf(type));
  const unsigned spare = bitsOf(wide.type) - bits;
  const Operand result = isSigned ? binary(Sar, binary(Shl, wide, spare), spare)
                                  : binary(And, wide, static_cast<int64_t>(zeroExtend(-1, bits)));
  return result.withType(type);
}

Operand LoweringBuilder::alignAddress(const Operand& address, uint64_t alignment) const {
  return binary(And, offset(address, alignment - 1), -static_cast<int64_t>(alignment));
}

// Alignment beyond the stack's own is found within a larger slot, so slots never depend on a realigned frame.
Operand LoweringBuilder::allocate(uint64_t size, uint64_t alignment) const {
  const uint32_t natural = function->symbol().options.stackAlignment != 0 ? 8 : FrameLayout::stackAlignment;
  if (size > FrameLayout::sizeLimit)
    fail(location, "a frame may have at most {} bytes", FrameLayout::sizeLimit);
  if (alignment <= natural)
    return Operand::of(function->slots.push({size, static_cast<uint32_t>(alignment)}));
  return alignAddress(Operand::of(function->slots.push({size + alignment - natural, natural})), alignment);
}

uint32_t LoweringBuilder::stackAlignment() const {
  return std::max<uint32_t>(FrameLayout::stackAlignment, function->symbol().options.stackAlignment);
}

Operand LoweringBuilder::alignStack(uint32_t alignment) const {
  const Operand old = compute(StackSave, Type::I64, {});
  add(StackProbe, {}, {binary(And, old, -int64_t{alignment})});
  return old;
}

}  // namespace usm::portable
