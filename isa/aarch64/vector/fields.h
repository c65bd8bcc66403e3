// The operands of Advanced SIMD rows: how each is checked, encoded and printed.
#pragma once

#include "engine/code/assembly_text.h"
#include "isa/aarch64/emit.h"

namespace usm::aarch64 {

enum class SimdField : uint8_t {
  // Registers, in the places of Rd, Rn and Rm: as a vector, as a scalar, and with a lane that follows.
  VectorD,
  VectorN,
  VectorM,
  ScalarD,
  ScalarN,
  ScalarM,
  ElementD,
  ElementN,
  ElementM,
  // The first register of a list, and one that follows the operand before it.
  ListD,
  ListN,
  ListNext,
  ElementListD,
  ElementListNext,
  // The numbers of lanes.
  TargetLane,    // imm5
  SourceLane,    // imm5
  InsertedLane,  // imm4
  FactorLane,
  StructureLane,
  // Other immediates.
  LeftShift,
  RightShift,
  LaneWidth,
  FirstByte,  // of ext
  IntegerZero,
  FloatZero,
  Byte,
  ByteShift,
  OnesShift,
  ByteMask,
  Float,
};

// An OperandRole::format from field::FirstOfSimd on stands for a field and the size of a lane.
constexpr unsigned laneSizeCount = static_cast<unsigned>(Size::Q) + 1;
constexpr uint8_t formatOf(SimdField kind, Size lane) {
  return static_cast<uint8_t>(field::FirstOfSimd + static_cast<unsigned>(kind) * laneSizeCount +
                              static_cast<unsigned>(lane));
}
constexpr SimdField simdFieldOf(uint8_t format) {
  return static_cast<SimdField>((format - field::FirstOfSimd) / laneSizeCount);
}
constexpr Size laneSizeOfFormat(uint8_t format) {
  return static_cast<Size>((format - field::FirstOfSimd) % laneSizeCount);
}

// By which the assembler names a scalar or a lane.
constexpr char letterOf(Size size) { return "bhsdq"[static_cast<size_t>(size)]; }

// The bits that the operand adds to its instruction, if it can be encoded.
Bits simdBitsOf(const Function& function, const Operand* at, uint8_t format);
// Whether each lane that the instruction writes lies within the type of its register.
bool writesWithinItsType(const Function& function, InstructionId id, const OpcodeRow& row);
void printSimd(const Function& function, InstructionId id, AssemblyText& text);

}  // namespace usm::aarch64
