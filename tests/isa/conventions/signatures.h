#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tests/support/random.h"

// Random signatures, each part of which can be spelt in USM and in C.
namespace usm::test::conventions {

struct Scalar {
  enum class Kind { Plain, SignExtended, ZeroExtended, Float };
  Kind kind = Kind::Plain;
  unsigned bits = 64;
  unsigned lanes = 0;  // if not 0, it is a vector of those, which only an Aggregate has

  unsigned vectorBytes() const { return (lanes * bits + 7) / 8; }  // without the padding that C adds
  bool isExtended() const { return kind == Kind::SignExtended || kind == Kind::ZeroExtended; }
  std::string usmType() const;
  std::string cType() const;
};

struct Member {
  Scalar scalar;
  std::optional<size_t> aggregate;  // in place of the scalar: an index into Batch::aggregates
  unsigned length = 0;              // 0: not an array
};

struct Aggregate {
  bool isUnion = false;
  unsigned alignment = 0;  // asked for on the first member, if not 0
  std::vector<Member> members;
  bool isBareVector = false;  // it stands for its one member, and is made and checked as an aggregate is

  // Whether it is how several results are returned.
  bool isFlat() const;
};

// An argument or a result.
struct Value {
  Scalar scalar;
  std::optional<size_t> aggregate;
  uint64_t bits = 0;        // a scalar's, with stray ones above its width; the seed of an aggregate's bytes
  bool isConstant = false;  // whether our compiler can see the scalar
};

struct Signature {
  std::optional<Value> result;
  bool hasSeveralResults = false;  // in USM: the members of `result`
  std::vector<Value> fixed;
  bool isVariadic = false;
  std::vector<Value> variadic;

  // What makes our function's frame and registers differ.
  bool loops = false;
  bool allocates = false;
  bool hasAlignedSlot = false;
};

struct Batch {
  std::vector<Aggregate> aggregates;  // each holds only earlier ones
  std::vector<Signature> signatures;
};

Batch randomBatch(Random& random, size_t signatureCount, bool hasVectors = false);

// Not random: the aggregates that back ends are known to get wrong, as fixed and as variadic arguments, at
// each point where the registers of some target run out.
Batch pitfallBatch();

}  // namespace usm::test::conventions
