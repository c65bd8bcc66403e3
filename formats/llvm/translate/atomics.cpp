// Each atomic instruction is one portable instruction with the same ordering, or a loop around one.

#include "isa/portable/atomics.h"

#include "engine/plugin/target.h"
#include "formats/llvm/translate/function_translator.h"

namespace usm::llvm {

using namespace portable;

void FunctionTranslator::checkAtomic(const IrType* type, const MemoryAccess& access, bool mayBeVector) const {
  const auto swapsPairs = [&] {
    const TargetMachine machine = context_.machine.forFunction(context_.module, function_.symbol().options);
    return machine.isNative(CompareAndSwap, integerType(128)) || !machine.target().compareAndSwap128.empty();
  };
  const bool isPair = type == types_.integer(128) && swapsPairs();
  if (!(type->isScalar() || (mayBeVector && type->isVector())) || (type->isWide() && !isPair) ||
      type->bits != 8 * type->size)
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

Value FunctionTranslator::atomicLoad(const IrType* type, const Operand& address, const MemoryAccess& access) {
  checkAtomic(type, access);
  const Operand result = out_.temporary(type->portable());
  addAtomic(AtomicLoad, {result}, {address}, access);
  return {type, result};
}

void FunctionTranslator::atomicStore(const Value& value, const Operand& address, const MemoryAccess& access) {
  checkAtomic(value.type, access);
  addAtomic(AtomicStore, {}, {address, value.operand}, access);
}

void FunctionTranslator::fence(const MemoryAccess& access) { addAtomic(Fence, {}, {}, access); }

Value FunctionTranslator::compareExchange(const Operand& address, const Value& expected, const Value& desired,
                                          MemoryAccess access, Ordering onFailure) {
  const IrType* type = expected.type;
  require(type->isInteger() || type->isPointer(), "an integer or a pointer", type);
  checkAtomic(type, access);
  access.ordering = orderingOfCas(access.ordering, onFailure, out_.location);
  const Operand old = out_.temporary(type->portable());
  addAtomic(CompareAndSwap, {old}, {address, expected.operand, desired.operand}, access);
  const std::array pair{old, out_.binary(Eq, old, expected.operand)};
  return out_.valueOf(types_.structOf({{type}, {types_.integer(1)}}, false, out_.location),
                      [&](size_t i) { return pair[i]; });
}

// For the floats that no portable atomic takes: those of 16 bits, and vectors.
Value FunctionTranslator::updateInLoop(AtomicOperation operation, const Operand& address,
                                       const Value& operand, const MemoryAccess& access) {
  using enum AtomicOperation;
  const Type bits = integerType(operand.bits());
  const Operand seen = out_.temporary(bits);
  addAtomic(AtomicLoad, {seen}, {address},
            {.ordering = Ordering::Relaxed, .isSingleThread = access.isSingleThread});
  const BlockId loop = function_.addBlock();
  const BlockId end = function_.addBlock();
  out_.jump(loop);
  locals().continueIn(loop);
  const Operand expected = out_.unary(core::Copy, seen);
  const Value old{operand.type, out_.reinterpret(expected, operand.operand.type)};
  const Value updated =
      operation == FAdd || operation == FSub
          ? floats_.binary(operation == FAdd ? FloatOperation::Add : FloatOperation::Sub, old, operand)
          : floats_.extreme(operation == FMin ? portable::Min : portable::Max, old, operand);
  addAtomic(CompareAndSwap, {seen}, {address, expected, out_.reinterpret(updated.operand, bits)}, access);
  branch(out_.binary(Eq, seen, expected), end, loop);
  locals().continueIn(end);
  return old;
}

Value FunctionTranslator::atomicUpdate(AtomicOperation operation, const Operand& address,
                                       const Value& operand, const MemoryAccess& access) {
  // By AtomicOperation.
  static constexpr Opcode opcodes[] = {AtomicSwap, AtomicAdd, AtomicSub, AtomicAnd, AtomicNand,
                                       AtomicOr,   AtomicXor, AtomicMax, AtomicMin, AtomicUMax,
                                       AtomicUMin, AtomicAdd, AtomicSub, AtomicMax, AtomicMin};
  const Opcode opcode = opcodes[static_cast<size_t>(operation)];
  const IrType* type = operand.type;
  checkAtomic(type, access, operation >= AtomicOperation::FAdd);
  if (operation >= AtomicOperation::FAdd) {
    require(type->lane()->isFloat(), "a float", type);
    if (!isFloat(type->portable())) return updateInLoop(operation, address, operand, access);
  } else if (operation != AtomicOperation::Exchange) {
    require(type->isInteger(), "an integer", type);
  }
  const Operand old = out_.temporary(type->portable());
  addAtomic(opcode, {old}, {address, operand.operand}, access);
  return {type, old};
}

}  // namespace usm::llvm
