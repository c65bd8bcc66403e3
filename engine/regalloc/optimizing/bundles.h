#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "engine/regalloc/optimizing/liveness.h"

namespace usm::regalloc {

// Coalescing. A bundle is a set of global values that are never live together and that phis or two-address
// instructions connect. It gets one register where it can, and always one spill slot.
class Bundles {
 public:
  void compute(const Function& function, Liveness& liveness, const BlockFrequency& frequencies);

  // One of its values stands for a bundle. Any other value is alone.
  RegisterId of(RegisterId value) const { return members_[value].leader; }
  // The members form a ring.
  RegisterId after(RegisterId value) const { return members_[value].next; }

 private:
  struct Member {
    RegisterId leader;
    RegisterId next;
    uint32_t segmentCount = 0;  // of the bundle that it leads
    bool isListed = false;      // that bundle's extents are
  };
  // A global value's segment touches the start or the end of its block, so a bundle has two there at most.
  struct Extent {
    Position until = 0;     // of the one at the start, plus one; 0 if there is none
    Position from = never;  // of the one at the end
  };
  struct Link {
    float weight;
    RegisterId a;
    RegisterId b;
  };

  template <class Visit>
  bool allSegments(RegisterId leader, Visit visit);
  Extent extentOf(const Liveness::Segment& segment) const;
  void list(RegisterId members, RegisterId leader);
  void merge(RegisterId a, RegisterId b);

  Liveness* liveness_ = nullptr;
  IdVector<RegisterId, Member> members_;
  boost::unordered_flat_map<uint64_t, Extent> extents_;  // by leader and block
  std::vector<Link> links_;
  size_t budget_ = 0;
};

}  // namespace usm::regalloc
