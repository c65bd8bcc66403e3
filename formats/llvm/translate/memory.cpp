// Stack slots, their lifetimes, and addresses.

#include <algorithm>

#include "formats/llvm/translate/function_translator.h"

namespace usm::llvm {

using namespace portable;

namespace {

[[gnu::always_inline]] inline Operand scaled(const Emitter& out, const Operand& index, uint64_t stride) {
  return std::has_single_bit(stride) ? out.binary(Shl, index, std::countr_zero(stride))
                                     : out.binary(Mul, index, static_cast<int64_t>(stride));
}

}  // namespace

// As the LangRef has it for ssp. The stronger levels guard every slot, and put any array next to the canary.
bool FunctionTranslator::isBuffer(const IrType* type, uint64_t count) const {
  const StackProtection level = function_.symbol().options.stackProtection;
  if (level != StackProtection::WithBuffers)
    return level != StackProtection::None && (type->holdsArray || count != 1);
  return (count != 1 && count * type->size >= body_.leastBufferSize) ||
         (type->longestString != 0 && type->longestString >= body_.leastBufferSize);
}

Value FunctionTranslator::allocate(const IrType* type, const Value& count, uint32_t alignment) {
  const Operand length = asIndex(count);
  const Bits128 knownSize = Bits128{static_cast<uint64_t>(length.value)} * type->size;
  if (isInEntry_ && length.isImmediate() && knownSize <= TypeTable::sizeLimit) {
    const Operand slot = out_.stackSlot(static_cast<uint64_t>(knownSize), alignment);
    if (isBuffer(type, static_cast<uint64_t>(length.value)))
      function_[function_[out_.block].last].flags = Instruction::Buffer;
    tables_.slots.push_back(slot.reg());
    return {&types_.pointer, slot};
  }
  const Operand size = type->size == 1 ? length : out_.binary(Mul, length, static_cast<int64_t>(type->size));
  return {&types_.pointer, out_.compute(Alloca, Type::I64, {size, word(alignment)})};
}

bool FunctionTranslator::isSlot(const Operand& address) const {
  return address.isRegister() && std::ranges::binary_search(tables_.slots, address.reg());
}

void FunctionTranslator::markLifetime(Opcode marker, const Operand& address) {
  hasStrayMarker_ |= !isSlot(address);
  if (!hasStrayMarker_) out_.add(marker, {}, {address});
}

// A marker that does not name an alloca may stand for any of them, or for a caller's.
void FunctionTranslator::removeLifetimeMarkers() {
  for (const BlockId block : function_.layout()) {
    for (const InstructionId id : function_.instructionsOf(block)) {
      if (isLifetimeMarker(function_[id].opcode)) function_.remove(block, id);
    }
  }
}

// The constant indices are added last, where a selector folds them into the access.
void FunctionTranslator::addIndex(ElementAddress& element, const Value& index, Location location) {
  if (!index.type->isInteger()) return addVectorIndex(element, index, location);
  const bool isFirst = std::exchange(element.isAtFirstIndex, false);
  if (index.operand.isImmediate()) {
    const uint64_t stride = stepInto(element.type, isFirst, &index.operand.value, element.offset, location);
    element.offset += stride * static_cast<uint64_t>(index.operand.value);
    return;
  }
  const Operand position = out_.resize(index.operand, Type::I64, true);
  const uint64_t stride = stepInto(element.type, isFirst, nullptr, element.offset, location);
  element.address = out_.binary(Add, element.address, scaled(out_, position, stride));
}

void FunctionTranslator::setBase(ElementAddress& element, const Value& vector) const {
  require(vector.type->isVector() && vector.type->element->isPointer(), "pointers", vector.type);
  element.address = word(0);
  element.lanes = vector.operand;
}

// What is the same in all lanes stays a scalar. That includes each index into a struct.
void FunctionTranslator::addVectorIndex(ElementAddress& element, const Value& index, Location location) {
  require(index.type->lane()->isInteger(), "an integer", index.type);
  const IrType* type = out_.withLanesOf(index.type, types_.integer(64));
  require(element.lanes.isNone() || element.lanes.type == type->portable(), "one count of lanes", index.type);
  if (const Operand lane = out_.laneIfUniform(index.operand); lane.type != index.operand.type) {
    if (element.lanes.isNone()) element.lanes = out_.number(type->portable(), 0);
    return addIndex(element, {index.type->element, lane}, location);
  }
  const bool isFirst = std::exchange(element.isAtFirstIndex, false);
  const uint64_t stride = stepInto(element.type, isFirst, nullptr, element.offset, location);
  const Operand distances = scaled(out_, resize(index, type, true).operand, stride);
  element.lanes = element.lanes.isNone() ? distances : out_.binary(Add, element.lanes, distances);
}

Value FunctionTranslator::finishVectorAddress(const ElementAddress& element) const {
  const IrType* type = types_.vectorOf(&types_.pointer, laneCountOf(element.lanes.type), out_.location);
  const Operand shared = out_.offset(element.address, element.offset);
  if (shared == word(0)) return {type, element.lanes};
  return {type, out_.binary(Add, out_.splat(element.lanes.type, shared), element.lanes)};
}

}  // namespace usm::llvm
