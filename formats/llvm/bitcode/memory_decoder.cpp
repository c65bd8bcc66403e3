// The instructions that allocate, address and access memory, atomic ones among them.

#include "formats/llvm/bitcode/common_instructions.h"

namespace usm::llvm::bitcode {

uint32_t BodyDecoder::takeAlignment(const IrType* type) { return alignmentOf(record_.take(), type); }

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

void BodyDecoder::refuseAlloca(uint64_t bits) const {
  constexpr uint64_t inAllocaBit = 0x20;
  constexpr uint64_t swiftErrorBit = 0x80;
  if ((bits & (inAllocaBit | swiftErrorBit)) == 0)
    index_.stream.failUnknown(location_, "the kind of 'alloca'", bits);
  refuse(Place::InstructionFlag, (bits & inAllocaBit) != 0 ? "inalloca" : "swifterror", location_);
}

Value BodyDecoder::readAlloca() {
  const std::span<const uint64_t> operands = record_.take(4);
  if (record_.takeOr(0) != 0) refuse(Place::InstructionFlag, "addrspace", location_);
  finishRecord();
  return allocate(operands[0], operands[1], operands[2], operands[3]);
}

Value BodyDecoder::readLoad() {
  const uint32_t address = takeAddress();
  const std::span<const uint64_t> rest = record_.take(3);
  finishRecord();
  return load(address, rest[0], rest[1], rest[2]);
}

void BodyDecoder::readStore() {
  const uint32_t address = takeAddress();
  const Mention value = takeMention();
  const std::span<const uint64_t> rest = record_.take(2);
  finishRecord();
  store(address, value, rest[0], rest[1]);
}

MemoryAccess BodyDecoder::takeAtomicAccess(const IrType* type) {
  MemoryAccess access;
  access.alignment = takeAlignment(type);
  access.isVolatile = record_.take() != 0;
  takeOrderingAndScope(access);
  finishRecord();
  return access;
}

Value BodyDecoder::readAtomicLoad() {
  begin("load");
  const Operand address = addressOf(takeAddress());
  const IrType* type = takeValueType();
  return out_.atomicLoad(type, address, takeAtomicAccess(type));
}

void BodyDecoder::readAtomicStore() {
  begin("store");
  const uint32_t address = takeAddress();
  const Value value = takeTypedValue();
  out_.atomicStore(value, addressOf(address), takeAtomicAccess(value.type));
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
