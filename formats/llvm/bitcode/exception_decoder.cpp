// invoke, landingpad and resume.

#include "formats/llvm/bitcode/body_decoder.h"

namespace usm::llvm::bitcode {

void BodyDecoder::readInvoke() {
  begin("invoke");
  const AttributeList& attributes = index_.attributes.at(record_.take(), location_);
  const uint64_t markers = record_.take();
  if ((markers & ~CallMarkers::conventionMask) != CallMarkers::invokeHasType)
    index_.stream.failUnknown(location_, "the kind of 'invoke'", markers);
  const uint64_t normal = record_.take();
  const uint64_t pad = record_.take();
  IrCall call{.convention = conventionOf(markers & CallMarkers::conventionMask, location_),
              .calleeLocation = location_};
  out_.beginInvoke();
  const Value result = completeCall(call, attributes);
  const BlockId next = successor(normal);
  out_.finishInvoke(next, successor(pad));
  defineUnlessVoid(result);
}

Value BodyDecoder::readLandingPad() {
  begin("landingpad");
  const IrType* type = takeValueType();
  out_.beginLandingPad(type);
  if (record_.take() != 0) out_.addCleanup();
  for (uint64_t count = record_.take(); count != 0; count--) {
    const uint64_t kind = record_.take();
    if (kind > 1) index_.stream.failUnknown(location_, "the kind of clause", kind);
    out_.addClause(kind == 1, takeTypedValue());
  }
  finishRecord();
  return out_.finishLandingPad(type);
}

void BodyDecoder::readResume() {
  begin("resume");
  const Value caught = takeTypedValue();
  finishRecord();
  out_.resume(caught);
}

}  // namespace usm::llvm::bitcode
