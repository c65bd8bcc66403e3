// The mappings of the RISC-V Atomics ABI Specification, for the A extension. Those of loads and stores are
// the portable ones. The hardware has no atomic access below 32 bits, so such a value is changed in its word.
#include "isa/riscv64/atomics.h"

#include "isa/portable/atomics.h"

namespace usm::riscv64 {
namespace {

// The atomic memory operation, on 64 bits. A subtraction adds the negation.
Op amoFor(Opcode update) {
  switch (update) {
    case portable::AtomicSwap: return Op::AmoSwapD;
    case portable::AtomicAnd: return Op::AmoAndD;
    case portable::AtomicOr: return Op::AmoOrD;
    case portable::AtomicXor: return Op::AmoXorD;
    case portable::AtomicMin: return Op::AmoMinD;
    case portable::AtomicMax: return Op::AmoMaxD;
    case portable::AtomicUMin: return Op::AmoMinUD;
    case portable::AtomicUMax: return Op::AmoMaxUD;
    default: return Op::AmoAddD;
  }
}

class AtomicWriter {
 public:
  explicit AtomicWriter(const Inserter& at)
      : at_(at),
        opcode_((*at.function)[at.before].opcode),
        ordering_(portable::orderingOf(*at.function, at.before)) {}

  void write(std::span<const Operand> uses) const {
    if (opcode_ == portable::Fence) return emitOrdered(Op::Fence, {}, {});
    const Operand result = at_.function->defs(at_.before)[0];
    const Operand value =
        opcode_ == portable::AtomicSub ? compute(Op::Sub, {Operand::machine(Zero), uses[1]}) : uses[1];
    if (isIntegerBelow(result.type, 32)) return writeWithinWord(result, uses[0], value, uses.back());
    if (opcode_ == portable::CompareAndSwap)
      return emitOrdered(sized(Op::CasD, result.type), {result, temporary()}, uses);
    emitOrdered(sized(amoFor(opcode_), result.type), {result}, {value, uses[0]});
  }

 private:
  Operand temporary() const { return at_.function->addTemporary(Type::I64); }
  Operand compute(Op op, OperandList uses) const {
    const Operand result = temporary();
    emitAt(at_, op, {result}, uses);
    return result;
  }
  void emitOrdered(Op op, OperandList defs, OperandList uses) const {
    at_.add(at_.function->isa->opcodeOf(rowFor(op, ordering_)), defs, uses);
  }

  // A shift takes its count modulo 32, which leaves eight times the value's place in the word.
  void writeWithinWord(const Operand& result, const Operand& address, const Operand& value,
                       const Operand& replacement) const {
    using portable::word;
    const Operand whole = compute(Op::AndI, {address, word(-4)});
    const Operand shift = compute(Op::SllI, {address, word(3)});
    const auto shifted = [&](const Operand& bits) { return compute(Op::SllW, {bits, shift}); };
    const Operand mask = shifted(compute(Op::Li, {word((1 << bitsOf(result.type)) - 1)}));
    const auto masked = [&](const Operand& bits) { return compute(Op::And, {shifted(bits), mask}); };
    const Operand old = temporary();
    switch (opcode_) {
      case portable::CompareAndSwap:
        emitOrdered(Op::CasMasked, {old, temporary()},
                    {whole, masked(value), masked(compute(Op::Xor, {value, replacement})), mask});
        break;
      case portable::AtomicAnd:
        emitOrdered(Op::AmoAndW, {old},
                    {compute(Op::Or, {shifted(value), compute(Op::XorI, {mask, word(-1)})}), whole});
        break;
      case portable::AtomicOr:
      case portable::AtomicXor:
        emitOrdered(sized(amoFor(opcode_), Type::I32), {old}, {masked(value), whole});
        break;
      default:
        emitOrdered(opcode_ == portable::AtomicSwap ? Op::SwapMasked : Op::AddMasked,
                    {old, temporary(), temporary()}, {whole, shifted(value), mask});
    }
    emitAt(at_, Op::SrlW, {result}, {old, shift});
  }

  const Inserter& at_;
  Opcode opcode_;
  Ordering ordering_;
};

}  // namespace

portable::AtomicSupport atomicSupportFor(Opcode opcode, Type type, Ordering /*ordering*/) {
  using enum portable::AtomicSupport;
  switch (opcode) {
    case portable::AtomicLoad:
    case portable::AtomicStore:
    case portable::AtomicNand: return None;
    case portable::AtomicMin:
    case portable::AtomicMax:
    case portable::AtomicUMin:
    case portable::AtomicUMax: return !isIntegerBelow(type, 32) ? Selected : None;
    default: return Selected;
  }
}

void writeAtomic(const Inserter& at, std::span<const Operand> uses) { AtomicWriter(at).write(uses); }

// No instruction has its target among its sources, and %zero comes first in a branch. So none is compressed,
// and the distances hold.
void addReservationLoop(const Function& function, InstructionId id, Sequence& sequence) {
  const Encoding encoding = Encoding::of(function.rowOf(id));
  const auto ordering = static_cast<Ordering>(encoding.immediate);
  const auto def = [&](size_t i) { return function.defs(id)[i].machineRegister(); };
  const auto use = [&](size_t i) { return function.uses(id)[i].machineRegister(); };
  const MachineRegister old = def(0);
  const MachineRegister other = def(1);
  const Type type = encoding.op == Op::CasD ? Type::I64 : Type::I32;
  sequence.add({sized(Op::LrD, type), old, use(0), Zero,
                (portable::acquires(ordering) ? acquireBit : 0) |
                    (ordering == Ordering::Sequential ? releaseBit : 0)});
  MachineRegister stored = other;
  if (encoding.op == Op::CasD || encoding.op == Op::CasW) {
    sequence.add({Op::Bne, Zero, old, use(1), 12});
    stored = use(2);
  } else if (encoding.op == Op::CasMasked) {
    sequence.add({Op::And, other, old, use(3)});
    sequence.add({Op::Bne, Zero, other, use(1), 16});
    sequence.add({Op::Xor, other, old, use(2)});
  } else {
    // Flips the masked bits in which the old word differs from the wanted one.
    const bool adds = encoding.op == Op::AddMasked;
    stored = def(2);
    if (adds) sequence.add({Op::Add, other, old, use(1)});
    sequence.add({Op::Xor, stored, old, adds ? other : use(1)});
    sequence.add({Op::And, other, stored, use(2)});
    sequence.add({Op::Xor, stored, old, other});
  }
  sequence.add({sized(Op::ScD, type), other, use(0), stored, portable::releases(ordering) ? releaseBit : 0});
  sequence.add({Op::Bne, Zero, Zero, other, -4 * static_cast<int32_t>(sequence.words().size())});
}

}  // namespace usm::riscv64
