

#include "engine/regalloc/allocator.h"
#include "engine/plugin/target_parts.h"
#include "isa/aarch64/expansions.h"

namespace usm::aarch64 {
namespace {

Size spillSize(Type type) { return spillSlotFor(type).size == 16 ? Size::Q : Size::X; }

class ArmMoves final : public MoveEmitter {
 public:
  void move(const Inserter& at, MachineRegister to, MachineRegister from) const override {
    if (from == Zero) return loadInteger(at, to, number(0));
    if (to == Zero) return;
    emitAt(at,
           rowFor(Op::Mov, to >= V0 ? Size::Q : Size::X, to == Sp || from == Sp ? Form::Stack : Form::Plain),
           {Operand::machine(to)}, {Operand::machine(from)});
  }
  size_t reloadRow(Type type) const override {
    return rowFor(isInteger(type) ? Op::Load : Op::LoadFloat, spillSize(type));
  }
  size_t spillRow(Type type) const override {
    return rowFor(isInteger(type) ? Op::Store : Op::StoreFloat, spillSize(type));
  }
  void loadInteger(const Inserter& at, MachineRegister to, const Operand& immediate) const override {
    if (to == Sp) fail(at.location, "a constant cannot be moved into %sp");
    if (to != Zero) loadConstant(at, to, immediate);
  }
};

}  // namespace

void allocateRegisters(Function& function, PassContext& context) {
  runAllocator(function, ArmMoves(), context);
}

}  // namespace usm::aarch64
