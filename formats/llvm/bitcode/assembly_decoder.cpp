// Inline assembly, which is a constant, and callbr.

#include "formats/llvm/bitcode/body_decoder.h"

namespace usm::llvm::bitcode {

bool BodyDecoder::namesAssembly(uint32_t number) const {
  return number < firstResult_ && number - firstParameter_ >= parameterCount_ &&
         constantAt(number).code == ConstantCode::InlineAssembly;
}

// Its strings last until the next one is read.
IrAssembly BodyDecoder::assemblyAt(uint32_t number) {
  constants_.setUser(location_);
  Operands operands = constants_.operandsOf(constants_.find(number));
  budget_.spend(operands.left(), location_);
  uint64_t bits = operands.take(2)[1];
  IrAssembly assembly;
  for (bool* flag : {&assembly.hasSideEffect, &assembly.alignsStack, &assembly.isIntel, &assembly.mayUnwind})
    *flag = (std::exchange(bits, bits >> 1) & 1) != 0;
  if (bits != 0) index_.stream.failUnknown(location_, "the flag of inline assembly", bits);
  if (assembly.mayUnwind) admit(Place::InstructionFlag, "unwind", location_);
  assembly.text = tables_.assembly = operands.takeText(operands.take());
  assembly.constraints = tables_.constraints = operands.takeText(operands.take());
  return assembly;
}

void BodyDecoder::readCallBranch() {
  begin("callbr");
  const AttributeList& attributes = index_.attributes.at(record_.take(), location_);
  if (const uint64_t markers = record_.take(); markers != CallMarkers::hasType)
    index_.stream.failUnknown(location_, "the kind of 'callbr'", markers);
  const uint64_t fallthrough = record_.take();
  const std::span<const uint64_t> blocks = record_.take(record_.take());
  const FunctionType& type = index_.types.function(record_.take(), location_);
  const uint32_t callee = takeAddress();
  if (!namesAssembly(callee)) fail(location_, "'callbr' of anything but assembly is not supported");
  if (hasBundle_) fail(location_, "an operand bundle is not supported");
  IrCall call;
  takeArguments(call, type, attributes, nullptr);
  const AssemblyResult result = out_.beginCallBranch(assemblyAt(callee), call.result.type, call.arguments);
  if (!call.result.type->isVoid()) define(result.value);

  const BlockId next = successor(fallthrough);
  std::vector<BlockId> labels;
  for (const uint64_t block : blocks) labels.push_back(successor(block));
  out_.finishCallBranch(result, next, labels);
}

}  // namespace usm::llvm::bitcode
