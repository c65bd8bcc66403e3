#include "engine/regalloc/allocator.h"

#include <algorithm>

#include "engine/frame/frame_layout.h"
#include "engine/plugin/target_parts.h"
#include "isa/x86_64/emit.h"
#include "isa/x86_64/features.h"
#include "isa/x86_64/upper_halves.h"
#include "isa/x86_64/vector/instructions.h"

namespace usm::x86_64 {
namespace {

class X86Moves final : public MoveEmitter {
 public:
  explicit X86Moves(const TargetMachine& machine) : hasAvx_(machine.has(feature::Avx)) {}

  void move(const Inserter& at, MachineRegister to, MachineRegister from) const override {
    if (to >= Xmm0) return moveVector(at, to, from, Type::V128);
    emitAt(at, rowFor(Op::Mov, Size::Q, Shape::RR), {Operand::machine(to)}, {Operand::machine(from)});
  }
  void moveVector(const Inserter& at, MachineRegister to, MachineRegister from, Type type) const override {
    emitAt(at, rowFor(Vec::Movaps, formFor(bitsOf(type), hasAvx_)), {Operand::machine(to)},
           {Operand::machine(from)});
  }
  size_t reloadRow(Type type) const override { return slotRow(type, Shape::RM); }
  size_t spillRow(Type type) const override { return slotRow(type, Shape::MR); }
  void loadInteger(const Inserter& at, MachineRegister to, const Operand& immediate) const override {
    const IntegerMove move(immediate);
    emitAt(at, move.row, {Operand::machine(to)}, {move.immediate});
  }
  std::optional<Opcode> memoryFormOf(const Function& function, InstructionId id, size_t use) const override {
    if (!function.isa->owns(function[id].opcode)) return std::nullopt;
    const Type type = function.registers[function.uses(id)[use].reg()].type;
    // A function that aligns the stack for its callees does not count on the alignment of its own frame.
    if (isVector(type) && function.symbol().options.stackAlignment != 0) return std::nullopt;
    const std::optional<size_t> row =
        memoryRowFor(function[id].opcode - function.isa->firstOpcode, use, type);
    return row ? std::optional(function.isa->opcodeOf(*row)) : std::nullopt;
  }

 private:
  size_t slotRow(Type type, Shape shape) const {
    if (isInteger(type)) return rowFor(Op::Mov, Size::Q, shape);
    if (spillSlotFor(type).size > 8) return rowFor(Vec::Movups, formFor(bitsOf(type), hasAvx_), shape);
    const size_t scalar = rowFor(Op::MovFloat, Size::Q, shape);
    return hasAvx_ ? vexRowOf(scalar) : scalar;
  }

  bool hasAvx_;
};

// In a frame that is not realigned, every other spill slot of 32 bytes lies across two cache lines.
// Realigning takes %rbp, which is worth it only where there are more such values than registers.
bool alignsSpillSlots(const Function& function, const UpperHalves& halves) {
  return halves.valueCount() > static_cast<size_t>(std::popcount(registerFile().allocatable[1])) &&
         !halves.movesStackPointer() && function.symbol().options.reservedRegisters.empty() &&
         std::ranges::count(function.registers, Rbp, &Register::home) == 0;
}

}  // namespace

void allocateRegisters(Function& function, PassContext& context) {
  const UpperHalves halves(function);
  const bool alignsSpills = alignsSpillSlots(function, halves);
  const bool realigns = alignsSpills || std::ranges::any_of(function.slots, [](const Slot& slot) {
                          return slot.alignment > FrameLayout::stackAlignment;
                        });
  const size_t firstSpillSlot = function.slots.size();
  runAllocator(function, X86Moves(*context.machine), context, realigns ? maskOf(Rbp) : 0);
  for (SlotId id(firstSpillSlot); realigns && id.index < function.slots.size(); id.index++)
    function.slots[id].alignment = static_cast<uint32_t>(function.slots[id].size);
  halves.clean(function);
}

}  // namespace usm::x86_64
