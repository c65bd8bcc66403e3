#pragma once

#include <optional>

#include "tests/differential/model.h"

namespace usm::test::model {

// Of a constant.
int64_t signedOf(Value value);
double floatOf(Value value);

bool isComparison(const std::string& opcode);
// The result of an opcode that depends on its constant operands alone; none if it is unspecified.
std::optional<Value> calculate(const std::string& opcode, Scalar type, const std::vector<Value>& operands);

struct PrintedLine {
  int64_t number;
  size_t routine;
  const Statement* statement;
};

// What the program prints. Throws if it does something whose outcome is unspecified.
std::vector<PrintedLine> evaluate(const Program& program);

}  // namespace usm::test::model
