// Turns branches whose outcome is known into jumps, sends edges past blocks that only jump, removes
// what is then unreachable, and merges each block with a successor that only it reaches. It needs no
// SSA form, and running it first spares every later pass most of a front end's blocks.
#include "engine/debug/note_edits.h"
#include "engine/graph/control_flow_edits.h"
#include "isa/portable/evaluate.h"
#include "passes/analysis/instructions.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

class ControlFlowSimplifier {
 public:
  void run(Function& function, Workspace& workspace) {
    function_ = &function;
    blocks_.assign(function.blockCount());
    bool hasPhis = false;
    for (const BlockId block : function.layout()) {
      foldTerminator(block);
      hasPhis |= function.hasPhis(block);
    }
    if (function.variables.hasNotes()) moveNotesOfSkippedBlocks(workspace);
    countPredecessors();
    // Before merging, or an input from an edge that has gone could pass for one from the merged block.
    if (hasPhis) prunePhiInputs(function, workspace);
    rerouted_.clear();
    for (const BlockId block : reachable_) mergeSuccessors(block);
    const auto isGone = [&](BlockId block) { return blocks_[block].predecessorCount == 0; };
    if (std::ranges::any_of(function.layout(), isGone)) std::erase_if(function.editLayout(), isGone);
    relabelPhis(function, rerouted_);
  }

 private:
  struct BlockState {
    BlockId destination;  // where control really goes on entering it, once known
    uint32_t predecessorCount = 0;
  };

  void foldTerminator(BlockId block) {
    const InstructionId last = (*function_)[block].last;
    const Opcode opcode = (*function_)[last].opcode;
    if (opcode == portable::Jump) return;
    if (const BlockId successor = portable::knownSuccessor(opcode, function_->uses(last)))
      replaceByJump(*function_, last, successor);
  }

  BlockId jumpTarget(InstructionId id) const {
    return (*function_)[id].opcode == portable::Jump ? function_->uses(id)[0].block() : BlockId();
  }

  // A block before a phi stays, as the phi tells its predecessors apart. So does one of an empty loop.
  BlockId destinationOf(BlockId block) {
    while (!blocks_[block].destination) {
      blocks_[block].destination = block;
      const BlockId target = jumpTarget((*function_)[block].first);
      // With pinned variables it is being debugged, and a line such as `break` needs its jump to stop at.
      if (!target || function_->hasPhis(target) || function_->variables.arePinned) break;
      chain_.push_back(std::exchange(block, target));
    }
    const BlockId destination = blocks_[block].destination;
    for (; !chain_.empty(); chain_.pop_back()) blocks_[chain_.back()].destination = destination;
    return destination;
  }

  void moveNotesOfSkippedBlocks(Workspace& workspace) {
    IdVector<BlockId, BlockId> destinations;
    destinations.assign(function_->blockCount());
    // In the order of countPredecessors, on which it depends which block of an empty loop stays.
    std::vector<BlockId> order{function_->entry()};
    std::vector<bool> isReached(function_->blockCount());
    isReached[function_->entry().index] = true;
    for (size_t next = 0; next < order.size();) {
      const InstructionId last = (*function_)[order[next++]].last;
      for (const Operand& operand : function_->uses(last)) {
        if (!operand.isBlock()) continue;
        BlockId end = destinationOf(operand.block());
        if ((*function_)[last].opcode == core::Unwind) end = operand.block();
        for (BlockId skipped = operand.block(); skipped != end && !destinations[skipped];
             skipped = jumpTarget((*function_)[skipped].first))
          destinations[skipped] = end;
        if (!isReached[end.index]) order.push_back(end);
        isReached[end.index] = true;
      }
    }
    noteSkippedBlocks(*function_, destinations, workspace);
  }

  void countPredecessors() {
    reachable_.assign(1, function_->entry());
    blocks_[function_->entry()].predecessorCount = 2;  // never merged into another
    for (size_t next = 0; next < reachable_.size();) {
      const InstructionId last = (*function_)[reachable_[next++]].last;
      // An invoke keeps its successors to itself.
      const bool maySkip = (*function_)[last].opcode != core::Unwind;
      for (Operand& operand : function_->uses(last)) {
        if (!operand.isBlock()) continue;
        if (const BlockId end = destinationOf(operand.block()); end != operand.block() && maySkip)
          function_->retarget(operand, end);
        if (blocks_[operand.block()].predecessorCount++ == 0) reachable_.push_back(operand.block());
      }
    }
  }

  // The head of a chain is found before its other blocks are, so it takes in the whole chain.
  void mergeSuccessors(BlockId block) {
    if (blocks_[block].predecessorCount == 0) return;
    BlockId lastMerged;
    for (;;) {
      const InstructionId last = (*function_)[block].last;
      const BlockId target = jumpTarget(last);
      if (!target || blocks_[target].predecessorCount != 1 || function_->hasPhis(target)) break;
      function_->remove(block, last);
      function_->splice(block, target);
      blocks_[target].predecessorCount = 0;
      lastMerged = target;
    }
    if (!lastMerged) return;
    for (const Operand& operand : function_->uses((*function_)[block].last)) {
      if (operand.isBlock() && function_->hasPhis(operand.block())) {
        rerouted_.push_back({operand.block(), lastMerged, block});
      }
    }
  }

  Function* function_ = nullptr;
  IdVector<BlockId, BlockState> blocks_;
  std::vector<BlockId> reachable_;
  std::vector<BlockId> chain_;
  std::vector<ReroutedEdge> rerouted_;
};

}  // namespace

void simplifyControlFlow(Function& function, PassContext& context) {
  if (isPortable(function))
    context.workspace.scratch<ControlFlowSimplifier>().run(function, context.workspace);
}

}  // namespace usm::passes
