#pragma once

#include <vector>

#include "engine/ir/function.h"

namespace usm::test {

// A machine instruction outside any function.
struct Instance {
  size_t row = 0;
  std::vector<Operand> operands;  // definitions, then uses

  bool namesASymbol() const;
  InstructionId appendTo(Function& function, BlockId block) const;
};

// The Block operands of an instance are below this.
constexpr size_t instanceBlockCount = 3;

// Instructions that the row accepts, found from its roles alone. Each operand in turn takes every machine
// register, boundary number, scale, block or one of `symbols` that its role allows, while the others stand
// still; and that from several starting points, since encodings vary with what the others are.
std::vector<Instance> instancesOf(const Module& module, size_t row, const std::vector<Operand>& symbols);

}  // namespace usm::test
