#include "engine/ir/source_map.h"

#include <algorithm>

#include "engine/ir/module.h"

namespace usm {

SourceMap::Copy SourceMap::copyAt(Location location) const {
  if (location.offset < Module::sourceLimit || location.offset == Location::unknown) return {};
  const std::lock_guard lock(mutex_);
  return copies_[location.offset - Module::sourceLimit];
}

SourcePlace SourceMap::resolve(Location location, std::vector<InlinedCall>& calls) const {
  if (location.offset == Location::unknown) return {};
  const Copy copy = copyAt(location);
  if (copy.depth == 0) return placeOf(location, calls);
  const SourcePlace call = resolve(copy.call, calls);
  calls.push_back({copy.callee, call});
  return resolve(copy.inner, calls);
}

Location SourceMap::inlined(Location inner, std::string_view callee, Location call) {
  const size_t depth = copyAt(inner).depth + copyAt(call).depth + 1;
  const std::lock_guard lock(mutex_);
  const size_t offset = Module::sourceLimit + copies_.size();
  if (depth > inliningLimit || offset == Location::unknown) return call;
  copies_.push_back({inner, call, callee, depth});
  return {static_cast<uint32_t>(offset)};
}

Location SourceMap::original(Location location) const {
  for (Copy copy = copyAt(location); copy.depth != 0; copy = copyAt(location)) location = copy.inner;
  return location;
}

SourcePlace PlaceTable::placeOf(Location location, std::vector<InlinedCall>& /*calls*/) const {
  const auto later = std::ranges::upper_bound(entries_, location.offset, {}, &Entry::offset);
  return later == entries_.begin() ? SourcePlace() : later[-1].place;
}

}  // namespace usm
