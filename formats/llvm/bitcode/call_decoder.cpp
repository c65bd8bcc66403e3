// Calls, whatever their callee is.

#include "formats/llvm/bitcode/body_decoder.h"
#include "formats/llvm/translate/intrinsics.h"

namespace usm::llvm::bitcode {

void BodyDecoder::readCall() {
  using Markers = CallMarkers;
  constexpr uint64_t reassociationBits = 0x81;  // fast and reassoc
  constexpr uint64_t usualBits =
      Markers::tail | Markers::noTail | Markers::mustTail | Markers::hasFlags | Markers::conventionMask << 1;
  begin("call");
  const AttributeList& attributes = index_.attributes.at(record_.take(), location_);
  const uint64_t markers = record_.take();
  if ((markers & ~usualBits) != Markers::hasType)
    index_.stream.failUnknown(location_, "the kind of call", markers);
  IrCall call{.calleeLocation = location_};
  if ((markers & Markers::noTail) != 0) call.tail = TailMarker::NoTail;
  if ((markers & Markers::mustTail) != 0) call.tail = TailMarker::MustTail;
  if (const uint64_t convention = markers >> 1 & Markers::conventionMask; convention != 0)
    call.convention = conventionOf(convention, location_);
  if ((markers & Markers::hasFlags) != 0) {
    const uint64_t flags = record_.take();
    index_.checkFlags(Flags::FastMath, flags, location_);
    call.mayReassociate = (flags & reassociationBits) != 0;
  }
  defineUnlessVoid(completeCall(call, attributes));
}

// From the callee's type on.
Value BodyDecoder::completeCall(IrCall& call, const AttributeList& attributes) {
  const FunctionType& type = index_.types.function(record_.take(), location_);
  const uint32_t callee = takeAddress();
  const bool hasBundle = std::exchange(hasBundle_, false);
  const Global* global = index_.findGlobal(callee);
  const Intrinsic* intrinsic =
      global != nullptr ? FunctionTranslator::intrinsicOf(*global, location_) : nullptr;
  const IrType* wanted = index_.types.result(type, location_);
  if (intrinsic != nullptr && isIgnored(index_.context, *intrinsic)) {
    checkType(wanted, &types_.voidType);
    if (describer_) readDebugCall(global->name);
    return out_.nothing();
  }
  if (hasBundle) fail(location_, "an operand bundle is not supported");

  const bool isAssembly = global == nullptr && namesAssembly(callee);
  const Operand address = global == nullptr && !isAssembly ? addressOf(callee) : Operand();
  takeArguments(call, type, attributes, intrinsic);
  const Value result = intrinsic != nullptr ? out_.callIntrinsic(*global, call)
                       : global != nullptr  ? out_.call(*global, call)
                       : isAssembly         ? out_.inlineAssembly(assemblyAt(callee), wanted, call.arguments)
                                            : out_.call(address, call);
  checkType(result.type, wanted);
  return result;
}

// It also gives the call its result and its attributes.
void BodyDecoder::takeArguments(IrCall& call, const FunctionType& type, const AttributeList& attributes,
                                const Intrinsic* intrinsic) {
  PassedValues passed(attributes, location_);
  call.result = passed.next(index_.types.result(type, location_));
  std::vector<Argument>& arguments = tables_.arguments;
  arguments.clear();
  tables_.metadata.clear();
  for (const uint32_t parameter : type.parameters) {
    if (intrinsic != nullptr && index_.types.isMetadata(parameter)) {
      // The name of a register is the one string of a node.
      uint64_t number = takeNumber();
      if (Record node; metadata().readNode(number, node, budget_) && node.left() == 1)
        number = node.take() - 1;
      tables_.metadata.push_back(metadata().string(number).value_or(""));
      passed.next(nullptr);
      continue;
    }
    const IrType* argument = valueType(parameter);
    const Value value = takeValue(argument);
    arguments.push_back({passed.next(argument), value});
  }
  if (type.isVariadic) call.fixedCount = static_cast<uint32_t>(arguments.size());
  while (type.isVariadic && !record_.atEnd()) {
    const Value value = takeTypedValue();
    arguments.push_back({passed.next(value.type), value});
  }
  finishRecord();
  call.arguments = arguments;
  call.metadata = tables_.metadata;
  call.attributes = &attributes.function->forCall(index_.context, location_);
}

Value BodyDecoder::readVariadicArgument() {
  begin("va_arg");
  checkType(takeValueType(), &types_.pointer);
  const Operand list = addressOf(takeNumber());
  const IrType* type = takeValueType();
  finishRecord();
  return out_.variadicArgument(list, type);
}

}  // namespace usm::llvm::bitcode
