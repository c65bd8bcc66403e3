#include "formats/llvm/text/body_parser.h"
#include "formats/llvm/translate/intrinsics.h"

namespace usm::llvm {

using namespace portable;

// Gives the number of fixed parameters if the function's type is written out and is variadic.
std::optional<size_t> BodyParser::readParameterTypes() {
  if (!scanner_.accept('(')) return {};
  for (size_t count = 0; !scanner_.accept(')'); count++) {
    if (count != 0) scanner_.expect(',');
    if (scanner_.acceptWord("...")) {
      scanner_.expect(')');
      return count;
    }
    types_.read(scanner_);
  }
  return {};
}

// From just after the opening parenthesis or an argument.
void BodyParser::readArguments() {
  std::vector<Argument>& arguments = tables_.arguments;
  while (!scanner_.accept(')')) {
    if (!arguments.empty()) scanner_.expect(',');
    const Passed passed = readArgumentType(scanner_, types_);
    checkValueType(passed.type);
    arguments.push_back({passed, readValue(passed.type)});
  }
  readCallAttributes();
}

void BodyParser::readCallAttributes() {
  if (std::exchange(hasCallAttributes_, false)) callAttributes_ = {};
  while (!scanner_.atLineEnd() && scanner_.peek() != ',') {
    if (scanner_.peek() == '[') fail(scanner_.location(), "an operand bundle is not supported");
    hasCallAttributes_ = true;
    readAttribute(scanner_, index_, false, callAttributes_);
  }
}

// Carries over what the attributes of the last call and of its callee say. `global` is null if it is
// indirect.
Value BodyParser::describeCall(InstructionId call, const Global* global, Value result) {
  const Attributes& own = callAttributes_;
  CallSite site = function_.callSiteOf(call);
  site.returnsTwice = own.returnsTwice;
  if (own.mustNotBeCalled && (global == nullptr || !index_.module.symbols[global->symbol].mustNotBeCalled))
    fail(out_.location, "the attribute 'dontcall-error' is not supported on a call alone");
  if (own.skipsBranchCheck && global == nullptr && index_.usualOptions.marksBranchTargets)
    fail(out_.location, "the attribute 'nocf_check' is not supported on an indirect call");
  const bool isNoBuiltin =
      own.isNoBuiltin || body_.callsNoBuiltins || (global != nullptr && global->isNoBuiltin);
  site.isNoBuiltin = isNoBuiltin && !own.isBuiltin;
  function_.setRecord(call, site);

  const auto& allocation = own.allocation || global == nullptr ? own.allocation : global->allocation;
  if (!allocation || !index_.asksObjectSizes || !result.type->isPointer()) return result;
  const auto argument = [&](uint32_t i) {
    if (i >= tables_.arguments.size() || !tables_.arguments[i].value.type->isInteger())
      fail(out_.location, "'allocsize' must name integer arguments");
    return integers_.resize(out_.lane(tables_.arguments[i].value), 64).low;
  };
  Operand size = argument(allocation->size);
  if (allocation->count) size = out_.binary(Mul, size, argument(*allocation->count));
  return out_.valueOf(result.type, out_.compute(Extent, Type::I64, {out_.part(result), size}));
}

Value BodyParser::readCall() {
  // Every local variable has two of these.
  if (std::string_view(scanner_.position(), 20) == "void @llvm.lifetime.") {
    if (!index_.module.mayBeOptimized) {
      scanner_.skipLine();
      return nothing();
    }
    if (scanner_.acceptText("void @llvm.lifetime.start.p0(")) return readLifetimeMarker(LifetimeStart);
    if (scanner_.acceptText("void @llvm.lifetime.end.p0(")) return readLifetimeMarker(LifetimeEnd);
  }
  mnemonic_ = "call";
  // Most calls go straight on to one of these types.
  const std::string_view opening(scanner_.position(), 4);
  const bool isPlain = opening == "void" || opening == "i32 " || opening == "i64 " || opening == "ptr ";
  if (!isPlain) skipFlags(scanner_);
  const bool isInternal = !isPlain && readCallingConvention(scanner_);
  const Passed result = readResultType(scanner_, types_);
  const std::optional<size_t> fixedCount = readParameterTypes();
  tables_.arguments.clear();
  const Location location = scanner_.location();
  if (scanner_.acceptWord("asm")) return readInlineAssembly(result.type);
  Operand callee;
  const Global* global = nullptr;
  if (scanner_.peek() == '@') {
    const std::string_view name = scanner_.readName('@').text;
    global = &index_.global(name, location);
    if (global->intrinsic != nullptr) return readIntrinsicCall(*global->intrinsic, result.type);
    if (!global->symbol) fail(location, "the intrinsic '{}' is not supported", name);
    // In its own body, the name means the library's function.
    const bool callsCopy = global->localCopy && global->localCopy != function_.symbolId();
    callee = callsCopy ? Operand::of(global->localCopy) : constants_.addressOf(*global, name, location);
  } else {
    callee = out_.part(readValue(&types_.pointer));
  }
  if (isInternal && !(callee.isSymbol() && index_.module.symbols[callee.symbol()].bindsLocally())) {
    fail(location, "'fastcc' and 'coldcc' are supported only for internal functions, called by name");
  }
  scanner_.expect('(');
  readArguments();
  for (Argument& argument : tables_.arguments) argument.passed.isPrivate = isInternal;
  if (fixedCount > tables_.arguments.size())
    fail(location, "the call needs at least {} arguments", *fixedCount);
  const EmittedCall call = emitCall(out_, callee, result, tables_.arguments, fixedCount);
  return describeCall(call.id, global, call.result);
}

Value BodyParser::readIntrinsicCall(const Intrinsic& intrinsic, const IrType* result) {
  scanner_.expect('(');
  if (const Opcode marker = markerOf(intrinsic); marker != End && index_.module.mayBeOptimized)
    return readLifetimeMarker(marker);
  if (isIgnored(intrinsic)) {
    scanner_.skipLine();
    return nothing();
  }
  if (readsRelativeTable(intrinsic)) {
    const Passed passed = readArgumentType(scanner_, types_);
    const Global* table =
        scanner_.peek() == '@' ? &index_.global(scanner_.readName('@').text, passed.location) : nullptr;
    if (table == nullptr || !table->isRelativeTable) {
      fail(passed.location, "llvm.load.relative is supported only on a table that LLVM has made of a switch");
    }
    tables_.arguments.push_back({passed, out_.valueOf({&types_.pointer, Operand::of(table->symbol)})});
  }
  readArguments();
  const Value value = emitIntrinsic(out_, intrinsic, result, tables_.arguments);
  const InstructionId last = function_[out_.block].last;
  if (last && function_[last].opcode == Trap) locals_.continueIn(function_.addBlock());
  return value;
}

Value BodyParser::readVariadicArgument() {
  const Operand list = readPointer();
  scanner_.expect(',');
  const IrType* type = readValueType();
  if (!type->isScalar() || (type->bits != 64 && type != types_.integer(32))) {
    fail(out_.location, "'va_arg' of the type {} is not supported", type->spelling());
  }
  return out_.valueOf({type, out_.compute(VaArg, type->parts[0].type, {list})});
}

}  // namespace usm::llvm
