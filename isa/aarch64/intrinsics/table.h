// What the table of intrinsics says of each.
#pragma once

#include "isa/aarch64/features.h"
#include "isa/aarch64/vector/instructions.h"
#include "isa/portable/selection/intrinsic_use.h"

namespace usm::aarch64 {

enum class IntrinsicKind : uint8_t {
  Portable,
  Instruction,  // one row. If that reads its target, the first operand is the old value
  Reduction,
  Structures,  // a load or a store of whole registers
  OneStructure,
  LeadingSigns,
  System,  // an instruction whose only operand is an immediate
  Prefetch,
};

// The results, `=`, and the operands, with a letter for each. The first i, f or v has the type T, which gives
// the instruction its arrangement. T is a vector of 64 or 128 bits, or a scalar of 32 or 64.
//
//   v     T itself
//   i f   T with integer lanes, with float lanes
//   I F   the same, with lanes twice as wide
//   p     half as many integer lanes, twice as wide
//   b     as many bits, in bytes
//   h q   the lanes of T in a vector of 64, of 128 bits
//   l     a lane of T
//   s u   a lane of T, extended to at least 32 bits, with or without its sign
//   S U   the same, of a lane twice as wide
//   t w x $8x16, $32 and $64
//   #     an integer of any type, which has to be a constant
using IntrinsicSignature = portable::InlineText<11>;

struct IntrinsicEntry {
  portable::InlineText<31> name;
  IntrinsicSignature signature;
  IntrinsicKind kind = IntrinsicKind::Instruction;
  Simd mnemonic = Simd::Count;
  SimdForm form = SimdForm::Plain;
  feature::Index feature = feature::Neon;
  Arrangement arrangement{};    // for a signature without T
  Simd pairwise = Simd::Count;  // of a reduction: for the arrangements that `mnemonic` lacks
  Op op = Op::Nop;              // where the scalar table has the instruction
  Opcode portable = 0;
};

const IntrinsicEntry& entryOf(const portable::IntrinsicUse& use);

// Refuses the use unless the machine has its feature and its types are as its signature says. Gives T, or
// Type::None if there is none.
Type checkUse(const portable::IntrinsicUse& use, const TargetMachine& machine);

}  // namespace usm::aarch64
