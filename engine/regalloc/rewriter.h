#pragma once

#include <span>
#include <vector>

#include "engine/graph/block_frequency.h"
#include "engine/graph/control_flow_edits.h"
#include "engine/regalloc/parallel_move.h"
#include "engine/regalloc/spill_slots.h"
#include "engine/support/list_pool.h"

namespace usm {

// What an allocator is given.
struct AllocationTask {
  Function* function = nullptr;
  RegisterFile file;  // without the registers that this function must leave alone
  const MoveEmitter* emitter = nullptr;
  Workspace* workspace = nullptr;
  // If the locations of the values are wanted: a copy of the function as it is before allocation.
  const Function* original = nullptr;
  bool needsLocations = false;  // a debugger can do without them if they are too many
};

// The back half of both allocators. It carries out an Allocation, and takes the function out of SSA form.
class AllocationRewriter {
 public:
  struct Input {
    const AllocationTask& task;
    Allocation& allocation;
    const ControlFlowGraph& graph;
    std::span<const BlockId> layout;  // the order that the blocks are to have
    // Without them every value is spilled at its definition, and the layout is taken to be final.
    const BlockFrequency* frequencies;
    RegisterMask scratchCandidates;  // the registers that can be written without saving one more
    LiveSpanOf liveSpanOf;
  };

  void run(const Input& input);

 private:
  // One value's move on an edge. noMachineRegister stands for the slot.
  struct EdgeMove {
    Operand source;
    RegisterId value;
    MachineRegister to;
    MachineRegister from;
  };
  struct Edge {
    BlockId from;
    BlockId to;
    uint32_t firstMove = 0;
    uint32_t moveCount = 0;
    RegisterMask kept = 0;  // whose values stay where they are
  };
  struct PhiInput {
    RegisterId phi;
    const Operand* value;
  };
  // Of the edge at hand.
  struct AtExit {
    MachineRegister reg = noMachineRegister;
    bool isSpilled = false;
  };

  void findEdgesInto(BlockId join);
  void findMovesOn(Edge edge);
  void require(Edge& edge, RegisterId value, MachineRegister to, const Operand& source);
  void insertSpillsAtDefinitions();
  void insertEdits();
  void foldReloads();
  void resolve(const Edge& edge);
  void removePhisAndCopies();
  void placeSplitEdges();
  Operand placeOf(RegisterId value, MachineRegister reg) const;
  Operand sourceOf(RegisterId value, MachineRegister reg) const;

  const Input* input_ = nullptr;
  Function* function_ = nullptr;
  Allocation* allocation_ = nullptr;
  MoveBuilder builder_;
  SpillSlotAssigner slots_;
  ParallelMove parallelMove_;
  FlatArray<Allocation::Site> phis_;
  FlatArray<Edge> edges_;  // those with moves
  FlatArray<EdgeMove> edgeMoves_;
  IdVector<RegisterId, AtExit> atExit_;
  IdVector<RegisterId, BlockId> expectedInSlotBy_;  // the latest join that expects it there
  ListPool<BlockId, PhiInput> phiInputs_;           // of the join at hand, by predecessor
  std::vector<RetargetedEdge> splitEdges_;
  IdVector<BlockId, uint32_t> ranks_;
  std::vector<BlockId> layout_;
};

}  // namespace usm
