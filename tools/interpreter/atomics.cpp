// Every atomic instruction runs as a sequentially consistent one of the host, which any ordering allows.
#include <atomic>

#include "isa/portable/evaluate.h"
#include "tools/interpreter/activation.h"

namespace usm::interpreter {
namespace {

// What an update leaves in memory.
int64_t updatedValue(Opcode update, const Operand& old, const Operand& operand) {
  using namespace portable;
  const auto apply = [&](Opcode opcode, const Operand& left, const Operand& right) {
    return evaluate(opcode, isComparison(opcode) ? Type::I32 : old.type, std::array{left, right})
        .value()
        .value;
  };
  const auto keepIf = [&](Opcode comparison) {
    const bool operandIsNan = apply(Ne, operand, operand) != 0;
    return operandIsNan || apply(comparison, old, operand) != 0 ? old.value : operand.value;
  };
  switch (update) {
    case AtomicAdd: return apply(Add, old, operand);
    case AtomicSub: return apply(Sub, old, operand);
    case AtomicAnd: return old.value & operand.value;
    case AtomicOr: return old.value | operand.value;
    case AtomicXor: return old.value ^ operand.value;
    case AtomicNand: return ~(old.value & operand.value);
    case AtomicMin: return keepIf(Lt);
    case AtomicMax: return keepIf(Gt);
    case AtomicUMin: return keepIf(ULt);
    case AtomicUMax: return keepIf(UGt);
    default: return operand.value;
  }
}

// Gives what the cell held. `values` are the operands after the address.
template <class Word>
int64_t accessAtomically(Opcode opcode, Type type, uint8_t* address, const std::array<int64_t, 2>& values) {
  const std::atomic_ref cell(*reinterpret_cast<Word*>(address));
  auto old = static_cast<Word>(values[0]);
  if (opcode == portable::CompareAndSwap) {
    cell.compare_exchange_strong(old, static_cast<Word>(values[1]));
    return static_cast<int64_t>(old);
  }
  old = cell.load();
  if (opcode == portable::AtomicLoad) return static_cast<int64_t>(old);
  const auto updated = [&] {
    return static_cast<Word>(updatedValue(opcode, Operand::constant(type, static_cast<int64_t>(old)),
                                          Operand::constant(type, values[0])));
  };
  while (!cell.compare_exchange_weak(old, updated())) {
  }
  return static_cast<int64_t>(old);
}

}  // namespace

uint8_t* Activation::atomicAddressOf(const Step& step, unsigned size) const {
  uint8_t* const address = addressIn(step.uses[0]);
  if (numberOf(address) % size != 0)
    machine_.stop(step.location, "the address of an atomic access is not aligned to its size");
  return address;
}

void Activation::performAtomic(const Step& step) {
  if (step.opcode == portable::Fence) return std::atomic_thread_fence(std::memory_order_seq_cst);
  const Type type = step.defCount != 0 ? step.defs[0].type : step.uses[1].type;
  uint8_t* const address = atomicAddressOf(step, bytesOf(type));
  std::array<int64_t, 2> values{};
  for (uint32_t i = 1; i < step.useCount; i++) values.at(i - 1) = read(step.uses[i]);
  constexpr std::array bySize{accessAtomically<uint8_t>, accessAtomically<uint16_t>,
                              accessAtomically<uint32_t>, accessAtomically<uint64_t>};
  const int64_t old = bySize.at(std::countr_zero(bytesOf(type)))(step.opcode, type, address, values);
  if (step.defCount != 0) write(step.defs[0], old);
}

}  // namespace usm::interpreter
