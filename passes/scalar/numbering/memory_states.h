#pragma once

#include "passes/analysis/aliases.h"

namespace usm::passes {

using MemoryStateId = Id<struct MemoryStateTag>;

// Names the contents of memory at each point of a walk in dominator preorder: a chain of the writes on the
// way there, in which all paths from a join's dominator to the join are one link.
class MemoryStates {
 public:
  void reset(const Function& function, const Aliases& aliases, Workspace& workspace);
  void enter(BlockId block);
  void noteWrite(InstructionId id);

  // The earliest state that can be found since which the place has not changed.
  MemoryStateId lastChangeOf(const Place& place);
  // The one instruction that led to the state, if there is one.
  InstructionId writeOf(MemoryStateId state) const { return states_[state].write; }

 private:
  struct State {
    MemoryStateId previous;
    InstructionId write;
    BlockId join;
    bool isExplored = false;
    bool isOpaque = false;  // its writes are too many to list
    uint32_t firstWrite = 0;
    uint32_t writeCount = 0;
  };

  void explore(MemoryStateId id);

  const Function* function_ = nullptr;
  const Aliases* aliases_ = nullptr;
  const ControlFlowGraph* graph_ = nullptr;
  const DominatorTree* dominators_ = nullptr;
  BlockId block_;
  IdVector<MemoryStateId, State> states_;
  IdVector<BlockId, MemoryStateId> newest_;
  IdVector<BlockId, MemoryStateId> exploredFor_;
  std::vector<InstructionId> writes_;
  std::vector<BlockId> work_;
};

}  // namespace usm::passes
