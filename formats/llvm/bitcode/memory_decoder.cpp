// The instructions that allocate, address and access memory, atomic ones among them.

#include "formats/llvm/bitcode/body_decoder.h"

namespace usm::llvm::bitcode {

// Its logarithm plus 1. LLVM's largest, 2^32, is taken as half that.
[[gnu::always_inline]] inline uint32_t BodyDecoder::takeAlignment(const IrType* type) {
  constexpr uint64_t largestShift = 32;
  const uint64_t code = record_.take();
  if (code - 1 < largestShift) return uint32_t{1} << (code - 1);
  if (code > largestShift + 1) failMalformed(location_, "an alignment is too large");
  return code == 0 ? type->alignment : uint32_t{1} << (largestShift - 1);
}

Ordering BodyDecoder::takeOrdering() {
  using enum Ordering;
  static constexpr Ordering orderings[] = {Relaxed, Relaxed,        Acquire,
                                           Release, AcquireRelease, Sequential};  // from 1
  const uint64_t code = record_.take();
  if (code - 1 >= std::size(orderings)) index_.stream.failUnknown(location_, "the ordering", code);
  return orderings[code - 1];
}

void BodyDecoder::takeOrderingAndScope(MemoryAccess& access) {
  access.ordering = takeOrdering();
  access.isSingleThread = record_.take() == index_.singleThreadScope;
}

Value BodyDecoder::readAlloca() {
  constexpr uint64_t alignmentBits = 0x71F;  // five low bits of the code, and three high ones
  constexpr uint64_t inAllocaBit = 0x20;
  constexpr uint64_t valueTypeBit = 0x40;  // the type is that of the value, and not of its address
  constexpr uint64_t swiftErrorBit = 0x80;
  begin("alloca");
  const IrType* type = index_.types.sized(record_.take(), location_);
  const IrType* countType = takeValueType();
  const Value count = valueOf(static_cast<uint32_t>(record_.take()), countType);
  const uint64_t bits = record_.take();
  if ((bits & ~alignmentBits) != valueTypeBit) {
    if ((bits & (inAllocaBit | swiftErrorBit)) == 0)
      index_.stream.failUnknown(location_, "the kind of 'alloca'", bits);
    refuse(Place::InstructionFlag, (bits & inAllocaBit) != 0 ? "inalloca" : "swifterror", location_);
  }
  if (record_.takeOr(0) != 0) refuse(Place::InstructionFlag, "addrspace", location_);
  finishRecord();
  const uint32_t alignment = alignmentOfStorage((bits & 0x1F) | bits >> 8 << 5, location_);
  return out_.allocate(type, count, alignment != 0 ? alignment : type->alignment);
}

Value BodyDecoder::readLoad(bool isAtomic) {
  begin("load");
  const uint32_t number = takeAddress();
  const IrType* type = takeValueType();
  MemoryAccess access;
  access.alignment = takeAlignment(type);
  access.isVolatile = record_.take() != 0;
  if (isAtomic) takeOrderingAndScope(access);
  finishRecord();
  const Operand address = addressOf(number);
  return isAtomic ? out_.atomicLoad(type, address, access) : out_.load(type, address, access);
}

void BodyDecoder::readStore(bool isAtomic) {
  begin("store");
  const uint32_t number = takeAddress();
  const Value value = takeTypedValue();
  MemoryAccess access;
  access.alignment = takeAlignment(value.type);
  access.isVolatile = record_.take() != 0;
  if (isAtomic) takeOrderingAndScope(access);
  finishRecord();
  const Operand address = addressOf(number);
  isAtomic ? out_.atomicStore(value, address, access) : out_.store(value, address, access);
}

Value BodyDecoder::readElementAddress() {
  begin("getelementptr");
  index_.checkFlags(Flags::Address, record_.take(), location_);
  ElementAddress element{index_.types.sized(record_.take(), location_)};
  if (const Value base = takeTypedValue(); base.type->isPointer()) {
    element.address = base.operand;
  } else {
    out_.setBase(element, base);
  }
  while (!record_.atEnd()) out_.addIndex(element, takeTypedValue(), location_);
  return out_.finishAddress(element);
}

void BodyDecoder::readFence() {
  begin("fence");
  MemoryAccess access;
  takeOrderingAndScope(access);
  finishRecord();
  out_.fence(access);
}

Value BodyDecoder::readCompareExchange() {
  begin("cmpxchg");
  const Operand address = addressOf(takeAddress());
  const Value expected = takeTypedValue();
  const Value desired = takeValue(expected.type);
  MemoryAccess access{.isVolatile = record_.take() != 0};
  takeOrderingAndScope(access);
  const Ordering onFailure = takeOrdering();
  if (record_.take() != 0) admit(Place::InstructionFlag, "weak", location_);
  access.alignment = takeAlignment(expected.type);
  finishRecord();
  return out_.compareExchange(address, expected, desired, access, onFailure);
}

Value BodyDecoder::readAtomicUpdate() {
  begin("atomicrmw");
  const Operand address = addressOf(takeAddress());
  const Value operand = takeTypedValue();
  const uint64_t code = record_.take();
  if (code >= std::size(atomicOperationNames))
    index_.stream.failUnknown(location_, "the atomic operation", code);
  const AtomicOperation operation = atomicOperationNamed(atomicOperationNames[code], location_);
  MemoryAccess access{.isVolatile = record_.take() != 0};
  takeOrderingAndScope(access);
  access.alignment = takeAlignment(operand.type);
  finishRecord();
  return out_.atomicUpdate(operation, address, operand, access);
}

}  // namespace usm::llvm::bitcode
