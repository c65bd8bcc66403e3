// Each atomic instruction is one portable instruction with the same ordering. The portable ISA has none of
// 128 bits, so those are built on the one routine that a target may name for them.

#include "isa/portable/atomics.h"

#include "formats/llvm/translate/function_translator.h"

namespace usm::llvm {

using namespace portable;

void FunctionTranslator::checkAtomic(const IrType* type, const MemoryAccess& access) const {
  const bool isPair = type == types_.integer(128) && !context_.facts.pairSwapRoutine.empty();
  if (!type->isScalar() || (type->isWide() && !isPair) || type->bits != 8 * type->size)
    fail(out_.location, "an atomic '{}' of the type {} is not supported", name_, type->spelling());
  if (access.alignment < type->size)
    fail(out_.location, "an atomic '{}' that is not aligned to its size is not supported", name_);
}

// A portable atomic is always aligned, and no pass removes or merges one, so `volatile` adds nothing.
void FunctionTranslator::addAtomic(Opcode opcode, OperandList defs, OperandList uses,
                                   const MemoryAccess& access) const {
  const InstructionId id = out_.add(opcode, defs, uses);
  function_.setRecord(id, MemoryAccess{.ordering = access.ordering, .isSingleThread = access.isSingleThread});
  verifyOrdering(function_, id);
}

Operand FunctionTranslator::swapPair(const Operand& address, const Operand& expected,
                                     const Operand& desired) const {
  const IrType* pair = types_.integer(128);
  const std::array arguments{Value{pair, expected}, Value{pair, desired}, Value{&types_.pointer, address}};
  return callRoutine(out_, context_.facts.pairSwapRoutine, pair, arguments).operand;
}

// The first read is only a guess, so it need not be atomic.
Operand FunctionTranslator::updatePair(Opcode update, const Operand& address, const Operand& operand) const {
  const BlockId retry = function_.addBlock();
  const BlockId done = function_.addBlock();
  out_.jump(retry);
  locals().continueIn(retry);
  const Operand seen = out_.loadPart(operand.type, address, volatileAccess);
  const Operand found = swapPair(address, seen, updatedValue(out_, update, seen, operand));
  branch(out_.binary(Ne, found, seen), retry, done);
  locals().continueIn(done);
  return seen;
}

Value FunctionTranslator::atomicLoad(const IrType* type, const Operand& address, const MemoryAccess& access) {
  checkAtomic(type, access);
  const Operand zero = Operand::immediate(type->portable(), 0);
  if (type->isWide()) return {type, swapPair(address, zero, zero)};
  const Operand result = out_.temporary(type->portable());
  addAtomic(AtomicLoad, {result}, {address}, access);
  return {type, result};
}

void FunctionTranslator::atomicStore(const Value& value, const Operand& address, const MemoryAccess& access) {
  checkAtomic(value.type, access);
  if (value.type->isWide()) {
    updatePair(AtomicSwap, address, value.operand);
  } else {
    addAtomic(AtomicStore, {}, {address, value.operand}, access);
  }
}

void FunctionTranslator::fence(const MemoryAccess& access) { addAtomic(Fence, {}, {}, access); }

Value FunctionTranslator::compareExchange(const Operand& address, const Value& expected, const Value& desired,
                                          MemoryAccess access, Ordering onFailure) {
  const IrType* type = expected.type;
  require(type->isInteger() || type->isPointer(), "an integer or a pointer", type);
  checkAtomic(type, access);
  access.ordering = orderingOfCas(access.ordering, onFailure, out_.location);
  const Operand old = type->isWide() ? swapPair(address, expected.operand, desired.operand)
                                     : out_.temporary(type->portable());
  if (!type->isWide()) addAtomic(CompareAndSwap, {old}, {address, expected.operand, desired.operand}, access);
  const std::array pair{old, out_.binary(Eq, old, expected.operand)};
  return out_.valueOf(types_.structOf({{type}, {types_.integer(1)}}, false, out_.location),
                      [&](size_t i) { return pair[i]; });
}

Value FunctionTranslator::atomicUpdate(AtomicOperation operation, const Operand& address,
                                       const Value& operand, const MemoryAccess& access) {
  // By AtomicOperation.
  static constexpr Opcode opcodes[] = {AtomicSwap, AtomicAdd, AtomicSub, AtomicAnd, AtomicNand,
                                       AtomicOr,   AtomicXor, AtomicMax, AtomicMin, AtomicUMax,
                                       AtomicUMin, AtomicAdd, AtomicSub, AtomicMax, AtomicMin};
  const Opcode opcode = opcodes[static_cast<size_t>(operation)];
  const IrType* type = operand.type;
  checkAtomic(type, access);
  if (operation >= AtomicOperation::FAdd) {
    require(type->isFloat(), "a float", type);
  } else if (operation != AtomicOperation::Exchange) {
    require(type->isInteger(), "an integer", type);
  }
  if (type->isWide()) return {type, updatePair(opcode, address, operand.operand)};
  const Operand old = out_.temporary(type->portable());
  addAtomic(opcode, {old}, {address, operand.operand}, access);
  return {type, old};
}

}  // namespace usm::llvm
