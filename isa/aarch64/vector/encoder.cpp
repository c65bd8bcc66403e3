#include <algorithm>

#include "isa/aarch64/vector/fields.h"

namespace usm::aarch64 {
namespace {

Bits placedIf(bool isValid, int64_t value, unsigned position = 0) {
  return isValid ? Bits(static_cast<uint32_t>(value) << position) : std::nullopt;
}

// The eight bits of a modified immediate lie in two fields.
uint32_t splitByte(uint32_t byte) { return byte >> 5 << 16 | (byte & 31) << 5; }

// One bit for each byte, all of whose bits are equal.
Bits byteMaskBits(int64_t value) {
  uint32_t mask = 0;
  for (unsigned i = 0; i < 8; i++) {
    const auto byte = static_cast<uint8_t>(value >> 8 * i);
    if (byte != 0 && byte != UINT8_MAX) return {};
    mask |= (byte & 1U) << i;
  }
  return splitByte(mask);
}

Bits simdRegisterBits(const Function& function, const Operand* at, SimdField kind, Size lane) {
  using enum SimdField;
  const MachineRegister reg = placeOf(function, *at);
  switch (kind) {
    case ListNext:
    case ElementListNext: {
      const MachineRegister before = placeOf(function, at[-1]);
      return placedIf(
          reg != noMachineRegister && before != noMachineRegister && (reg & 31) == ((before + 1) & 31), 0);
    }
    // The number of the lane takes the highest bit of the register's.
    case ElementM: return placedIf(lane != Size::H || reg < V0 + 16, reg & 31, 16);
    case VectorM:
    case ScalarM: return (reg & 31) << 16;
    case VectorN:
    case ScalarN:
    case ElementN:
    case ListN: return (reg & 31) << 5;
    default: return reg & 31;
  }
}

Bits simdImmediateBits(int64_t value, SimdField kind, Size lane) {
  using enum SimdField;
  const auto size = static_cast<unsigned>(lane);
  const int64_t width = widthOf(lane);
  const bool isLane = value >= 0 && value < 16 >> size;
  const uint32_t firstByte = static_cast<uint32_t>(value) << size;
  switch (kind) {
    case TargetLane:
    case SourceLane: return placedIf(isLane, firstByte, 17);
    case InsertedLane: return placedIf(isLane, firstByte, 11);
    case FactorLane: return placedIf(isLane, firstByte >> 3 << 11 | (firstByte >> 1 & 3) << 20);
    case StructureLane: return placedIf(isLane, firstByte >> 3 << 30 | (firstByte & 7) << 10);
    case LeftShift: return value >= 0 && value < width ? placedIf(true, width + value, 16) : Bits();
    case RightShift: return value > 0 && value <= width ? placedIf(true, 2 * width - value, 16) : Bits();
    case LaneWidth: return placedIf(value == width, 0);
    case FirstByte: return placedIf(value >= 0 && value < width / 8, value, 11);
    case IntegerZero:
    case FloatZero: return placedIf(value == 0, 0);
    case Byte: return placedIf(value >= 0 && value <= UINT8_MAX, splitByte(static_cast<uint8_t>(value)));
    case ByteShift: return placedIf(value >= 0 && value < width && value % 8 == 0, value / 8, 13);
    case OnesShift: return placedIf(value == 8 || value == 16, value / 16, 12);
    case ByteMask: return byteMaskBits(value);
    case Float: {
      const Bits scalar = floatImmediate(value, lane);
      return scalar ? Bits(splitByte(*scalar >> 13)) : Bits();
    }
    default: return 0;
  }
}

}  // namespace

Bits simdBitsOf(const Function& function, const Operand* at, uint8_t format) {
  return at->isImmediate() ? simdImmediateBits(at->value, simdFieldOf(format), laneSizeOfFormat(format))
                           : simdRegisterBits(function, at, simdFieldOf(format), laneSizeOfFormat(format));
}

bool writesWithinItsType(const Function& function, InstructionId id, const OpcodeRow& row) {
  if (row.defCount == 0 || row.def(0).format < field::FirstOfSimd ||
      !isAnyOf(simdFieldOf(row.def(0).format), SimdField::ElementD, SimdField::ElementListD))
    return true;
  const bool isInUpperHalf = function.uses(id)[0].value * widthOf(Encoding::of(row).size) >= 64;
  return !isInUpperHalf || std::ranges::none_of(function.defs(id), [&](const Operand& def) {
    return def.isRegister() && bitsOf(function.registers[def.reg()].type) <= 64;
  });
}

}  // namespace usm::aarch64
