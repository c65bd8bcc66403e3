#pragma once

#include <vector>

#include "engine/graph/dominator_tree.h"
#include "engine/regalloc/quick_state.h"

namespace usm {

// What the parts of the quick allocator work on.
struct QuickContext {
  Function* function = nullptr;

  const ControlFlowGraph* graph = nullptr;
  const DominatorTree* dominators = nullptr;
  BlockOrder order;
  LiveIntervals intervals;
  QuickState state;
  Allocation allocation;
};

// Chooses what is in the registers at the top of a block, its phis included. Any choice is right, since
// moves on the edges bring it about; a good one needs few.
class BlockEntryPlanner {
 public:
  void reset(QuickContext& context);
  void enter(BlockId block);

 private:
  struct Tally {
    BlockId block;  // the entry is stale for any other
    uint32_t count = 0;
    MachineRegister arrivesIn = noMachineRegister;
    bool arrivesInSlot = false;
  };

  Tally& tallyOf(RegisterId value);
  bool isLiveIn(RegisterId value) const;
  BlockId richestEarlierPredecessor() const;
  void noteArrivals(BlockId predecessor);
  void enterJoin(BlockId predecessor);
  void placeJoinPhis();
  void countLoopUses(LoopId loop);
  void enterLoop(LoopId loop, BlockId predecessor);
  void placeLoopValues(bool hasCalls);

  QuickContext* context_ = nullptr;
  BlockId block_;
  IdVector<RegisterId, Tally> tallies_;
  std::vector<RegisterId> phis_;
  std::vector<RegisterId> wanted_;
};

}  // namespace usm
