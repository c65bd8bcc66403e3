#include "passes/analysis/block_cloner.h"

#include <algorithm>

#include "engine/debug/note_edits.h"
#include "isa/portable/opcodes.h"
#include "passes/analysis/bounded_ssa.h"
#include "passes/analysis/instructions.h"

namespace usm::passes {

size_t clonedSizeOf(const Function& function, BlockId block, size_t limit) {
  size_t size = 0;
  for (InstructionId id = function.firstAfterPhis(block); id && size <= limit; id = function[id].next) {
    // A slot exists once for its instruction, and so does the room for an aggregate result. An invoke
    // cannot share its successors.
    const auto hasRoom = [](const Operand& def) { return isAggregate(def.type); };
    const bool isUnique = isAnyOf(function[id].opcode, portable::StackSlot, core::Unwind) ||
                          std::ranges::any_of(function.defs(id), hasRoom) || isUniqueAssembly(function, id);
    size += isUnique ? limit + 1 : copyWeightOf(function[id]);
  }
  return size;
}

Operand inputOf(const Function& function, InstructionId phi, BlockId predecessor) {
  const auto uses = function.uses(phi);
  for (size_t i = 0; i < uses.size(); i += 2) {
    if (uses[i].block() == predecessor) return uses[i + 1];
  }
  return Operand::undefined(function.defs(phi)[0].type);
}

void BlockCloner::start(Function& function) {
  function_ = &function;
  redefined_.clear();
  placed_.clear();
  feeds_.clear();
  redirectedCases_.clear();
}

BlockId BlockCloner::clone(BlockId block, BlockId neighbour) {
  Function& function = *function_;
  const BlockId copy = function.addBlock(function[block].name);
  for (const InstructionId id : function.instructionsOf(block)) {
    const InstructionId made =
        function.isPhi(id) ? function.create(core::Phi, {function.defs(id)[0]}, {}, function[id].location)
                           : function.clone(function, id);
    function.insertBefore(copy, {}, made);
    for (const Operand& def : function.defs(made)) redefined_.push_back(def.reg());
  }
  copyNotes(function, block, copy);
  placed_.emplace_back(neighbour, copy);
  return copy;
}

void BlockCloner::redirect(std::span<const BlockId> predecessors, BlockId block, BlockId clone) {
  Function& function = *function_;
  for (const BlockId predecessor : predecessors) {
    RetargetedEdge edge{predecessor, block, clone};
    function[function[predecessor].last].opcode == portable::Switch ? redirectedCases_.push_back(edge)
                                                                    : retargetEdges(function, {&edge, 1});
  }
  InstructionId twin = function[clone].first;
  for (InstructionId phi = function[block].first; function.isPhi(phi); phi = function[phi].next) {
    for (size_t i = 0; i < function[phi].useCount; i += 2) {
      const BlockId from = function.uses(phi)[i].block();
      if (std::ranges::binary_search(predecessors, from))
        function.addPhiInput(twin, from, function.uses(phi)[i + 1]);
    }
    twin = function[twin].next;
  }
}

void BlockCloner::feedSuccessors(BlockId original, BlockId clone) {
  for (const Operand& use : function_->uses((*function_)[clone].last)) {
    if (use.isBlock()) feed(use.block(), original, clone);
  }
}

// All at once, since one at a time is quadratic in a wide phi.
void BlockCloner::applyFeeds() {
  Function& function = *function_;
  std::sort(feeds_.begin(), feeds_.end());
  feeds_.erase(std::unique(feeds_.begin(), feeds_.end()), feeds_.end());
  BlockId block;
  for (const ReroutedEdge& first : feeds_) {
    if (std::exchange(block, first.block) == first.block) continue;
    for (InstructionId phi = function[block].first; function.isPhi(phi); phi = function[phi].next) {
      for (size_t i = 0, count = function[phi].useCount; i < count; i += 2) {
        const BlockId from = function.uses(phi)[i].block();
        auto feed = std::lower_bound(feeds_.begin(), feeds_.end(), ReroutedEdge{block, from, BlockId(0)});
        for (; feed != feeds_.end() && feed->block == block && feed->oldPredecessor == from; ++feed)
          function.addPhiInput(phi, feed->newPredecessor, function.uses(phi)[i + 1]);
      }
    }
  }
}

bool BlockCloner::finish(Workspace& workspace) {
  if (placed_.empty()) return false;
  retargetEdges(*function_, redirectedCases_);
  applyFeeds();
  followers_.reset(function_->blockCount());
  for (auto it = placed_.rbegin(); it != placed_.rend(); ++it) followers_.add(it->first, it->second);
  std::vector<BlockId> layout;
  for (const BlockId block : function_->layout()) {
    layout.push_back(block);
    for (const BlockId follower : followers_[block]) layout.push_back(follower);
  }
  function_->editLayout() = std::move(layout);
  prunePhiInputs(*function_, workspace);
  repairBoundedSsa(*function_, redefined_, workspace);
  return true;
}

}  // namespace usm::passes
