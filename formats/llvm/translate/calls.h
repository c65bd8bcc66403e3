#pragma once

#include "formats/llvm/translate/abi.h"
#include "formats/llvm/translate/emitter.h"

// Both sides of a call, by the rules of abi.h.
namespace usm::llvm {

struct Argument {
  Passed passed;
  Value value;
};

// The site's count of fixed arguments is of LLVM's. The call is the last of its opcode that this adds, and
// what follows it takes the result out of its registers.
Value emitCall(const Emitter& out, const Operand& callee, const Passed& result,
               std::span<const Argument> arguments, CallSite site, Linking linking = {});
// The callee has the result of the function itself.
void emitTailCall(const Emitter& out, const Operand& callee, const Passed& result,
                  std::span<const Argument> arguments, CallSite site, Linking linking);
// The routine is one of engine/code/runtime_symbols.h. Its arguments and its result are scalars.
Value callRoutine(const Emitter& out, std::string_view name, const IrType* result,
                  std::span<const Value> arguments, const CallSite& site = {});

// Adds the parameter for a result that is returned in memory, if the function has one.
void receiveResultAddress(const Emitter& out, const ModuleContext::Body& body, ArgumentPlanner& planner);
// Adds the next parameter of the function.
Value receiveParameter(const Emitter& out, const Passed& parameter, ArgumentPlanner& planner);
void emitReturn(const Emitter& out, const Passed& result, const Value& value);

}  // namespace usm::llvm
