#pragma once

#include "tests/isa/conventions/signatures.h"

// The two halves of a program that tries a batch. For signature n, C's `main` calls our `ours<n>`, and
// then our `caller<n>`, which calls C's `theirs<n>`. Every call goes through a guard, and whoever receives
// a value reports it to runtime.c under its position: that of the argument, or -1 for the result.
namespace usm::test::conventions {

std::string usmTextOf(const Batch& batch);
std::string cTextOf(const Batch& batch);

// `vaarg` reads no aggregates, so only C's callee is given them.
inline std::vector<Value> variadicForOurCallee(const Batch& batch, const Signature& signature) {
  std::vector<Value> values = signature.variadic;
  std::erase_if(values, [&](const Value& value) {
    return value.aggregate && !batch.aggregates[*value.aggregate].isBareVector;
  });
  return values;
}

// A scalar, extended to 64 bits as its kind says; a plain one or a float with zeros.
inline uint64_t widened(const Value& value) {
  const unsigned spare = 64 - value.scalar.bits;
  if (value.scalar.kind != Scalar::Kind::SignExtended) return value.bits << spare >> spare;
  return static_cast<uint64_t>(static_cast<int64_t>(value.bits << spare) >> spare);
}

}  // namespace usm::test::conventions
