#pragma once

#include <vector>

#include "engine/regalloc/allocation.h"

namespace usm {

// Hands out slots for spans of positions, which come in the order of their starts.
class SlotRecycler {
 public:
  SlotId take(Function& function, Type type, uint32_t start, uint32_t end);

 private:
  std::array<std::vector<std::pair<uint32_t, SlotId>>, 2> slotsByEnd_;  // heaps, one per size
};

// Gives a slot to each value that needs one. Values whose intervals do not meet share slots, and a phi
// shares with its inputs where it can, which spares a copy from memory to memory.
class SpillSlotPacker {
 public:
  void assignSlots(Function& function, const LiveIntervals& intervals, Allocation& allocation);

 private:
  // A set of values with one slot, as a union-find tree. The root has the range that covers them all.
  struct Web {
    RegisterId parent;
    LiveIntervals::Position start;
    LiveIntervals::Position end;
  };

  RegisterId rootOf(RegisterId value);
  void mergeIfApart(const Function& function, RegisterId phi, RegisterId input);
  void mergeWithInputs(const Function& function, const LiveIntervals& intervals, const Allocation& allocation,
                       RegisterId phi);
  void packWebs(Function& function, Allocation& allocation);

  IdVector<RegisterId, Web> webs_;
  std::vector<RegisterId> spilled_;
  std::vector<RegisterId> roots_;
};

}  // namespace usm
