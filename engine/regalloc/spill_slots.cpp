#include "engine/regalloc/spill_slots.h"

#include <algorithm>

namespace usm {

SlotId SlotRecycler::take(Function& function, Type type, uint32_t start, uint32_t end) {
  auto& heap = slotsByEnd_[type == Type::V128 ? 1 : 0];
  if (!heap.empty() && heap.front().first < start) {
    std::pop_heap(heap.begin(), heap.end(), std::greater());
    heap.back().first = end;
  } else {
    heap.emplace_back(end, function.slots.push(spillSlotFor(type)));
  }
  const SlotId slot = heap.back().second;
  std::push_heap(heap.begin(), heap.end(), std::greater());
  return slot;
}

RegisterId SpillSlotPacker::rootOf(RegisterId value) {
  while (webs_[value].parent != value) value = webs_[value].parent = webs_[webs_[value].parent].parent;
  return value;
}

void SpillSlotPacker::mergeIfApart(const Function& function, RegisterId phi, RegisterId input) {
  if (!input ||
      (function.registers[phi].type == Type::V128) != (function.registers[input].type == Type::V128))
    return;
  const RegisterId root = rootOf(phi);
  Web& web = webs_[root];
  Web& other = webs_[rootOf(input)];
  if (web.start <= other.end && other.start <= web.end) return;
  other.parent = root;
  web.start = std::min(web.start, other.start);
  web.end = std::max(web.end, other.end);
}

// The earliest input is the value that most paths leave unchanged, and the latest is the one that a
// loop carries round.
void SpillSlotPacker::mergeWithInputs(const Function& function, const LiveIntervals& intervals,
                                      const Allocation& allocation, RegisterId phi) {
  RegisterId earliest;
  RegisterId latest;
  for (const Operand& input : function.uses(allocation.values[phi].definition)) {
    if (!input.isRegister() || !allocation.values[input.reg()].needsSlot) continue;
    const auto start = intervals[input.reg()].start;
    if (!earliest || start < intervals[earliest].start) earliest = input.reg();
    if (!latest || start > intervals[latest].start) latest = input.reg();
  }
  mergeIfApart(function, phi, earliest);
  mergeIfApart(function, phi, latest);
}

void SpillSlotPacker::packWebs(Function& function, Allocation& allocation) {
  roots_.clear();
  std::copy_if(spilled_.begin(), spilled_.end(), std::back_inserter(roots_),
               [&](RegisterId value) { return rootOf(value) == value; });
  std::sort(roots_.begin(), roots_.end(), [&](RegisterId a, RegisterId b) {
    return std::pair(webs_[a].start, a) < std::pair(webs_[b].start, b);
  });
  SlotRecycler recycler;
  for (const RegisterId root : roots_)
    allocation.values[root].slot =
        recycler.take(function, function.registers[root].type, webs_[root].start, webs_[root].end);
  for (const RegisterId value : spilled_)
    allocation.values[value].slot = allocation.values[rootOf(value)].slot;
}

void SpillSlotPacker::assignSlots(Function& function, const LiveIntervals& intervals,
                                  Allocation& allocation) {
  spilled_.clear();
  for (RegisterId value(0); value.index < allocation.values.size(); value.index++) {
    if (allocation.values[value].needsSlot) spilled_.push_back(value);
  }
  if (spilled_.empty()) return;
  // A second return from setjmp reads slots after their intervals have ended.
  if (function.mayReturnTwice()) {
    for (const RegisterId value : spilled_) {
      allocation.values[value].slot = function.slots.push(spillSlotFor(function.registers[value].type));
    }
    return;
  }
  webs_.resize(allocation.values.size());
  for (const RegisterId value : spilled_)
    webs_[value] = {value, intervals[value].start, intervals[value].end};
  for (const RegisterId value : spilled_) {
    if (function.isPhi(allocation.values[value].definition))
      mergeWithInputs(function, intervals, allocation, value);
  }
  packWebs(function, allocation);
}

}  // namespace usm
