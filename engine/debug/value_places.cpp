#include "engine/debug/value_places.h"

#include <algorithm>

namespace usm {
namespace {

// Instructions. After its last use a value stays in its register for a while, and this bounds the search.
constexpr uint32_t longestAfterlife = 32;
constexpr uint32_t notWorkedOut = UINT32_MAX;

}  // namespace

void ValuePlaces::reset(const Function& function, const CodeOrder& order) {
  function_ = &function;
  order_ = &order;
}

void ValuePlaces::beginBlock(BlockId block) {
  block_ = block;
  isIndexed_ = false;
}

// What has no point is of the frame, and may restore any register.
bool ValuePlaces::destroys(CodeOrder::Ordinal ordinal, MachineRegister reg) const {
  const InstructionId id = order_->instructions[ordinal];
  return function_->valueLocations.siteOf(id).point == ValueLocations::noPoint ||
         function_->rowOf(id).has(trait::Call) || (*function_)[id].opcode == core::Asm ||
         std::ranges::any_of(function_->defs(id), [&](const Operand& def) { return def.id == reg; });
}

CodeRange ValuePlaces::rangeOf(const ValueLocations::Range& range) const {
  const auto pointOf = [](const auto& entry) { return entry.first; };
  const auto first = std::ranges::lower_bound(points_, range.first, {}, pointOf);
  const auto end = std::ranges::upper_bound(points_, range.last, {}, pointOf);
  if (first >= end) return {};
  const CodeOrder::Span block = order_->blocks[block_];
  // A prologue leaves the parameters where they are.
  const CodeOrder::Ordinal start =
      first == points_.begin() && block_ == function_->entry() ? block.first : first->second;
  CodeOrder::Ordinal last = end[-1].second;
  if (range.kind == ValueLocations::Kind::Register) {
    const CodeOrder::Ordinal limit = std::min(block.end - 1, last + longestAfterlife);
    while (last < limit && !destroys(last, range.place.machineRegister())) last++;
  }
  const bool endsInCall = function_->rowOf(order_->instructions[last]).has(trait::Call);
  return {CodeOrder::startOf(start),
          endsInCall ? CodeOrder::secondByteOf(last) : CodeOrder::startOf(last + 1)};
}

void ValuePlaces::index() {
  const ValueLocations& locations = function_->valueLocations;
  points_.clear();
  byValue_.clear();
  uint32_t next = 0;
  for (auto [ordinal, end] = order_->blocks[block_]; ordinal < end; ordinal++) {
    const ValueLocations::Site site = locations.siteOf(order_->instructions[ordinal]);
    if (site.point == ValueLocations::noPoint) continue;
    if (points_.empty()) next = site.firstRange;
    points_.emplace_back(site.point, ordinal);
  }
  for (; !points_.empty() && next < locations.ranges.size() &&
         locations.ranges[next].first <= points_.back().first;
       next++) {
    const ValueLocations::Range& range = locations.ranges[next];
    if (range.kind != ValueLocations::Kind::Constant)
      byValue_.push_back({range.value, {{0, notWorkedOut}, &range}});
  }
  std::ranges::sort(byValue_, {},
                    [](const auto& entry) { return std::pair(entry.first, entry.second.where); });
}

const std::vector<ValuePlaces::Place>& ValuePlaces::placesOf(RegisterId value, CodeOrder::Span span) {
  if (!std::exchange(isIndexed_, true)) index();
  const auto all = std::ranges::equal_range(byValue_, value, {}, [](const auto& it) { return it.first; });
  if (!all.empty() && all.front().second.range.end == notWorkedOut) {
    // Where a value has several places, it stays in one for as long as it can.
    for (uint32_t done = 0; auto& [same, place] : all) {
      const CodeRange range = rangeOf(*place.where);
      place.range = {std::max(done, range.start), std::max(done, range.end)};
      done = place.range.end;
    }
  }
  found_.clear();
  const CodeRange wanted{CodeOrder::startOf(span.first), CodeOrder::startOf(span.end)};
  auto next =
      std::ranges::upper_bound(all, wanted.start, {}, [](const auto& it) { return it.second.range.end; });
  for (; next != all.end() && next->second.range.start < wanted.end; ++next) {
    const CodeRange range = next->second.range;
    if (range.start < range.end)
      found_.push_back(
          {{std::max(wanted.start, range.start), std::min(wanted.end, range.end)}, next->second.where});
  }
  return found_;
}

}  // namespace usm
