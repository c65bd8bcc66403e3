#pragma once

#include <memory>

#include "tests/differential/model.h"

namespace usm::test::model {

// Evaluates wide integers and checked arithmetic with Boost's integers of unbounded size. The `number` of a
// wide value is its index in a table, so moves, phis and calls need not know of them.
class ExactIntegers {
 public:
  ExactIntegers();
  ExactIntegers(const ExactIntegers&) = delete;
  ExactIntegers& operator=(const ExactIntegers&) = delete;
  ~ExactIntegers();

  static bool handles(const Statement& statement);
  // Throws if the outcome is unspecified.
  std::vector<Value> execute(const Statement& statement, const std::vector<Value>& operands);
  Value load(Scalar type, const char* bytes);
  void store(Value value, char* bytes) const;
  // Narrow operands that take a jump or a switch the same way.
  std::vector<Value> narrowedForJump(const std::vector<Value>& operands) const;

 private:
  struct Table;
  std::unique_ptr<Table> table_;
};

}  // namespace usm::test::model
