// What a call asks for beyond passing its values: its callee, its convention and its attributes.

#include "engine/ir/exceptions.h"
#include "formats/llvm/translate/abi.h"
#include "formats/llvm/translate/function_translator.h"
#include "formats/llvm/translate/intrinsics.h"

namespace usm::llvm {

using namespace portable;

Value FunctionTranslator::call(const Global& callee, const IrCall& call) {
  // In its own body, the name means the library's function.
  const bool callsCopy = callee.localCopy && callee.localCopy != function_.symbolId();
  return callAt(
      callsCopy ? Operand::of(callee.localCopy) : constants().addressOf(callee, call.calleeLocation).low,
      &callee, call);
}

// The global is null if the call is indirect.
Value FunctionTranslator::callAt(const Operand& address, const Global* global, const IrCall& call) {
  const auto& symbols = context_.module.symbols;
  const Attributes& own = *call.attributes;
  const Linking linking =
      linkingOf(context_, call.convention, address.isSymbol() && symbols[address.symbol()].bindsLocally(),
                out_.location);
  if (call.fixedCount != CallSite::allFixed && call.fixedCount > call.arguments.size())
    fail(call.calleeLocation, "the call needs at least {} arguments", call.fixedCount);
  if (own.mustNotBeCalled && (global == nullptr || !symbols[global->symbol].mustNotBeCalled))
    fail(out_.location, "the attribute 'dontcall-error' is not supported on a call alone");
  if (own.skipsBranchCheck && global == nullptr && context_.usualOptions.marksBranchTargets)
    fail(out_.location, "the attribute 'nocf_check' is not supported on an indirect call");
  if (body_.hasLongerRegisters) {
    refuseLongVectors(context_, call.result, linking);
    for (const Argument& argument : call.arguments) refuseLongVectors(context_, argument.passed, linking);
  }
  const bool isNoBuiltin =
      own.isNoBuiltin || body_.callsNoBuiltins || (global != nullptr && global->isNoBuiltin);
  const CallSite site{.fixedCount = call.fixedCount,
                      .returnsTwice = own.returnsTwice,
                      .isNoBuiltin = isNoBuiltin && !own.isBuiltin,
                      .isInvoke = invoke_.block && !own.neverUnwinds,
                      .tail = call.tail == TailMarker::NoTail ? TailPolicy::Never : TailPolicy::Default};
  if (call.tail == TailMarker::MustTail) return tailCallAt(address, call, site, linking);
  const Value result = emitCall(out_, address, call.result, call.arguments, site, linking);
  if (site.isInvoke) {
    invoke_.block = out_.block;
    invoke_.call = invokeOf(function_, out_.block);
  }

  const auto& allocation = own.allocation || global == nullptr ? own.allocation : global->allocation;
  if (!allocation || !context_.asksObjectSizes || !result.type->isPointer()) return result;
  const auto argument = [&](uint32_t i) {
    if (i >= call.arguments.size() || !call.arguments[i].value.type->isInteger())
      fail(out_.location, "'allocsize' must name integer arguments");
    return asIndex(call.arguments[i].value);
  };
  Operand size = argument(allocation->size);
  if (allocation->count) size = out_.binary(Mul, size, argument(*allocation->count));
  return {result.type, out_.compute(Extent, Type::I64, {result.operand, size})};
}

// The `ret` that has to follow goes into a block that nothing reaches.
Value FunctionTranslator::tailCallAt(const Operand& address, const IrCall& call, CallSite site,
                                     Linking linking) {
  const IrType* type = call.result.type;
  if (type != body_.result.type) failMismatch(out_.location, body_.result.type, type);
  if (body_.result.passing != Passing::Plain && call.result.passing != body_.result.passing)
    fail(out_.location, "a 'musttail' call has to extend its result as its caller does");
  site.forwardsRest = function_.signature().isVariadic && site.fixedCount == call.arguments.size();
  if (site.returnsTwice) fail(out_.location, "a 'musttail' call cannot return twice");
  emitTailCall(out_, address, body_.result, call.arguments, site, linking);
  hasTailCall_ = true;
  locals().continueIn(function_.addBlock());
  return type->isVoid() ? nothing()
                        : out_.valueOf(type, [&](size_t i) { return out_.number(type->parts()[i].type, 0); });
}

void FunctionTranslator::checkTailCalls() const {
  const std::vector<BlockId>& layout = function_.layout();
  for (size_t i = 0; i + 1 < layout.size(); i++) {
    const Instruction& last = function_[function_[layout[i]].last];
    if (last.opcode == TailCall && function_[function_[layout[i + 1]].last].opcode != Ret)
      fail(last.location, "a 'musttail' call must be followed by a 'ret'");
  }
}

Value FunctionTranslator::callIntrinsic(const Global& callee, const IrCall& call) {
  const Intrinsic& intrinsic = *callee.intrinsic;
  const std::span<const Argument> arguments = call.arguments;
  if (isIgnored(context_, intrinsic)) return nothing();
  if (const Opcode marker = markerOf(intrinsic); marker != End) {
    const Value address = arguments.empty() ? nothing() : arguments.back().value;
    require(address.type->isPointer(), "a pointer", address.type);
    markLifetime(marker, address.operand);
    return nothing();
  }
  const IrType* result = call.result.type;
  if (!result->isVoid()) checkValueType(result);
  if (readsCycleCounter(intrinsic)) {
    const LlvmFacts& facts = context_.facts;
    if (facts.cycleCounterText.empty() || result != types_.integer(64))
      fail(call.calleeLocation, "the intrinsic '{}' is not supported", callee.name);
    return inlineAssembly({facts.cycleCounterText, facts.cycleCounterConstraints, true}, result, arguments);
  }
  const Value value =
      emitIntrinsic({out_, intrinsic, callee.name, result, arguments, call.mayReassociate, call.metadata});
  if (testsType(intrinsic)) tables_.typeTests.push_back(value.operand.reg());
  const InstructionId last = function_[out_.block].last;
  if (last && function_[last].opcode == Trap) locals().continueIn(function_.addBlock());
  return value;
}

// Only LLVM's link-time passes know the answer. llvm.assume is not translated, so any use is another kind,
// such as a check of -fsanitize=cfi.
void FunctionTranslator::refuseUsesOfTypeTests() const {
  for (const BlockId block : function_.layout()) {
    for (const InstructionId id : function_.instructionsOf(block)) {
      for (const Operand& use : function_.uses(id)) {
        if (use.isRegister() && std::ranges::binary_search(tables_.typeTests, use.reg()))
          fail(function_[id].location, "the result of llvm.type.test is supported only in llvm.assume");
      }
    }
  }
}

Value FunctionTranslator::variadicArgument(const Operand& list, const IrType* type) {
  // It has the lowest bits of the place that a double would take.
  if (type->isHalf()) {
    const Operand place = out_.compute(VaArg, Type::F64, {list});
    return {type, out_.extractBits({&place, 1}, 0, type->portable())};
  }
  if (type->isScalar() ? type->bits != 64 && type != types_.integer(32) : !isVector(type->portable()))
    fail(out_.location, "'va_arg' of the type {} is not supported", type->spelling());
  out_.noteType(type->portable());
  return {type, out_.compute(VaArg, type->portable(), {list})};
}

}  // namespace usm::llvm
