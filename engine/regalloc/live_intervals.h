#pragma once

#include "engine/graph/block_order.h"
#include "engine/regalloc/allocation.h"
#include "engine/regalloc/call_clobbers.h"
#include "engine/support/list_pool.h"

namespace usm {

// Liveness of machine SSA in linear time and space: one interval of the block order per value, from its
// definition to its last use, stretched to the end of any loop that it enters. That covers every point
// at which the value is live, and some at which it is not.
class LiveIntervals {
 public:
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

  void compute(const Function& function, const BlockOrder& order, const RegisterFile& file);

  const Value& operator[](RegisterId value) const { return values_[value]; }
  const BlockRange& operator[](BlockId block) const { return blocks_[block]; }
  const CommonConvention& calls() const { return calls_; }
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
  void scanBlock(const Function& function, BlockId block, const RegisterFile& file);
  void noteUse(const Operand& use, BlockId block);
  void noteDefinition(RegisterId id, BlockId block);
  LoopId outermostLoopAfter(LoopId loop, uint32_t rank);

  const BlockOrder* order_ = nullptr;
  IdVector<RegisterId, Value> values_;
  IdVector<BlockId, BlockRange> blocks_;
  FlatArray<Use> uses_;
  ListPool<BlockId, const Operand*> phiInputs_;  // by predecessor
  CommonConvention calls_;
  IdVector<LoopId, LoopId> shortcuts_;
  Position position_ = 0;
  Position nextCall_ = never;
  bool movesStackPointer_ = false;
};

}  // namespace usm
