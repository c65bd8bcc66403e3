#pragma once

#include <functional>
#include <span>
#include <vector>

#include "engine/regalloc/allocation.h"
#include "engine/support/union_find.h"

namespace usm {

// From the first position at which some value of a bundle is live to the last.
struct LiveSpan {
  Position start = never;
  Position end = 0;
};
using LiveSpanOf = std::function<LiveSpan(RegisterId bundle)>;

// Gives a slot to each value that needs one. Bundles whose spans do not meet share slots, and a phi shares
// with its inputs where it can, which spares a copy from memory to memory.
class SpillSlotAssigner {
 public:
  void assign(Function& function, Allocation& allocation, const LiveSpanOf& liveSpanOf);
  std::span<const RegisterId> spilledValues() const { return spilled_; }

 private:
  using WebId = Id<struct SpillWebTag>;
  // A set of bundles with one slot. It starts as one bundle.
  struct Web {
    LiveSpan span;      // of the whole set, if this web represents it
    Position ownStart;  // of the one bundle
    Slot shape;
    SlotId slot;
  };

  void mergeIfApart(WebId phi, WebId input);
  void mergeWithInputs(const Function& function, const Allocation& allocation, RegisterId phi);
  void packWebs(Function& function);

  std::vector<RegisterId> spilled_;
  IdVector<RegisterId, WebId> webOfBundle_;
  IdVector<WebId, Web> webs_;
  UnionFind<WebId> sets_;
  std::vector<WebId> representatives_;
};

}  // namespace usm
