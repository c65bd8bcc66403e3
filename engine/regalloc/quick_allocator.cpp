// One pass over the blocks, in the manner of second-chance binpacking (Traub, Holloway and Smith): a
// value gets a register when it is defined or needed, and keeps it until it dies or a value that is
// needed sooner takes it. Each block starts from what one predecessor left, or, at the top of a loop,
// from the values that the loop uses most. Moves on the edges then make the other predecessors agree.
//
// Invariant: a live value is in a register that RegisterState knows of, or else in its slot.
#include "engine/regalloc/quick_allocator.h"

#include "engine/regalloc/operand_placer.h"
#include "engine/regalloc/rewriter.h"

namespace usm {
namespace {

class QuickAllocator {
 public:
  void run(Function& function, const RegisterFile& file, const MoveEmitter& emitter, Workspace& workspace) {
    context_.function = &function;
    context_.file = &file;
    context_.graph = &workspace.controlFlow(function);
    context_.dominators = &workspace.dominators(function);
    context_.order.compute(function, *context_.graph);
    context_.intervals.compute(function, context_.order, file);
    context_.state.reset(function, file, context_.order, context_.intervals, context_.allocation);
    Allocation& allocation = context_.allocation;
    allocation.values.assign(function.registers.size());
    allocation.blocks.assign(function.blockCount());
    allocation.occupants.clear();
    allocation.edits.clear();
    planner_.reset(context_);

    OperandPlacer placer(function, context_.state);
    for (const BlockId block : context_.order.blocks()) {
      planner_.enter(block);
      for (InstructionId id = function.firstAfterPhis(block); id; id = function[id].next) {
        context_.state.startInstruction(id);
        placer.place(id);
      }
      recordExit(block);
    }
    rewriter_.run(context_, emitter);
  }

 private:
  void recordExit(BlockId block) {
    if (context_.graph->successors(block).empty()) return;
    auto& occupants = context_.allocation.occupants;
    const auto first = static_cast<uint32_t>(occupants.size());
    for (const MachineRegister reg : RegistersIn{context_.state.occupied()})
      occupants.push_back({context_.state.occupantOf(reg), reg});
    context_.allocation.blocks[block].exit = {first, static_cast<uint32_t>(occupants.size()) - first};
  }

  AllocatorContext context_;
  BlockEntryPlanner planner_;
  AllocationRewriter rewriter_;
};

}  // namespace

void allocateQuickly(Function& function, const RegisterFile& file, const MoveEmitter& emitter,
                     Workspace& workspace) {
  workspace.scratch<QuickAllocator>().run(function, file, emitter, workspace);
}

}  // namespace usm
