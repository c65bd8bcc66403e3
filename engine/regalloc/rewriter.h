#pragma once

#include <vector>

#include "engine/regalloc/block_entry.h"
#include "engine/regalloc/parallel_move.h"
#include "engine/regalloc/spill_slots.h"

namespace usm {

// Carries out an Allocation: adds the spills, reloads and moves, and takes the function out of SSA form.
class AllocationRewriter {
 public:
  void run(AllocatorContext& context, const MoveEmitter& emitter);

 private:
  struct Input {
    RegisterId phi;
    Operand value;
  };

  template <class Visit>
  void forEachEdge(Visit visit);
  template <class Visit>
  void forEachTransfer(BlockId successor, Visit visit);
  void insertSpills();
  void insertEdits();
  void resolveEdge(BlockId predecessor, BlockId successor);
  void finishBlock(BlockId block);
  void layOutBlocks();

  AllocatorContext* context_ = nullptr;
  const MoveEmitter* emitter_ = nullptr;
  SpillSlotPacker packer_;
  ParallelMove moves_;
  IdVector<RegisterId, MachineRegister> registerAtExit_;  // of the predecessor at hand
  ListPool<BlockId, Input> inputs_;                       // likewise, by successor
  IdVector<BlockId, BlockId> detours_;                    // likewise
  ListPool<BlockId, BlockId> placedBefore_;
  ListPool<BlockId, BlockId> placedAfter_;
  std::vector<BlockId> placedLast_;
  std::vector<BlockId> beforeJoins_;
};

// Replaces a move between machine registers, or of an integer, by the target's instructions.
void expandCopy(Function& function, BlockId block, InstructionId copy, const MoveEmitter& emitter);

}  // namespace usm
