#pragma once

#include <string>
#include <vector>

#include "tests/matrix/cases.h"

namespace usm::test::matrix {

// The bytes of a scalar in memory.
using Bytes = std::string;

// For each operand, the values of its lanes. Lanes with one index go together, and the result is defined for
// them. They are all pairs of boundary values in a random order, or the first `most` of those.
std::vector<std::vector<Bytes>> lanesOfOperands(const Case& test, size_t most, Random& random);

// Whether the value may be the last operand, whatever the first is.
bool suitsAnyFirstOperand(const Case& test, const Bytes& last);

// Boundary values, with those of roundings and of conversions to `bits` bits.
std::vector<double> boundaryFloats(Type type, unsigned bits);

// As USM text writes the constant, without its type. It has at most 64 bits.
std::string literalOf(Type type, const Bytes& value);

}  // namespace usm::test::matrix
