#include "engine/ir/value_locations.h"

#include <algorithm>

namespace usm {

std::span<const ValueLocations::Range* const> ValueLocations::Cursor::before(InstructionId id) {
  const Site site = locations_.siteOf(id);
  if (site.point == noPoint) return {};
  if (site.firstRange != firstRange_ || site.point < point_) {
    active_.clear();
    nextRange_ = firstRange_ = site.firstRange;
  }
  point_ = site.point;
  const FlatArray<Range>& all = locations_.ranges;
  while (nextRange_ < all.size() && all[nextRange_].first <= point_) active_.push_back(&all[nextRange_++]);
  std::erase_if(active_, [&](const Range* range) { return range->last < point_; });
  return active_;
}

void ValueLocations::noteClone(InstructionId clone, InstructionId original) {
  if (isEmpty()) return;
  sites.resize(std::max<size_t>(sites.size(), clone.index + 1));
  sites[clone] = siteOf(original);
}

}  // namespace usm
