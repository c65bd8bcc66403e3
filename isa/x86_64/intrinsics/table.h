#pragma once

#include "isa/portable/selection/intrinsic_use.h"
#include "isa/x86_64/features.h"
#include "isa/x86_64/vector/instructions.h"

namespace usm::x86_64::intrinsic {

// How the operands of an intrinsic reach its instruction.
enum class Kind : uint8_t {
  Plain,          // one or two sources and perhaps an immediate, as the row has them
  Predicate,      // the same; only VEX has the comparisons above 7
  Fused,          // three sources
  Blend,          // three sources, of which SSE takes the last in %xmm0
  ShiftByScalar,  // the count is an integer, which may be too large
  FirstLane,      // a scalar instruction, on vectors
  FloatTest,      // these three give whether the condition holds after the instruction
  BitTest,
  StringTest,
  String,          // each string is followed by its length, if the instruction takes those
  Load,            // an address, and perhaps a mask
  Store,           // an address, perhaps a mask, and a value
  Gather,          // the lanes to keep, an address, indices, a mask and a scale
  ByteStore,       // a value, a mask and an address
  MmxJoined,       // the instruction gets both operands in one register
  MmxUpperUnpack,  // the upper half of its result
  MmxAlign,
  MmxShuffle,
  MmxWord,
  MmxToFloats,
  Scalar,   // two integers
  Carry,    // readers make a portable instruction of it
  Random,   // it gives a number, and whether there was one
  Counter,  // its result comes in %edx and %eax
  OnState,  // it has no result
};

enum Flag : uint8_t {
  Rounds = 1 << 0,           // it may read the rounding mode, so it has to stay where it is
  Swapped = 1 << 1,          // the instruction takes the two sources in the other order
  Doubled = 1 << 2,          // or takes the one source twice
  ClearsUpperHalf = 1 << 3,  // of the source, first
  Quiet = 1 << 4,            // a comparison that a quiet NaN does not make invalid
};

// A Vec knows its features, and an Op does not.
struct Mnemonic {
  // NOLINTBEGIN(google-explicit-constructor)
  constexpr Mnemonic(Vec itsVec) : vec(itsVec) {}
  constexpr Mnemonic(Op itsOp, feature::Index itsFeature = feature::Sse2) : op(itsOp), needs(itsFeature) {}
  // NOLINTEND(google-explicit-constructor)

  Vec vec = Vec::Count;
  Op op = Op::Vector;
  feature::Index needs = feature::Sse2;
};

struct Row {
  portable::InlineText<31> name;
  // The results, "=" and the operands. b, w, d, q, s and p are 128 bits of $8, $16, $32, $64, $f32 and $f64,
  // and their capitals 256 bits. m is MMX's $8x8, a digit an integer of that many bytes, and # a constant
  // byte.
  portable::InlineText<7> signature;
  Kind kind;
  Mnemonic instruction;
  uint8_t flags = 0;
  Cc condition = Cc::O;

  constexpr bool has(Flag flag) const { return (flags & flag) != 0; }
};

const Row& rowAt(uint32_t index);

}  // namespace usm::x86_64::intrinsic
