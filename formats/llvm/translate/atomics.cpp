// Each atomic instruction is one portable instruction with the same ordering, or a loop around one. Portable
// atomics are aligned, so one that may not be calls libatomic, as LLVM's code does.

#include "isa/portable/atomics.h"

#include "formats/llvm/translate/function_translator.h"
#include "isa/portable/library_atomics.h"

namespace usm::llvm {

using namespace portable;

namespace {

// By AtomicOperation, as far as there are any.
constexpr Opcode updateOpcodes[] = {AtomicSwap, AtomicAdd, AtomicSub, AtomicAnd, AtomicNand,
                                    AtomicOr,   AtomicXor, AtomicMax, AtomicMin, AtomicUMax,
                                    AtomicUMin, AtomicAdd, AtomicSub, AtomicMax, AtomicMin};

bool isMisaligned(Type type, const MemoryAccess& access) { return access.alignment < bytesOf(type); }

// What an atomicrmw stores.
Operand updatedBy(const Emitter& out, AtomicOperation operation, const Value& old, const Value& operand) {
  using enum AtomicOperation;
  const Floats floats{out};
  const Operand& a = old.operand;
  const Operand& b = operand.operand;
  switch (operation) {
    case FAdd: return floats.binary(FloatOperation::Add, old, operand).operand;
    case FSub: return floats.binary(FloatOperation::Sub, old, operand).operand;
    case FMax: return floats.extreme(portable::Max, old, operand).operand;
    case FMin: return floats.extreme(portable::Min, old, operand).operand;
    case FMaximum: return floats.extreme(Maximum, old, operand).operand;
    case FMinimum: return floats.extreme(Minimum, old, operand).operand;
    default: break;
  }
  if (operation < FAdd) return updatedValue(out, updateOpcodes[static_cast<size_t>(operation)], a, b);
  // One less than zero wraps to the highest number, which is never below the operand.
  if (operation == WrappingDecrement) return out.binary(portable::UMin, out.binary(portable::Sub, a, 1), b);
  const Operand isBelow = out.binary(ULt, a, b);
  const Operand zero = out.number(a.type, 0);
  if (operation == WrappingIncrement) return out.select(isBelow, out.binary(portable::Add, a, 1), zero);
  return out.select(isBelow, operation == ConditionalSub ? a : zero, out.binary(portable::Sub, a, b));
}

}  // namespace

void FunctionTranslator::checkAtomic(const IrType* type, bool mayBeVector) const {
  const bool isPair = type == types_.integer(128);
  if (!(type->isScalar() || (mayBeVector && type->isVector())) || (type->isWide() && !isPair) ||
      type->bits != 8 * type->size)
    fail(out_.location, "an atomic '{}' of the type {} is not supported", name_, type->spelling());
}

// A portable atomic is always aligned, and no pass removes or merges one, so `volatile` adds nothing.
void FunctionTranslator::addAtomic(Opcode opcode, OperandList defs, OperandList uses,
                                   const MemoryAccess& access) const {
  if ((opcode == AtomicLoad || opcode == CompareAndSwap) && isMisaligned(defs.begin()->type, access)) {
    const Operand& result = *defs.begin();
    const Operand* const use = &*uses.begin();
    const Operand found = opcode == AtomicLoad
                              ? loadThroughLibrary(out_, integerType(bitsOf(result.type)), use[0])
                              : swapThroughLibrary(out_, use[0], use[1], use[2]);
    return out_.copy(result, out_.reinterpret(found, result.type));
  }
  const InstructionId id = out_.add(opcode, defs, uses);
  function_.setRecord(id, MemoryAccess{.ordering = access.ordering, .isSingleThread = access.isSingleThread});
  verifyOrdering(function_, id);
}

Value FunctionTranslator::atomicLoad(const IrType* type, const Operand& address, const MemoryAccess& access) {
  checkAtomic(type, true);
  const Operand result = out_.temporary(type->isVector() ? integerType(type->bits) : type->portable());
  addAtomic(AtomicLoad, {result}, {address}, access);
  out_.noteType(type->portable());
  return {type, out_.reinterpret(result, type->portable())};
}

void FunctionTranslator::atomicStore(const Value& value, const Operand& address, const MemoryAccess& access) {
  checkAtomic(value.type);
  if (isMisaligned(value.operand.type, access)) {
    updateInLoop(AtomicOperation::Exchange, address, value, access);
    return;
  }
  addAtomic(AtomicStore, {}, {address, value.operand}, access);
}

void FunctionTranslator::fence(const MemoryAccess& access) { addAtomic(Fence, {}, {}, access); }

Value FunctionTranslator::compareExchange(const Operand& address, const Value& expected, const Value& desired,
                                          MemoryAccess access, Ordering onFailure) {
  const IrType* type = expected.type;
  require(type->isInteger() || type->isPointer(), "an integer or a pointer", type);
  checkAtomic(type);
  access.ordering = orderingOfCas(access.ordering, onFailure, out_.location);
  const Operand old = out_.temporary(type->portable());
  addAtomic(CompareAndSwap, {old}, {address, expected.operand, desired.operand}, access);
  const std::array pair{old, out_.binary(Eq, old, expected.operand)};
  return out_.valueOf(types_.structOf({{type}, {types_.integer(1)}}, false, out_.location),
                      [&](size_t i) { return pair[i]; });
}

// For what no portable atomic does: the rarer operations, misaligned ones, and any on floats of 16 bits or on
// vectors.
Value FunctionTranslator::updateInLoop(AtomicOperation operation, const Operand& address,
                                       const Value& operand, const MemoryAccess& access) {
  const Type bits = integerType(operand.bits());
  const Operand seen = out_.temporary(bits);
  MemoryAccess relaxed = access;
  relaxed.ordering = Ordering::Relaxed;
  addAtomic(AtomicLoad, {seen}, {address}, relaxed);
  const BlockId loop = function_.addBlock();
  const BlockId end = function_.addBlock();
  out_.jump(loop);
  locals().continueIn(loop);
  const Operand expected = out_.unary(core::Copy, seen);
  const Value old{operand.type, out_.reinterpret(expected, operand.operand.type)};
  const Operand updated = updatedBy(out_, operation, old, operand);
  addAtomic(CompareAndSwap, {seen}, {address, expected, out_.reinterpret(updated, bits)}, access);
  branch(out_.binary(Eq, seen, expected), end, loop);
  locals().continueIn(end);
  return old;
}

Value FunctionTranslator::atomicUpdate(AtomicOperation operation, const Operand& address,
                                       const Value& operand, const MemoryAccess& access) {
  const auto index = static_cast<size_t>(operation);
  const IrType* type = operand.type;
  const bool isOfFloats = operation >= AtomicOperation::FAdd && operation <= AtomicOperation::FMinimum;
  checkAtomic(type, isOfFloats);
  if (isOfFloats) {
    require(type->lane()->isFloat(), "a float", type);
  } else if (operation != AtomicOperation::Exchange) {
    require(type->isInteger(), "an integer", type);
  }
  if (index >= std::size(updateOpcodes) || (isOfFloats && !isFloat(type->portable())) ||
      isMisaligned(operand.operand.type, access))
    return updateInLoop(operation, address, operand, access);
  const Operand old = out_.temporary(type->portable());
  addAtomic(updateOpcodes[index], {old}, {address, operand.operand}, access);
  return {type, old};
}

}  // namespace usm::llvm
