#include "engine/regalloc/allocator.h"
#include "engine/plugin/target_parts.h"
#include "isa/riscv64/emit.h"
#include "isa/riscv64/expansions.h"

namespace usm::riscv64 {
namespace {

class RiscvMoves final : public MoveEmitter {
 public:
  void move(const Inserter& at, MachineRegister to, MachineRegister from) const override {
    const Operand source = Operand::machine(from);
    emitAt(at, to < F0 ? Op::AddI : Op::FSgnjD, {Operand::machine(to)},
           {source, to < F0 ? Operand::immediate(Type::I64, 0) : source});
  }
  void load(const Inserter& at, Type /*type*/, MachineRegister to, SlotId from) const override {
    loadRegister(at, to, Operand::of(from));
  }
  void store(const Inserter& at, Type /*type*/, SlotId to, MachineRegister from) const override {
    storeRegister(at, Operand::of(to), from);
  }
  void loadInteger(const Inserter& at, MachineRegister to, const Operand& immediate) const override {
    emitAt(at, Op::Li, {Operand::machine(to)}, {Operand::immediate(Type::I64, immediate.value)});
  }
};

}  // namespace

void allocateRegisters(Function& function, PassContext& context) {
  RegisterFile file = registerFile();
  file.allocatable[0] &= ~maskOf(scratchOf(function));
  runAllocator(function, file, RiscvMoves(), context);
}

}  // namespace usm::riscv64
