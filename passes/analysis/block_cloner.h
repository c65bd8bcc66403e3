#pragma once

#include "engine/graph/control_flow_edits.h"
#include "engine/support/list_pool.h"

namespace usm::passes {

// For passes that duplicate code. A copy assigns the same registers as its original, and `finish` has the SSA
// engine tell them apart, so a pass only has to get the edges right.
class BlockCloner {
 public:
  void start(Function& function);

  // A block with the same instructions, phis without inputs, and the same successors, whose phis do not know
  // of it yet. It will stand after `neighbour`, an original block, and after its earlier clones there.
  BlockId clone(BlockId block, BlockId neighbour);
  // Sends the edges from `predecessors`, which ascend, to the clone, with their inputs to the phis. A switch
  // shows this only after `finish`, so it must not be cloned in between.
  void redirect(std::span<const BlockId> predecessors, BlockId block, BlockId clone);
  // Gives the phis of `successor` the input from `clone` that they have from `original`.
  void feed(BlockId successor, BlockId original, BlockId clone) {
    feeds_.push_back({successor, original, clone});
  }
  // The same for all that a clone leads to.
  void feedSuccessors(BlockId original, BlockId clone);
  // False if nothing has been cloned.
  bool finish(Workspace& workspace);

 private:
  void applyFeeds();

  Function* function_ = nullptr;
  std::vector<RegisterId> redefined_;
  std::vector<std::pair<BlockId, BlockId>> placed_;  // neighbours and clones
  ListPool<BlockId, BlockId> followers_;
  std::vector<ReroutedEdge> feeds_;
  std::vector<RetargetedEdge> redirectedCases_;
};

// The instructions that are not phis, counting no further than one past `limit`. What must not be duplicated
// is past any limit.
size_t clonedSizeOf(const Function& function, BlockId block, size_t limit);

// The value that a phi takes on the edge from `predecessor`.
Operand inputOf(const Function& function, InstructionId phi, BlockId predecessor);

}  // namespace usm::passes
