#pragma once

#include "formats/llvm/translate/emitter.h"

// Both sides of a call, by the rules of abi.h.
namespace usm::llvm {

struct Argument {
  Passed passed;
  Value value;
};

Value emitCall(const Emitter& out, const Operand& callee, const Passed& result,
               std::span<const Argument> arguments, const CallSite& site,
               IrConvention convention = IrConvention::C);
// The routine is one of engine/code/runtime_symbols.h. Its arguments and its result are scalars.
Value callRoutine(const Emitter& out, std::string_view name, const IrType* result,
                  std::span<const Value> arguments, const CallSite& site = {});

// Adds the next parameter of the function.
Value receiveParameter(const Emitter& out, const Passed& parameter, IrConvention convention);
void emitReturn(const Emitter& out, const Passed& result, const Value& value);

}  // namespace usm::llvm
