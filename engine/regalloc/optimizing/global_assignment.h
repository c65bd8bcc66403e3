#pragma once

#include "engine/regalloc/optimizing/bundles.h"

namespace usm::regalloc {

// Gives the segments of global values their homes. No two segments that overlap get the same one.
class HomePlanner {
 public:
  void plan(const Function& function, const RegisterFile& file, Liveness& liveness, const Bundles& bundles,
            Workspace& workspace);

  // At its start, and at its end.
  RegisterMask homesAtStart(BlockId block) const { return blocks_[block].atStart; }
  RegisterMask homesAtEnd(BlockId block) const { return blocks_[block].atEnd; }
  // The segments with a home that cover only part of the block.
  auto partsIn(BlockId block) const { return parts_[block]; }
  RegisterMask used() const { return used_; }

 private:
  struct Entry {
    RegisterId bundle;
    NaturalLoopId loop;
    SegmentId segment;
    friend auto operator<=>(const Entry&, const Entry&) = default;
  };
  // A bundle's segments in the blocks of one loop, without the loops inside it.
  struct Piece {
    std::span<const Entry> entries;
    float gain = 0;
    float costOfCalls = 0;  // if a call may overwrite its register
    MachineRegister home = noMachineRegister;
    float costOfEdges = 0;  // if it is not where the pieces around it are
  };
  struct BundleState {
    std::span<const Entry> entries;
    float costOfCalls = 0;
    MachineRegister favourite = noMachineRegister;
  };
  struct BlockState {
    RegisterMask atStart = 0;
    RegisterMask atEnd = 0;
    RegisterMask wished = 0;  // by bundles whose piece here has yet to choose
  };
  using Costs = std::array<float, 64>;

  void findPieces(const Bundles& bundles, const LoopForest& loops);
  RegisterMask takenIn(const Liveness::Segment& segment) const;
  float crowdingOf(const Piece& piece, size_t bank) const;
  void addCosts(Costs& costs, const Piece& piece, RegisterMask free);
  void place(Piece& piece);
  void settle(const Piece& piece);
  Piece* pieceAround(const Piece& piece, const LoopForest& loops);
  void dropRestlessHomes(const LoopForest& loops);
  void alignLoop(std::span<Piece* const> pieces, const LoopForest& loops);

  const Function* function_ = nullptr;
  const RegisterFile* file_ = nullptr;
  Liveness* liveness_ = nullptr;
  const BlockFrequency* frequencies_ = nullptr;
  std::vector<Entry> entries_;
  std::vector<Piece> pieces_;  // by bundle and loop
  std::vector<Piece*> ranked_;
  IdVector<RegisterId, BundleState> bundles_;
  ListPool<RegisterId, const Liveness::Demand*> demands_;  // by bundle
  IdVector<BlockId, BlockState> blocks_;
  ListPool<BlockId, SegmentId> parts_;
  RegisterMask used_ = 0;
};

}  // namespace usm::regalloc
