#pragma once

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <optional>

#include "passes/scalar/numbering/value_table.h"

namespace usm::passes {

// Rules work on each lane only up to this count, so that a short instruction cannot grow into a long one.
constexpr unsigned mostFollowedLanes = 64;

// A computation on vectors, or an intrinsic, without its target.
struct VectorExpression {
  Opcode opcode;
  Type type;
  boost::container::small_vector<Operand, 4> uses;
};

// What one lane of a vector holds: a scalar, which may be undefined, or a lane of a vector.
struct Lane {
  Operand source;
  unsigned index = 0;

  bool isScalar() const { return !isVector(source.type); }
  friend bool operator==(const Lane&, const Lane&) = default;
};
using Lanes = boost::container::small_vector<Lane, 16>;

// The part of value numbering that knows vectors, whose instructions may have any number of operands. It
// works at the place, and with the scalars, of a ValueTable.
class VectorTable {
 public:
  // The instruction that made a value. It stays readable while others are added.
  struct Definition {
    Opcode opcode = portable::End;
    const Function* function = nullptr;
    InstructionId id;

    Operand operator[](size_t i) const { return function->uses(id)[i]; }
  };

  // Once vectors are legal, the rules that would merge the legaliser's steps again are left out.
  void reset(ValueTable& table, bool areLegal);
  // A value that equals the instruction's one result, or none.
  Operand equalOf(InstructionId id, uint32_t roundingMode);
  // The expression, simplified, and computed before the instruction at hand if it has to be.
  Operand make(const VectorExpression& expression);
  Operand splat(Type type, int64_t bits) {
    return make({portable::Splat, type, {Operand::constant(laneTypeOf(type), bits)}});
  }
  // The `type` that a load finds `offset` bytes into a stored value, if that is cheap. One of the two is a
  // vector.
  Operand partOf(const Operand& stored, uint64_t offset, Type type);

  Definition definitionOf(const Operand& value) const;
  // As the instruction that made the vector says.
  Lane laneOf(const Operand& vector, unsigned index) const;
  // The same, through several such instructions.
  Lane originOf(Lane lane) const;
  // The immediate that is in every lane.
  std::optional<int64_t> uniformValueOf(const Operand& value) const;

  ValueTable* scalars = nullptr;

 private:
  struct Entry {
    InstructionId id;
    uint32_t roundingMode = 0;
  };

  Operand simplify(const VectorExpression& expression);
  Entry& entryFor(const VectorExpression& expression);
  Operand valueOf(const Entry& entry, const VectorExpression& expression, uint32_t roundingMode) const;

  boost::unordered_flat_map<uint64_t, Entry> entries_;  // the newest with each hash
  unsigned depth_ = 0;
  bool areLegal_ = false;
};

// Each gives a simpler equal value, or none.

// lane_algebra.cpp: for an instruction on lanes.
Operand simplifyLanes(const VectorExpression& expression, VectorTable& table);
// vector_algebra.cpp: for arithmetic.
Operand simplifyVectorArithmetic(const VectorExpression& expression, VectorTable& table);
// narrowing_idioms.cpp: for the truncation of this vector.
Operand simplifyNarrowing(const Operand& wide, Type type, VectorTable& table);

}  // namespace usm::passes
