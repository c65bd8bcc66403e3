// What the files of this folder offer each other. Unless it says otherwise, a function's writer is for the
// type of the node's result, and the function gives that result.
#pragma once

#include "isa/x86_64/vector/selection/writer.h"

namespace usm::x86_64 {

using portable::Node;

inline bool isNumber(const Operand& operand, int64_t value) {
  return operand.isImmediate() && operand.value == value;
}

// arithmetic.cpp
// The instruction that does a portable operation on the lanes of the type, whether the machine has it or not.
Vec mnemonicFor(Opcode opcode, Type type);
Operand selectArithmetic(const VectorWriter& w, const Node& node);

// products.cpp
Operand selectProduct(const VectorWriter& w, const Node& node);
Operand selectUpperProduct(const VectorWriter& w, const Node& node);
Operand selectFusedProduct(const VectorWriter& w, const Node& node);
// Of floats: the value of which this is the negation, if that saves an instruction. Or none.
Operand negatedBy(const VectorWriter& w, const Operand& value);

// shifts.cpp
Operand selectShift(const VectorWriter& w, const Node& node);

// masks.cpp
Operand selectComparison(const VectorWriter& w, const Node& node);
Operand selectBitwise(const VectorWriter& w, const Node& node);
Operand blend(const VectorWriter& w, Operand mask, Operand ifSet, Operand otherwise);
// A value that takes less to compute, or this one, with the same highest bit in each lane.
Operand withSameSigns(const VectorWriter& w, const Operand& value);
Operand selectSignBits(const VectorWriter& w, const Node& node);  // the writer is for its operand

// conversions.cpp
Operand selectConversion(const VectorWriter& w, const Node& node);
// Two saturating truncations that make the halves of a vector, or none.
Operand selectPack(const VectorWriter& w, const Node& shuffle);

// permutations.cpp
// A node that only moves bytes: see permutationOf.
Operand selectPermutation(const VectorWriter& w, const Node& node);
// The mask is of the writer's lanes.
Operand permute(const VectorWriter& w, const portable::ShuffleMask& mask, const Operand& first,
                const Operand& second = {});
template <class LaneOf>
Operand permuteBy(const VectorWriter& w, const Operand& first, const Operand& second, LaneOf laneOf) {
  return permute(w, portable::ShuffleMask::of(laneCountOf(w.type()), laneOf), first, second);
}

// lanes.cpp
Operand selectBuild(const VectorWriter& w, const Node& node);
Operand selectInsert(const VectorWriter& w, const Node& node);
Operand selectSwizzle(const VectorWriter& w, const Node& node);
Operand selectExtract(const VectorWriter& w, const Node& node);  // the writer is for its operand
Operand firstLaneAs(const VectorWriter& w, Type integer, const Operand& vector);

// sums.cpp
// A vector whose lanes have the same sum as those of the result, if that is all that matters. Or none.
Operand selectPartialSums(const VectorWriter& w, const Node& node);
Operand selectReduction(const VectorWriter& w, const Node& node);  // the writer is for its operand

// accesses.cpp
void selectVectorLoad(const VectorWriter& w, const Node& node);
// Also takes the store of a scalar, and gives false unless that comes straight from a vector.
bool selectVectorStore(X86Selector& selector, const Node& node);
void selectMaskedAccess(X86Selector& selector, const Node& node);

}  // namespace usm::x86_64
