#pragma once

#include <vector>

#include "engine/graph/block_order.h"
#include "engine/ir/register_file.h"
#include "engine/support/list_pool.h"

namespace usm {

// Liveness of machine SSA in linear time and space: one interval of the block order per value, from its
// definition to its last use, stretched to the end of any loop that it enters. That covers every point
// at which the value is live, and some at which it is not.
class LiveIntervals {
 public:
  // Each block has one for its start, where its phis are defined, one per other instruction, and one
  // for its end, where the phis of its successors read their inputs.
  using Position = uint32_t;
  static constexpr Position never = UINT32_MAX;

  struct Value {
    Position start = 0;
    Position end = 0;
    uint32_t nextUse = 0;  // into uses_
    BlockId block;
    LoopId lastUseLoop;
    RegisterId fedPhi;                         // a phi of which it is an input
    MachineRegister hint = noMachineRegister;  // where its first constrained use wants it
    bool crossesCall = false;
  };
  struct BlockRange {
    Position start = 0;
    Position end = 0;
    Position nextCall = never;  // the first at or after `start`
  };
  struct PhiInput {
    InstructionId phi;
    uint32_t useIndex;
    BlockId block;  // the phi's
  };

  void compute(const Function& function, const BlockOrder& order, const RegisterFile& file);

  const Value& operator[](RegisterId value) const { return values_[value]; }
  const BlockRange& operator[](BlockId block) const { return blocks_[block]; }
  // Those of one successor are adjacent.
  auto phiInputsFrom(BlockId predecessor) const { return phiInputs_[predecessor]; }
  bool movesStackPointer() const { return movesStackPointer_; }

  // The first use after `position`, which must never decrease from one call to the next.
  Position nextUseAfter(RegisterId value, Position position) {
    uint32_t& at = values_[value].nextUse;
    while (uses_[at].position <= position) at = uses_[at].next;
    return uses_[at].position;
  }
  bool hasSeveralUsesAfter(RegisterId value, Position position) {
    nextUseAfter(value, position);
    return uses_[values_[value].nextUse].next != 0;
  }

 private:
  struct Use {
    Position position;
    uint32_t next;
  };

  void collectPhiInputs(const Function& function);
  void scanBlock(const Function& function, BlockId block, MachineRegister stackPointer);
  void noteUse(const Operand& use, BlockId block);
  void noteDefinition(RegisterId id, BlockId block);
  LoopId outermostLoopAfter(LoopId loop, uint32_t rank);

  const BlockOrder* order_ = nullptr;
  IdVector<RegisterId, Value> values_;
  IdVector<BlockId, BlockRange> blocks_;
  FlatArray<Use> uses_;
  ListPool<BlockId, PhiInput> phiInputs_;
  IdVector<LoopId, LoopId> shortcuts_;
  Position position_ = 0;
  Position nextCall_ = never;
  bool movesStackPointer_ = false;
};

}  // namespace usm
