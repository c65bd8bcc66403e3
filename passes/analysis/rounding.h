#pragma once

#include "engine/ir/function.h"
#include "isa/portable/evaluate.h"
#include "passes/analysis/instructions.h"

// What passes have to mind in a function with FunctionOptions::hasDynamicRounding.
namespace usm::passes {

// Whether the result depends on the rounding mode that holds where the instruction stands.
[[gnu::always_inline]] inline bool readsRoundingMode(const Function& function, InstructionId id) {
  const Opcode opcode = function[id].opcode;
  return function.symbol().options.hasDynamicRounding && isComputation(function, id) &&
         portable::isRounded(opcode, function.defs(id)[0].type, function.uses(id)[0].type);
}

constexpr bool maySetRoundingMode(Opcode opcode) {
  return isAnyOf(opcode, portable::Call, portable::Barrier, portable::Hide, portable::IntrinsicEffect,
                 portable::Assembly);
}

// Nothing if the result depends on the float mode, or if computing it would raise an exception.
std::optional<Operand> evaluateInAnyMode(Opcode opcode, Type result, std::span<const Operand> operands);

// What an instruction of this function may be folded to, or none.
inline Operand fold(const Function& function, Opcode opcode, Type result, std::span<const Operand> operands) {
  const bool isFixed =
      (!isFloat(result) && !isFloat(operands[0].type)) || !function.symbol().options.hasDynamicRounding;
  return (isFixed ? portable::evaluate : evaluateInAnyMode)(opcode, result, operands).value_or(Operand());
}

}  // namespace usm::passes
