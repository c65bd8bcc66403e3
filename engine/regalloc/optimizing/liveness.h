#pragma once

#include "engine/pipeline/workspace.h"
#include "engine/regalloc/allocation.h"
#include "engine/regalloc/call_clobbers.h"
#include "engine/support/list_pool.h"

namespace usm::regalloc {

using SegmentId = Id<struct SegmentTag>;

// Exact liveness of machine SSA: for each value, the part of each block in which it is live. Positions
// follow the order of the loop forest.
class Liveness {
 public:
  struct Segment {
    RegisterId value;
    BlockId block;
    Position from = 0;
    Position to = 0;
    uint16_t useCount = 0;                         // that gain from finding it in a register
    MachineRegister assigned = noMachineRegister;  // by the GlobalAssignment
  };
  struct Value {
    InstructionId definition;
    SegmentId first;  // in the block of the definition; the others follow
    uint32_t segmentCount = 0;
    uint32_t nextUse = 0;
    bool isGlobal = false;  // live at the start or the end of a block
    bool isRematerializable = false;
  };
  struct BlockFacts {
    Position start = 0;
    Position end = 0;
    RegisterMask fixed = 0;                           // that instructions other than calls insist on
    RegisterFile::PerBank<uint32_t> localPressure{};  // the most values that are not global, live at once
    // Some path from the entry through this block to a return makes no call, and no path to it does.
    bool isFrameless = false;
  };
  // A register that an operand has to be in.
  struct FixedOperand {
    RegisterId value;
    MachineRegister reg;
    BlockId block;
  };

  // False if there are so many segments that using them would not be linear in the function's size.
  bool compute(const Function& function, const RegisterFile& file, Workspace& workspace);

  std::span<Segment> segmentsOf(RegisterId value) {
    return {&segments[values[value].first], values[value].segmentCount};
  }
  // Without its phis.
  auto liveInto(BlockId block) const { return liveIn_[block]; }
  // Strictly between the two.
  uint32_t callsBetween(Position from, Position to) const {
    return to > from ? callsBefore_[to] - callsBefore_[from + 1] : 0;
  }
  // The first at or after `position`, which must not decrease from call to call.
  Position nextUseOf(RegisterId value, Position position) {
    uint32_t& at = values[value].nextUse;
    while (uses_[at].position < position) at = uses_[at].next;
    return uses_[at].position;
  }

  IdVector<RegisterId, Value> values;
  IdVector<SegmentId, Segment> segments;
  IdVector<BlockId, BlockFacts> blocks;
  std::vector<FixedOperand> fixedOperands;
  CommonConvention calls;
  bool movesStackPointer = false;

 private:
  struct Use {
    Position position;
    uint32_t next;
    BlockId block;
    bool gains;
  };

  void number(const Function& function, const RegisterFile& file, std::span<const BlockId> order);
  void scan(const Function& function, BlockId block, MachineRegister stackPointer);
  void noteUse(RegisterId value, Position position, BlockId block, bool gains);
  Segment& segmentIn(RegisterId value, BlockId block);
  void trace(RegisterId value, const ControlFlowGraph& graph);
  void measurePressure(const Function& function);
  void findFrameless(const Function& function, const ControlFlowGraph& graph);

  std::vector<Use> uses_;
  std::vector<uint32_t> callsBefore_;
  IdVector<RegisterId, Segment> definitions_;
  ListPool<BlockId, RegisterId> readAtEnd_;
  ListPool<BlockId, SegmentId> liveIn_;
  IdVector<BlockId, SegmentId> newestIn_;
  std::vector<BlockId> work_;
};

}  // namespace usm::regalloc
