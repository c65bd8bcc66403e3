#include "engine/regalloc/allocator.h"

#include <optional>

#include "engine/frame/frame_options.h"
#include "engine/plugin/target.h"
#include "engine/regalloc/optimizing/optimizing_allocator.h"
#include "engine/regalloc/pinned_registers.h"
#include "engine/regalloc/quick_allocator.h"

namespace usm {
namespace {

// Code whose frame has been written needs only its copies expanded. The encoder still has to know what is
// reserved.
void expandCopies(Function& function, const RegisterFile& file, const MoveBuilder& builder) {
  FunctionOptions options = function.symbol().options;
  const bool reserves = !std::exchange(options.reservedRegisters, {}).empty();
  if (!function.isAllocated && options.needsFrame())
    fail(function.symbol().location, "code without 'entry' has its own frame, and takes no option for one");
  std::optional<Type> whole;
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      for (const Operand& def : reserves ? function.defs(id) : std::span<Operand>())
        requireUnreserved(function, file, maskOf(def.machineRegister()), "an instruction");
      if (function[id].opcode != core::Copy) continue;
      if (!whole) whole = wholeVectorRegisterIn(function);
      const bool isFloat = file.bankOf(function.defs(id)[0].machineRegister()) == Bank::Float;
      builder.expandCopy(function, block, id, isFloat ? *whole : Type::I64);
    }
  }
}

}  // namespace

void runAllocator(Function& function, const MoveEmitter& emitter, PassContext& context,
                  RegisterMask withheld) {
  AllocationTask task{&function, function.isa->target->registerFile(), &emitter, &context.workspace};
  if (!function.asksForFrame()) return expandCopies(function, task.file, {&emitter});
  for (RegisterMask& bank : task.file.allocatable) bank &= ~withheld;
  if (function.symbol().options.needsFrame() || function.readsFramePointer)
    task.file = withoutReserved(function, task.file);
  std::optional<Function> original;
  task.needsLocations = valueOf(context.options, "locations") == "yes";
  bool isWanted = task.needsLocations;
  function.variables.forEach([&](const VariableNote& note) { isWanted |= note.value.isRegister(); });
  if (isWanted) {
    VariableNotes notes = std::exchange(function.variables, {});
    task.original = &original.emplace(function);
    function.variables = std::move(notes);
  }
  if (!context.optimizes() || !allocateWell(task)) allocateQuickly(task);
}

}  // namespace usm
