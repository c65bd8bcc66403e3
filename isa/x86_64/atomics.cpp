// The hardware keeps all accesses in order, except that a load may pass an earlier store, and nothing passes
// a locked instruction (Intel's Software Developer's Manual, volume 3, "Memory Ordering"). As in the code of
// other compilers, it is the sequentially consistent store that pays for the exception, and not the load.
#include "isa/x86_64/atomics.h"

#include <optional>

#include "isa/portable/selection/lowering_builder.h"

namespace usm::x86_64 {
namespace {

// The locked instruction that makes the update but does not give the old value.
std::optional<Op> lockedOpFor(Opcode update) {
  switch (update) {
    case portable::AtomicAdd: return Op::LockAdd;
    case portable::AtomicSub: return Op::LockSub;
    case portable::AtomicAnd: return Op::LockAnd;
    case portable::AtomicOr: return Op::LockOr;
    case portable::AtomicXor: return Op::LockXor;
    default: return {};
  }
}

}  // namespace

portable::AtomicSupport atomicSupportFor(Opcode opcode, Type /*type*/, Ordering ordering) {
  using enum portable::AtomicSupport;
  switch (opcode) {
    case portable::AtomicLoad: return PlainAccess;
    case portable::AtomicStore: return ordering == Ordering::Sequential ? Selected : PlainAccess;
    case portable::AtomicSwap:
    case portable::AtomicAdd:
    case portable::AtomicSub: return Selected;
    default: return lockedOpFor(opcode) ? SelectedIfUnused : None;
  }
}

bool AtomicOperation::takesImmediate() const { return result.isNone() && lockedOpFor(opcode); }

void writeAtomic(const Inserter& at, const AtomicOperation& atomic) {
  using namespace portable;
  if (atomic.opcode == Fence) {
    if (atomic.ordering == Ordering::Sequential) emitAt(at, rowFor(Op::MFence), {}, {});
    return;
  }
  const auto [base, index] = atomic.address;
  const Size size = sizeOf(atomic.type);
  Operand value = atomic.value;
  if (atomic.takesImmediate()) {
    return emitAt(at, rowFor(*lockedOpFor(atomic.opcode), size, value.isImmediate() ? Shape::MI : Shape::MR),
                  {}, {base, index, value});
  }
  const Operand old = atomic.result.isNone() ? at.function->addTemporary(atomic.type) : atomic.result;
  if (atomic.opcode == CompareAndSwap) {
    return emitAt(at, rowFor(Op::LockCmpXchg, size, Shape::MR), {old.withDetail(Rax)},
                  {base, index, atomic.replacement, value.withDetail(Rax)});
  }
  if (atomic.opcode == AtomicSub) {
    value = at.function->addTemporary(containerOf(atomic.type));
    emitAt(at, rowFor(Op::Neg, sizeOf(value.type)), {value}, {atomic.value});
  }
  const bool adds = atomic.opcode == AtomicAdd || atomic.opcode == AtomicSub;
  emitAt(at, rowFor(adds ? Op::LockXAdd : Op::Xchg, size, Shape::MR), {old}, {base, index, value});
}

}  // namespace usm::x86_64
