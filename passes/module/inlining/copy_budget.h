#pragma once

#include <algorithm>
#include <cstdint>

namespace usm::passes {

// How many instructions the inliner may copy in one module. Each function brings a share in proportion to its
// own instructions, so one that blows up cannot starve the others. What it needs beyond that comes from a
// reserve, to which it gives what it has not spent.
class CopyBudget {
 public:
  struct Share {
    uint64_t left = 0;
  };

  // More than any module has, and small enough to be added without overflow.
  static constexpr uint64_t unaffordable = uint64_t{1} << 48;

  static Share shareOf(uint64_t weight) { return {copiesPerInstruction * weight + leastShare}; }

  // False, with nothing paid, if there is not enough.
  bool pay(Share& share, uint64_t cost, bool isForced) {
    const uint64_t own = std::min(cost, share.left);
    if (own < cost && cost - own + (isForced ? 0 : keptForForced) > reserve_) return false;
    share.left -= own;
    reserve_ -= cost - own;
    return true;
  }
  void giveBack(Share share) { reserve_ += share.left; }

 private:
  // Enough for an alwaysinline chain, whose code is copied up to nine times on its way to the top.
  static constexpr uint64_t copiesPerInstruction = 12;
  // With it, a function that only calls a tiny one can pay for that.
  static constexpr uint64_t leastShare = 32;
  // A small module may grow by what takes a fraction of a second to compile.
  static constexpr uint64_t firstReserve = 200'000;
  // Calls that need not be inlined leave this much to those that are alwaysinline.
  static constexpr uint64_t keptForForced = firstReserve / 2;

  uint64_t reserve_ = firstReserve;
};

}  // namespace usm::passes
