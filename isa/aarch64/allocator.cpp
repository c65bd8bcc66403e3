#include <algorithm>

#include "engine/plugin/target_parts.h"
#include "engine/regalloc/allocator.h"
#include "isa/aarch64/expansions.h"

namespace usm::aarch64 {
namespace {

Size spillSize(Type type) { return type == Type::V128 ? Size::Q : Size::X; }

class ArmMoves final : public MoveEmitter {
 public:
  void move(const Inserter& at, MachineRegister to, MachineRegister from) const override {
    if (from == Zero) return loadInteger(at, to, number(0));
    if (to == Zero) return;
    emitAt(at,
           rowFor(Op::Mov, to >= V0 ? Size::Q : Size::X, to == Sp || from == Sp ? Form::Stack : Form::Plain),
           {Operand::machine(to)}, {Operand::machine(from)});
  }
  void load(const Inserter& at, Type type, MachineRegister to, SlotId from) const override {
    emitAt(at, rowFor(isInteger(type) ? Op::Load : Op::LoadFloat, spillSize(type)), {Operand::machine(to)},
           {Operand::of(from), noIndex});
  }
  void store(const Inserter& at, Type type, SlotId to, MachineRegister from) const override {
    emitAt(at, rowFor(isInteger(type) ? Op::Store : Op::StoreFloat, spillSize(type)), {},
           {Operand::machine(from), Operand::of(to), noIndex});
  }
  void loadInteger(const Inserter& at, MachineRegister to, const Operand& immediate) const override {
    if (to == Sp) fail(at.location, "a constant cannot be moved into %sp");
    if (to != Zero) loadConstant(at, to, immediate);
  }
};

}  // namespace

void allocateRegisters(Function& function, PassContext& context) {
  // A callee keeps only the low halves of %v8 to %v15, so they are no shelter for a whole vector.
  RegisterFile file = registerFile();
  if (std::ranges::any_of(function.registers, [](const Register& reg) {
        return reg.type == Type::V128 && reg.home == noMachineRegister;
      })) {
    file.calleeSaved &= ~floatRegisters;
  }
  runAllocator(function, file, ArmMoves(), context);
}

}  // namespace usm::aarch64
