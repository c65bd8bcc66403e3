#pragma once

#include "isa/portable/vector/vector_builder.h"

// The rules of the vector legaliser. Each takes one step: it writes other instructions, which need not be
// legal themselves, and gives the value that replaces the result. Where it says so, none means that the
// instruction is legal as it is.
namespace usm::portable {

// An instruction whose operands have been legalised.
struct Operation {
  Opcode opcode;
  Type type;  // of the result, if there is one
  std::span<const Operand> uses;
  MemoryAccess access;

  const Operand& operator[](size_t index) const { return uses[index]; }
};

// lanewise.cpp: arithmetic, blend, hide and freeze, with no mask that stands for a full one. None if legal.
Operand legalizeLanewise(VectorBuilder& out, const Operation& operation);

// For an operation on register vectors that the target declines, these write other vector instructions. They
// give none if they know nothing better than scalars.
Operand substituteArithmetic(VectorBuilder& out, const Operation& operation);  // arithmetic.cpp
Operand substituteComparison(VectorBuilder& out, const Operation& operation);  // comparisons.cpp
Operand substituteShift(VectorBuilder& out, const Operation& operation);       // shifts.cpp
// The same, for vectors of any length. It also gives none if the target's own conversion is the best.
Operand substituteConversion(VectorBuilder& out, const Operation& operation);  // conversions.cpp

// shifts.cpp: a shift or a rotation of a register vector with a count in its legal form, or none if it has
// one.
Operand normalizeCount(VectorBuilder& out, const Operation& operation);

// lanes.cpp: splat, vector, extract, insert and swizzle. shuffles.cpp: shuffle. None if legal.
Operand legalizeLaneMove(VectorBuilder& out, const Operation& operation);
Operand legalizeShuffle(VectorBuilder& out, const Operation& operation);

// reductions.cpp. None if legal.
Operand legalizeReduction(VectorBuilder& out, const Operation& operation);
// Whether any or all lanes of a mask are found set sooner by a reduction than from their sign bits.
bool prefersReducingMasks(const VectorBuilder& out);

// bit_strings.cpp. None if legal.
Operand legalizeBitcast(VectorBuilder& out, const Operation& operation);
Operand legalizeSignBits(VectorBuilder& out, const Operation& operation);

// masks.cpp: an operation on lanes with a mask that stands for a full one. A mask that it computes from other
// masks or from scalars gets lanes of `laneBits`, or if that is 0, of what suits its operands.
Operand legalizeMaskOperation(VectorBuilder& out, const Operation& operation, unsigned laneBits);
// The full mask that a mask stands for, at this width.
Operand fullMaskAt(VectorBuilder& out, const Operand& mask, unsigned laneBits);

// accesses.cpp: load, store, and their masked forms. Nothing if legal, and a store gives none.
std::optional<Operand> legalizeAccess(VectorBuilder& out, const Operation& operation);

}  // namespace usm::portable
