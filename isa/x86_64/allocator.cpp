#include "engine/regalloc/allocator.h"
#include "engine/plugin/target_parts.h"
#include "isa/x86_64/emit.h"

namespace usm::x86_64 {
namespace {

Op spillOp(Type type) {
  if (isInteger(type)) return Op::Mov;
  return type == Type::V128 ? Op::MovUps : Op::MovFloat;
}

class X86Moves final : public MoveEmitter {
 public:
  void move(const Inserter& at, MachineRegister to, MachineRegister from) const override {
    emitAt(at, rowFor(to < Xmm0 ? Op::Mov : Op::MovAps, Size::Q, Shape::RR), {Operand::machine(to)},
           {Operand::machine(from)});
  }
  size_t reloadRow(Type type) const override { return rowFor(spillOp(type), Size::Q, Shape::RM); }
  size_t spillRow(Type type) const override { return rowFor(spillOp(type), Size::Q, Shape::MR); }
  void loadInteger(const Inserter& at, MachineRegister to, const Operand& immediate) const override {
    const IntegerMove move(immediate);
    emitAt(at, move.row, {Operand::machine(to)}, {move.immediate});
  }
  std::optional<Opcode> memoryFormOf(const Function& function, InstructionId id, size_t use) const override {
    if (!function.isa->owns(function[id].opcode)) return std::nullopt;
    const Type type = function.registers[function.uses(id)[use].reg()].type;
    const std::optional<size_t> row =
        memoryRowFor(function[id].opcode - function.isa->firstOpcode, use, type);
    return row ? std::optional(function.isa->opcodeOf(*row)) : std::nullopt;
  }
};

}  // namespace

void allocateRegisters(Function& function, PassContext& context) {
  runAllocator(function, X86Moves(), context);
}

}  // namespace usm::x86_64
