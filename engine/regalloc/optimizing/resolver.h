#pragma once

#include "engine/regalloc/optimizing/decisions.h"
#include "engine/regalloc/parallel_move.h"

namespace usm::regalloc {

// Carries out Decisions: adds the stores, loads and moves, and takes the function out of SSA form.
class Resolver final : private ParallelMove::Recomputer {
 public:
  void run(Context& context, RegisterMask scratchCandidates);

 private:
  // No register is the slot.
  struct Transfer {
    RegisterId value;
    MachineRegister to;
    Operand source;
    MachineRegister from;
  };
  struct Edge {
    BlockId from;
    BlockId to;
    RegisterMask kept = 0;
    uint32_t firstTransfer = 0;
    uint32_t transferCount = 0;
    BlockId detour;
  };
  struct Input {
    RegisterId phi;
    Operand value;
  };

  void findEdgesInto(BlockId block);
  void findTransfers(BlockId from, BlockId to);
  void transfer(Edge& edge, RegisterId value, MachineRegister to, const Operand& source);
  bool isStoredAtDefinition(RegisterId value) const;
  void assignSlots();
  SlotId slotOf(RegisterId value) const { return slots_[context_->bundles.of(value)]; }
  void recompute(const Inserter& at, MachineRegister to, RegisterId value) const override;
  void insertEdits();
  void applyFolds();
  void resolve(Edge& edge);
  void linkDetours();

  Context* context_ = nullptr;
  ParallelMove moves_;
  std::vector<Transfer> transfers_;
  std::vector<Edge> edges_;
  std::vector<const Decisions::Occupant*> atExit_;  // by register, of the predecessor at hand
  IdVector<RegisterId, BlockId> inSlotAt_;          // the latest block that expects it there
  ListPool<BlockId, Input> inputs_;                 // of the block at hand, by predecessor
  IdVector<RegisterId, SlotId> slots_;
};

}  // namespace usm::regalloc
