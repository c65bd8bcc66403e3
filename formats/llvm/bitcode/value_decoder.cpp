// The instructions that only compute: arithmetic, comparisons, casts, members and lanes.

#include "formats/llvm/bitcode/body_decoder.h"
#include "formats/llvm/translate/hints.h"

namespace usm::llvm::bitcode {

Value BodyDecoder::readBinary() {
  constexpr uint64_t noSignedWrap = 2;
  const Mention first = takeMention();
  const uint32_t second = takeNumber();
  const BinaryOperation& operation = index_.binaryOperation(record_.take(), location_);
  const bool isFloat = first.type->lane()->isFloat() && !operation.floatName.empty();
  const uint64_t flags = takeFlags(isFloat ? Flags::FastMath : operation.flags);
  begin(isFloat ? operation.floatName : operation.name);
  const Value left = valueOf(first);
  const Value right = valueOf(second, first.type);
  if (isFloat) return out_.binary(operation.onFloats, left, right);
  if (operation.flags == Flags::Disjoint && flags != 0) return disjointOr(out_, left, right);
  return out_.binary(operation.onIntegers, left, right, (flags & noSignedWrap) != 0);
}

Value BodyDecoder::readNegation() {
  begin("fneg");
  const Value value = takeTypedValue();
  if (const uint64_t code = record_.take(); code != 0)
    index_.stream.failUnknown(location_, "the operation", code);
  takeFlags(Flags::FastMath);
  return out_.negate(value);
}

Value BodyDecoder::readComparison() {
  using enum IntegerPredicate;
  constexpr uint64_t floatPredicateCount = 16;
  constexpr uint64_t firstIntegerPredicate = 32;
  static constexpr IntegerPredicate predicates[] = {Eq, Ne, UGt, UGe, ULt, ULe, SGt, SGe, SLt, SLe};
  const Mention first = takeMention();
  const uint32_t second = takeNumber();
  const uint64_t code = record_.take();
  const bool isFloat = code < floatPredicateCount;
  if (!isFloat && code - firstIntegerPredicate >= std::size(predicates))
    index_.stream.failUnknown(location_, "the predicate", code);
  takeFlags(isFloat ? Flags::FastMath : Flags::SameSign);
  begin(isFloat ? "fcmp" : "icmp");
  const Value left = valueOf(first);
  const Value right = valueOf(second, first.type);
  if (isFloat) return out_.compare(FloatPredicate{static_cast<unsigned>(code)}, left, right);
  return out_.compare(predicates[code - firstIntegerPredicate], left, right);
}

Value BodyDecoder::readCast() {
  struct Cast {
    std::string_view name;
    Conversion conversion{};
    Flags flags = Flags::None;
  };
  // By their codes.
  static constexpr Cast casts[] = {{"trunc", Conversion::Trunc, Flags::Wrap},
                                   {"zext", Conversion::ZExt, Flags::NonNegative},
                                   {"sext", Conversion::SExt},
                                   {"fptoui", Conversion::FpToUi},
                                   {"fptosi", Conversion::FpToSi},
                                   {"uitofp", Conversion::UiToFp, Flags::NonNegative},
                                   {"sitofp", Conversion::SiToFp},
                                   {"fptrunc", Conversion::FpTrunc, Flags::FastMath},
                                   {"fpext", Conversion::FpExt, Flags::FastMath},
                                   {"ptrtoint"},
                                   {"inttoptr"},
                                   {"bitcast"},
                                   {"addrspacecast"},
                                   {"ptrtoaddr"}};
  const Mention mention = takeMention();
  const uint64_t typeNumber = record_.take();
  const uint64_t code = record_.take();
  if (code >= std::size(casts)) index_.stream.failUnknown(location_, "the cast", code);
  if (CastCode(code) == CastCode::AddrSpaceCast) fail(location_, "'addrspacecast' is not supported");
  const Cast& cast = casts[code];
  takeFlags(cast.flags);
  begin(cast.name);
  const Value value = valueOf(mention);
  const IrType* type = valueType(typeNumber);
  switch (CastCode(code)) {
    case CastCode::PtrToAddr:
    case CastCode::PtrToInt: return out_.pointerToInteger(value, type);
    case CastCode::IntToPtr: return out_.integerToPointer(value, type);
    case CastCode::Bitcast: return out_.bitcast(value, type);
    default: return out_.convert(cast.conversion, value, type);
  }
}

Value BodyDecoder::readSelect() {
  begin("select");
  const Mention first = takeMention();
  const uint32_t second = takeNumber();
  const Value condition = takeTypedValue();
  takeFlags(Flags::FastMath);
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
