#pragma once

#include <optional>

#include "formats/llvm/translate/emitter.h"

// Both sides of a call, by the rules of abi.h.
namespace usm::llvm {

struct Argument {
  Passed passed;
  Value value;
};

struct EmittedCall {
  InstructionId id;
  Value result;
};

// A variadic call has a `fixedCount`.
EmittedCall emitCall(const Emitter& out, const Operand& callee, const Passed& result,
                     std::span<const Argument> arguments, std::optional<size_t> fixedCount = {});
Number callRoutine(const Emitter& out, std::string_view name, const IrType* result,
                   std::span<const Number> arguments, CallSite site = {});

// Adds the next parameter of the function.
Value receiveParameter(const Emitter& out, const Passed& parameter);
void emitReturn(const Emitter& out, const Passed& result, Value value);

}  // namespace usm::llvm
