// The routines are the generic ones of LLVM's "Atomic Instructions and Concurrency Guide". They take the
// size, and each value by its address.
#include "isa/portable/library_atomics.h"

#include "engine/code/runtime_symbols.h"

namespace usm::portable {
namespace {

constexpr Operand sequentialOrder = Operand::immediate(Type::I32, 5);  // __ATOMIC_SEQ_CST

Operand roomFor(const Builder& at, Type type) { return at.stackSlot(bytesOf(type), bytesOf(type)); }

Operand routineNamed(const Builder& at, std::string_view name) {
  return Operand::of(runtime::calleeFor(at.function->module(), name, at.location));
}

}  // namespace

Operand loadThroughLibrary(const Builder& at, Type type, const Operand& address) {
  const Operand found = roomFor(at, type);
  at.add(Call, {},
         {routineNamed(at, runtime::atomicLoad), word(bytesOf(type)), address, found, sequentialOrder});
  return at.load(type, found);
}

// If the routine finds another value than it expects, it writes that one in its place.
Operand swapThroughLibrary(const Builder& at, const Operand& address, const Operand& expected,
                           const Operand& desired) {
  const Operand found = roomFor(at, expected.type);
  const Operand replacement = roomFor(at, expected.type);
  at.store(found, 0, expected);
  at.store(replacement, 0, desired);
  at.compute(Call, Type::I8,
             {routineNamed(at, runtime::atomicCompareAndSwap), word(bytesOf(expected.type)), address, found,
              replacement, sequentialOrder, sequentialOrder});
  return at.load(expected.type, found);
}

Operand updatedValue(const Builder& builder, Opcode update, const Operand& old, const Operand& operand) {
  const auto keepIf = [&](Opcode comparison) {
    const Operand chosen = builder.select(builder.binary(comparison, old, operand), old, operand);
    // A NaN loses to any number. If `old` is one, the comparison has failed.
    return isFloat(old.type) ? builder.select(builder.binary(Unordered, operand, operand), old, chosen)
                             : chosen;
  };
  switch (update) {
    case AtomicAdd: return builder.binary(Add, old, operand);
    case AtomicSub: return builder.binary(Sub, old, operand);
    case AtomicAnd: return builder.binary(And, old, operand);
    case AtomicOr: return builder.binary(Or, old, operand);
    case AtomicXor: return builder.binary(Xor, old, operand);
    case AtomicNand: return builder.binary(Xor, builder.binary(And, old, operand), -1);
    case AtomicMin: return keepIf(Lt);
    case AtomicMax: return keepIf(Gt);
    case AtomicUMin: return keepIf(ULt);
    case AtomicUMax: return keepIf(UGt);
    default: return operand;
  }
}

}  // namespace usm::portable
