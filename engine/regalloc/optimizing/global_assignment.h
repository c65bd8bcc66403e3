#pragma once

#include "engine/regalloc/optimizing/bundles.h"

namespace usm::regalloc {

// Assigns registers to the segments of global values. No two segments that overlap get the same one.
class GlobalAssignment {
 public:
  void compute(const Function& function, const RegisterFile& file, Liveness& liveness, const Bundles& bundles,
               Workspace& workspace);

  RegisterMask assignedAtStart(BlockId block) const { return blocks_[block].atStart; }
  RegisterMask assignedAtEnd(BlockId block) const { return blocks_[block].atEnd; }
  // The segments with a register that cover only part of the block.
  auto partialSegmentsIn(BlockId block) const { return partialSegments_[block]; }
  RegisterMask used() const { return used_; }

 private:
  struct Entry {
    RegisterId bundle;
    NaturalLoopId loop;
    SegmentId segment;
    friend auto operator<=>(const Entry&, const Entry&) = default;
  };
  // A live range: a bundle's segments in the blocks of one loop, without the loops inside it.
  struct Range {
    std::span<const Entry> entries;
    float gain = 0;
    float costOfCalls = 0;  // if calls clobber its register
    MachineRegister assigned = noMachineRegister;
    float entryCount = 0;  // how often its loop is entered

    // If it is not where the range around it is.
    float costOfEdges() const;
  };
  struct BundleState {
    std::span<const Entry> entries;
    float costOfCalls = 0;
    MachineRegister preferred = noMachineRegister;
  };
  struct BlockState {
    RegisterMask atStart = 0;
    RegisterMask atEnd = 0;
    RegisterMask hinted = 0;  // by bundles whose range here has yet to choose
  };
  using Costs = std::array<float, 64>;

  void splitBundles(const Bundles& bundles, const LoopForest& loops);
  RegisterMask preservedFor(const Range& range) const;
  RegisterMask takenIn(const Liveness::Segment& segment) const;
  float pressureCostOf(const Range& range, size_t bank) const;
  void addCosts(Costs& costs, const Range& range, RegisterMask free);
  void place(Range& range);
  void commit(const Range& range);
  Range* rangeAround(const Range& range, const LoopForest& loops);
  void unassignUnprofitable(const LoopForest& loops);
  void recolorLoop(std::span<Range* const> ranges, const LoopForest& loops);

  const Function* function_ = nullptr;
  const RegisterFile* file_ = nullptr;
  Liveness* liveness_ = nullptr;
  const BlockFrequency* frequencies_ = nullptr;
  std::vector<Entry> entries_;
  std::vector<Range> ranges_;  // by bundle and loop
  std::vector<Range*> ranked_;
  IdVector<RegisterId, BundleState> bundles_;
  ListPool<RegisterId, const Liveness::FixedOperand*> fixedOperands_;  // by bundle
  IdVector<BlockId, BlockState> blocks_;
  ListPool<BlockId, SegmentId> partialSegments_;
  RegisterMask calleeSaved_ = 0;
  RegisterMask used_ = 0;
};

}  // namespace usm::regalloc
