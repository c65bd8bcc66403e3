#pragma once

#include "engine/ir/exceptions.h"
#include "isa/portable/opcodes.h"

// Which portable code may throw.
namespace usm::passes {

inline bool calleeMayUnwind(const Function& function, InstructionId call) {
  const Operand& callee = function.uses(call)[0];
  return !callee.isSymbol() || callee.value != 0 || !function.module().symbols[callee.symbol()].neverUnwinds;
}

// Whether it is a call from which an exception goes straight on to the function's caller.
inline bool isUnguardedCall(const Function& function, InstructionId id) {
  return portable::isCall(function[id].opcode) && !function.callSiteOf(id).isInvoke &&
         calleeMayUnwind(function, id);
}

// Whether an exception, or the search for its handler, may get past the function by way of the instruction. A
// cleanup does not end that search, even if it never resumes.
inline bool letsExceptionsOut(const Function& function, InstructionId id) {
  if (function[id].opcode != core::Landing)
    return function[id].opcode == portable::Resume || isUnguardedCall(function, id);
  for (const Clause clause : Clauses(function, id)) {
    if (clause.catchesAll()) return false;
  }
  return true;
}

}  // namespace usm::passes
