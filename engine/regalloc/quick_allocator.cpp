// One pass over the blocks, in the manner of second-chance binpacking (Traub, Holloway and Smith): a
// value gets a register when it is defined or needed, and keeps it until it dies or a value that is
// needed sooner takes it. Each block starts from what one predecessor left, or, at the top of a loop,
// from the values that the loop uses most. Moves on the edges then make the other predecessors agree.
//
// Invariant: a live value is in a register that QuickState knows of, or else in its slot.
#include "engine/regalloc/quick_allocator.h"

#include "engine/regalloc/block_entry.h"
#include "engine/regalloc/operand_placer.h"

namespace usm {
namespace {

class QuickAllocator {
 public:
  void run(const AllocationTask& task) {
    Function& function = *task.function;
    const RegisterFile& file = task.file;
    Workspace& workspace = *task.workspace;
    context_.function = &function;

    context_.graph = &workspace.controlFlow(function);
    context_.dominators = &workspace.dominators(function);
    context_.order.compute(function, *context_.graph);
    context_.intervals.compute(function, context_.order, file);
    context_.state.reset(function, file, context_.order, context_.intervals, context_.allocation);
    context_.allocation.reset(function);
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
    const auto liveSpanOf = [&](RegisterId value) {
      return LiveSpan{context_.intervals[value].start, context_.intervals[value].end};
    };
    rewriter_.run({.task = task,
                   .allocation = context_.allocation,
                   .graph = *context_.graph,
                   .layout = context_.order.blocks(),
                   .frequencies = nullptr,
                   .scratchCandidates = context_.state.usableWithoutSaving(),
                   .liveSpanOf = liveSpanOf});
  }

 private:
  void recordExit(BlockId block) {
    if (context_.graph->successors(block).empty()) return;
    Allocation& allocation = context_.allocation;
    const size_t first = allocation.occupants.size();
    for (const MachineRegister reg : RegistersIn{context_.state.occupied()})
      allocation.occupants.push_back({context_.state.occupantOf(reg), reg, false});
    allocation.blocks[block].exit = allocation.occupantsSince(first);
  }

  QuickContext context_;
  BlockEntryPlanner planner_;
  AllocationRewriter rewriter_;
};

}  // namespace

void allocateQuickly(const AllocationTask& task) { task.workspace->scratch<QuickAllocator>().run(task); }

}  // namespace usm
