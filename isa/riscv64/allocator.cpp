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
  // A single-precision value comes back boxed as it was.
  size_t reloadRow(Type type) const override { return rowFor(isInteger(type) ? Op::Ld : Op::Fld); }
  size_t spillRow(Type type) const override { return rowFor(isInteger(type) ? Op::Sd : Op::Fsd); }
  void loadInteger(const Inserter& at, MachineRegister to, const Operand& immediate) const override {
    emitAt(at, Op::Li, {Operand::machine(to)}, {Operand::immediate(Type::I64, immediate.value)});
  }
};

}  // namespace

void allocateRegisters(Function& function, PassContext& context) {
  runAllocator(function, RiscvMoves(), context, maskOf(scratchOf(function)));
}

}  // namespace usm::riscv64
