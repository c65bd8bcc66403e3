// Carries the hint of a move to the branches that test its value, before other passes remove the move.
#include <optional>

#include "engine/ir/def_use.h"
#include "passes/analysis/instructions.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

using namespace portable;

// Whether the value is expected to be other than zero.
std::optional<bool> expectationOf(const Function& function, const Definitions& definitions, Operand value) {
  constexpr int deepest = 12;  // enough for the tests and extensions that front ends stack up
  bool isNegated = false;
  for (int depth = 0; depth < deepest; depth++) {
    const InstructionId id = definitions.of(value);
    if (!id) break;
    const Instruction& made = function[id];
    const auto uses = function.uses(id);
    if (made.opcode == core::Copy && (made.flags & Instruction::hints) != 0)
      return ((made.flags & Instruction::Likely) != 0) != isNegated;
    const bool isAgainstZero =
        (made.opcode == Eq || made.opcode == Ne) && uses[1] == Operand::immediate(uses[1].type, 0);
    const bool flips = made.opcode == Xor && uses[1] == Operand::constant(Type::I1, 1);
    if (!isAgainstZero && !flips && made.opcode != core::Copy && !isResize(made.opcode)) break;
    isNegated ^= flips || made.opcode == Eq;
    value = uses[0];
  }
  return std::nullopt;
}

}  // namespace

void applyExpectations(Function& function, PassContext& context) {
  if (!prepareToOptimize(function, context)) return;
  auto& definitions = context.workspace.scratch<Definitions>();
  definitions.compute(function);
  for (const BlockId block : function.layout()) {
    const Instruction& branch = function[function[block].last];
    if ((branch.opcode != JumpZero && branch.opcode != JumpNotZero) ||
        (branch.flags & Instruction::hints) != 0)
      continue;
    const auto isSet = expectationOf(function, definitions, function.uses(function[block].last)[0]);
    if (isSet) function.hint(function[block].last, *isSet == (branch.opcode == JumpNotZero));
  }
}

}  // namespace usm::passes
