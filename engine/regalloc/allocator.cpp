#include "engine/regalloc/allocator.h"

#include "engine/frame/reserved_registers.h"
#include "engine/regalloc/optimizing/optimizing_allocator.h"
#include "engine/regalloc/quick_allocator.h"
#include "engine/regalloc/rewriter.h"

namespace usm {

void runAllocator(Function& function, const RegisterFile& file, const MoveEmitter& emitter,
                  PassContext& context) {
  if (function.asksForFrame()) {
    const RegisterFile usable =
        function.symbol().options.needsFrame() ? withoutReserved(function, file) : file;
    if (!context.optimizes() || !allocateByPlan(function, usable, emitter, context.workspace))
      allocateQuickly(function, usable, emitter, context.workspace);
    return;
  }
  // Code whose frame has been built is past all of this. The encoder still has to know what is reserved.
  FunctionOptions options = function.symbol().options;
  const bool reserves = !std::exchange(options.reservedRegisters, {}).empty();
  if (!function.isAllocated && options.needsFrame())
    fail(function.symbol().location, "code without 'entry' has its own frame, and takes no option for one");
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      for (const Operand& def : reserves ? function.defs(id) : std::span<Operand>())
        requireUnreserved(function, file, maskOf(def.machineRegister()), "an instruction");
      if (function[id].opcode == core::Copy) expandCopy(function, block, id, emitter);
    }
  }
}

}  // namespace usm
