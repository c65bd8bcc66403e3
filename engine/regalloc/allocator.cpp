#include "engine/regalloc/allocator.h"

#include "engine/regalloc/optimizing/optimizing_allocator.h"
#include "engine/regalloc/quick_allocator.h"
#include "engine/regalloc/rewriter.h"

namespace usm {

void runAllocator(Function& function, const RegisterFile& file, const MoveEmitter& emitter,
                  PassContext& context) {
  if (function.asksForFrame()) {
    if (!context.optimizes() || !allocateByPlan(function, file, emitter, context.workspace))
      allocateQuickly(function, file, emitter, context.workspace);
    return;
  }
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      if (function[id].opcode == core::Copy) expandCopy(function, block, id, emitter);
    }
  }
}

}  // namespace usm
