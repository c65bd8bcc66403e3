#pragma once

#include "formats/llvm/bitcode/body_decoder.h"
#include "formats/llvm/translate/hints.h"

// The commonest instructions, once their operands are decoded. They are inline for the loop over short
// records.
namespace usm::llvm::bitcode {

// The code is its logarithm plus 1. LLVM's largest, 2^32, is taken as half that.
[[gnu::always_inline]] inline uint32_t BodyDecoder::alignmentOf(uint64_t code, const IrType* type) const {
  constexpr uint64_t largestShift = 32;
  if (code - 1 < largestShift) return uint32_t{1} << (code - 1);
  if (code > largestShift + 1) failMalformed(location_, "an alignment is too large");
  return code == 0 ? type->alignment : uint32_t{1} << (largestShift - 1);
}

// The count is an absolute number.
[[gnu::always_inline]] inline Value BodyDecoder::allocate(uint64_t type, uint64_t countType, uint64_t count,
                                                          uint64_t bits) {
  constexpr uint64_t alignmentBits = 0x71F;  // five low bits of the code, and three high ones
  constexpr uint64_t valueTypeBit = 0x40;    // the type is that of the value, and not of its address
  begin("alloca");
  if ((bits & ~alignmentBits) != valueTypeBit) refuseAlloca(bits);
  const IrType* element = index_.types.sized(type, location_);
  const uint32_t alignment = alignmentOfStorage((bits & 0x1F) | bits >> 8 << 5, location_);
  return out_.allocate(element, valueOf(static_cast<uint32_t>(count), valueType(countType)),
                       alignment != 0 ? alignment : element->alignment);
}

[[gnu::always_inline]] inline Value BodyDecoder::load(uint32_t address, uint64_t typeNumber,
                                                      uint64_t alignment, uint64_t isVolatile) {
  begin("load");
  const IrType* type = valueType(typeNumber);
  const Operand place = addressOf(address);
  return out_.load(type, place, {.isVolatile = isVolatile != 0, .alignment = alignmentOf(alignment, type)});
}

[[gnu::always_inline]] inline void BodyDecoder::store(uint32_t address, const Mention& mention,
                                                      uint64_t alignment, uint64_t isVolatile) {
  begin("store");
  const Value value = valueOf(mention);
  const Operand place = addressOf(address);
  out_.store(value, place, {.isVolatile = isVolatile != 0, .alignment = alignmentOf(alignment, value.type)});
}

[[gnu::always_inline]] inline Value BodyDecoder::binary(const Mention& first, uint32_t second, uint64_t code,
                                                        uint64_t flags) {
  constexpr uint64_t noSignedWrap = 2;
  const BinaryOperation& operation = index_.binaryOperation(code, location_);
  const bool isFloat = first.type->lane()->isFloat() && !operation.floatName.empty();
  index_.checkFlags(isFloat ? Flags::FastMath : operation.flags, flags, location_);
  begin(isFloat ? operation.floatName : operation.name);
  const Value left = valueOf(first);
  const Value right = valueOf(second, first.type);
  if (isFloat) return out_.binary(operation.onFloats, left, right);
  if (operation.flags == Flags::Disjoint && flags != 0) return disjointOr(out_, left, right);
  return out_.binary(operation.onIntegers, left, right, (flags & noSignedWrap) != 0);
}

[[gnu::always_inline]] inline Value BodyDecoder::compare(const Mention& first, uint32_t second, uint64_t code,
                                                         uint64_t flags) {
  using enum IntegerPredicate;
  constexpr uint64_t floatPredicateCount = 16;
  constexpr uint64_t firstIntegerPredicate = 32;
  static constexpr IntegerPredicate predicates[] = {Eq, Ne, UGt, UGe, ULt, ULe, SGt, SGe, SLt, SLe};
  const bool isFloat = code < floatPredicateCount;
  if (!isFloat && code - firstIntegerPredicate >= std::size(predicates))
    index_.stream.failUnknown(location_, "the predicate", code);
  index_.checkFlags(isFloat ? Flags::FastMath : Flags::SameSign, flags, location_);
  begin(isFloat ? "fcmp" : "icmp");
  const Value left = valueOf(first);
  const Value right = valueOf(second, first.type);
  if (isFloat) return out_.compare(FloatPredicate{static_cast<unsigned>(code)}, left, right);
  return out_.compare(predicates[code - firstIntegerPredicate], left, right);
}

[[gnu::always_inline]] inline Value BodyDecoder::cast(const Mention& mention, uint64_t typeNumber,
                                                      uint64_t code, uint64_t flags) {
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
  if (code >= std::size(casts)) index_.stream.failUnknown(location_, "the cast", code);
  if (CastCode(code) == CastCode::AddrSpaceCast) fail(location_, "'addrspacecast' is not supported");
  index_.checkFlags(casts[code].flags, flags, location_);
  begin(casts[code].name);
  const Value value = valueOf(mention);
  const IrType* type = valueType(typeNumber);
  switch (CastCode(code)) {
    case CastCode::PtrToAddr:
    case CastCode::PtrToInt: return out_.pointerToInteger(value, type);
    case CastCode::IntToPtr: return out_.integerToPointer(value, type);
    case CastCode::Bitcast: return out_.bitcast(value, type);
    default: return out_.convert(casts[code].conversion, value, type);
  }
}

[[gnu::always_inline]] inline void BodyDecoder::branch(uint64_t first, uint64_t second, uint32_t condition) {
  begin("br");
  const Value flag = valueOf(condition, types_.integer(1));
  const BlockId taken = successor(first);
  out_.branch(flag.operand, taken, successor(second));
  if (index_.context.module.mayBeOptimized)
    tables_.branches.push_back({instructionCount_ - 1, InstructionId(function_.instructionCount() - 1)});
}

}  // namespace usm::llvm::bitcode
