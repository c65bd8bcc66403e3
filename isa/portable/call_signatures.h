#pragma once

#include "engine/ir/function.h"

// How a call relates to the signature of the function that it names.
namespace usm::portable {

constexpr std::array<std::string_view, 6> passingWords{"signext", "zeroext", "env",
                                                       "sret",    "pointer", "inreg"};  // by Passing

constexpr bool mayPassInRegisters(Type type) {
  return isIntegerUpTo(type, 64) || isFloat(type) || isAggregate(type) || (isVector(type) && !isMask(type));
}

// Fails unless it can be a parameter, or a result, which is never the first.
void checkParameter(const Parameter& parameter, bool isFirst, bool hasResults, Location location);

// The signature that a call is checked against unless it says `unchecked`. There is none while a dialect has
// yet to settle the types of the two.
const Signature* calleeSignature(const Function& function, InstructionId call);
// Checks the call, and gives it the aggregate types, the passing and the `...` that it left unsaid.
void applySignature(Function& function, InstructionId call, const Signature& signature);
// Whether the call's own signature is this one.
bool hasSignature(const Function& function, InstructionId call, const Signature& signature);
// Whether a call with these operands may run a function of this signature. It may ignore one scalar result.
bool fitsSignature(std::span<const Operand> results, std::span<const Operand> arguments,
                   const Signature& signature);

// For a call for which code is about to be made.
inline void requireCallable(const Function& function, const Operand& callee, Location location) {
  const Symbol* symbol = callee.isSymbol() ? &function.module().symbols[callee.symbol()] : nullptr;
  if (symbol != nullptr && symbol->mustNotBeCalled)
    fail(location, "'{}' is declared as a function that must not be called", symbol->name);
}

// What a calling convention is asked to place. A wide integer travels as a record of its words, which is
// aligned as __int128 is if there are two.
Parameter asPassed(const Parameter& parameter, TypeTable& types, Location location);

}  // namespace usm::portable
