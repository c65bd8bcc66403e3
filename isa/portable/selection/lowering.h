#pragma once

#include "engine/pipeline/pass.h"
#include "isa/portable/selection/atomic_lowering.h"
#include "isa/portable/selection/calling_convention.h"

namespace usm::portable {

struct LoweringRules {
  const RegisterFile* registers = nullptr;
  const CallingConvention* convention = nullptr;
  // May write, in simpler ones, an instruction that the hardware lacks, and then returns the result.
  // Called for conversions and selects, once their operands have been widened.
  Operand (*expand)(const LoweringBuilder&, Opcode, Type result, std::span<const Operand> uses) = nullptr;
  AtomicSupportFor atomicSupportFor = nullptr;
};

// Reduces portable SSA to what a Selector has to match:
// - no slot, blit, put, term, vastart, vaarg, lifetime marker or query; switches, calls and returns as their
//   lowerings describe;
// - no integer has more than 64 bits; checked arithmetic is native, and its carry has 32 or 64 bits;
// - an operation whose result depends on the high bits of its operands has them 32 or 64 bits wide;
// - extensions are from 8, 16 or 32 bits, and utof from 64; what is stored fills its bytes;
// - a shift by a register may take the count modulo 32 or 64, and a constant count is in range;
// - no popcount; mulh and umulh have 64 bits; rotl, bswap, clz and ctz are native and have 32 or 64;
// - an operation that has a generic expansion is native;
// - vectors are as legalizeVectors leaves them;
// - alloca has no operands and only gives the address of dynamicSlot;
// - a load or store may move whatever fills a register of a Piece, such as a V128;
// - the atomic instructions are fence, cas and those that the target says it selects, all on integers;
// - f80.to with no target leaves its number on the x87 stack, and f80.from with no value takes it from there.
// True if checked arithmetic is left.
bool lowerForSelection(Function& function, const LoweringRules& rules, PassContext& context);

}  // namespace usm::portable
