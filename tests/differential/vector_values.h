#pragma once

#include "tests/differential/model.h"

namespace usm::test::model {

// Evaluates the instructions that compute with vectors. The `number` of a vector is its index in a table, so
// moves, phis and calls need not know of them.
class VectorValues {
 public:
  static bool handles(const Statement& statement);
  // Throws if the outcome is unspecified. An address is an index into `memory`.
  std::vector<Value> execute(const Statement& statement, const std::vector<Value>& operands,
                             std::string& memory);

 private:
  using Lanes = std::vector<Value>;

  // A scalar is its own only lane.
  Lanes lanesOf(Value value) const { return value.type.isVector() ? table_.at(value.number) : Lanes{value}; }
  Lanes compute(const std::string& opcode, Scalar type, const std::vector<Lanes>& in) const;
  Lanes access(const Statement& statement, const std::vector<Lanes>& in, std::string& memory) const;

  std::vector<Lanes> table_;
};

}  // namespace usm::test::model
