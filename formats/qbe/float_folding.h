#pragma once

#include "engine/pipeline/workspace.h"
#include "isa/portable/opcodes.h"

namespace usm::qbe {

// Whether the result of one of QBE's operations can depend on the rounding mode.
constexpr bool isRounded(Opcode opcode, Type result, Type operand) {
  using namespace portable;
  if (opcode == SToF || opcode == UToF) return result == Type::F32 || operand == Type::I64;
  return isFloat(result) &&
         (opcode == Add || opcode == Sub || opcode == Mul || opcode == Div || opcode == FTrunc);
}

// Replaces each such operation whose operands are constant within the function by its result, rounded to
// nearest.
void foldConstantFloats(Function& function, Workspace& workspace);

}  // namespace usm::qbe
