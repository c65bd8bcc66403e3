// The instructions that only compute: arithmetic, comparisons, casts, members and lanes.

#include "formats/llvm/bitcode/common_instructions.h"

namespace usm::llvm::bitcode {

Value BodyDecoder::readBinary() {
  const Mention first = takeMention();
  const uint32_t second = takeNumber();
  const uint64_t code = record_.take();
  return binary(first, second, code, takeFlags());
}

Value BodyDecoder::readNegation() {
  begin("fneg");
  const Value value = takeTypedValue();
  if (const uint64_t code = record_.take(); code != 0)
    index_.stream.failUnknown(location_, "the operation", code);
  skipFlags(Flags::FastMath);
  return out_.negate(value);
}

Value BodyDecoder::readComparison() {
  const Mention first = takeMention();
  const uint32_t second = takeNumber();
  const uint64_t code = record_.take();
  return compare(first, second, code, takeFlags());
}

Value BodyDecoder::readCast() {
  const Mention mention = takeMention();
  const uint64_t type = record_.take();
  const uint64_t code = record_.take();
  return cast(mention, type, code, takeFlags());
}

Value BodyDecoder::readSelect() {
  begin("select");
  const Mention first = takeMention();
  const uint32_t second = takeNumber();
  const Value condition = takeTypedValue();
  skipFlags(Flags::FastMath);
  const Value ifSet = valueOf(first);
  return out_.select(condition, ifSet, valueOf(second, first.type));
}

IrType::Member BodyDecoder::takeMemberPath(const IrType* type) {
  IrType::Member path{type};
  do {
    out_.stepToMember(path, record_.take(), location_);
  } while (!record_.atEnd());
  return path;
}

Value BodyDecoder::readExtractValue() {
  begin("extractvalue");
  const Value whole = takeTypedValue();
  return out_.extractValue(whole, takeMemberPath(whole.type));
}

Value BodyDecoder::readInsertValue() {
  begin("insertvalue");
  const Value whole = takeTypedValue();
  const Value inserted = takeTypedValue();
  return out_.insertValue(whole, inserted, takeMemberPath(whole.type));
}

Value BodyDecoder::readExtractElement() {
  begin("extractelement");
  const Value vector = takeTypedValue();
  const Value index = takeTypedValue();
  finishRecord();
  return out_.extractElement(vector, index);
}

Value BodyDecoder::readInsertElement() {
  begin("insertelement");
  const Value vector = takeTypedValue();
  const Value inserted = takeValue(vector.type->lane());
  const Value index = takeTypedValue();
  finishRecord();
  return out_.insertElement(vector, inserted, index);
}

Value BodyDecoder::readShuffle() {
  begin("shufflevector");
  const Value first = takeTypedValue();
  const Value second = takeValue(first.type);
  constants_.setUser(location_);
  const Pieces mask = constants_.readMask(takeNumber());
  finishRecord();
  return out_.shuffle(first, second, mask);
}

}  // namespace usm::llvm::bitcode
