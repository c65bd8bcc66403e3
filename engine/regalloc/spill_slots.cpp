#include "engine/regalloc/spill_slots.h"

#include <algorithm>
#include <map>

#include "engine/regalloc/allocator.h"

namespace usm {

void SpillSlotAssigner::mergeIfApart(WebId phi, WebId input) {
  if (!input || webs_[phi].shape.size != webs_[input].shape.size) return;
  LiveSpan& span = webs_[sets_.find(phi)].span;
  const LiveSpan other = webs_[sets_.find(input)].span;
  if (span.start <= other.end && other.start <= span.end) return;
  span = {std::min(span.start, other.start), std::max(span.end, other.end)};
  sets_.unite(phi, input);
}

// The earliest input is the value that most paths leave unchanged, and the latest is the one that a
// loop carries round.
void SpillSlotAssigner::mergeWithInputs(const Function& function, const Allocation& allocation,
                                        RegisterId phi) {
  WebId earliest;
  WebId latest;
  for (const Operand& input : function.uses(allocation.values[phi].definition)) {
    if (!input.isRegister() || !allocation.values[input.reg()].needsSlot) continue;
    const WebId web = webOfBundle_[allocation.bundleOf(input.reg())];
    if (!earliest || webs_[web].ownStart < webs_[earliest].ownStart) earliest = web;
    if (!latest || webs_[web].ownStart > webs_[latest].ownStart) latest = web;
  }
  for (const WebId input : {earliest, latest}) mergeIfApart(webOfBundle_[allocation.bundleOf(phi)], input);
}

// A linear scan: each web takes the slot of its size that has been free the longest, if there is one.
void SpillSlotAssigner::packWebs(Function& function) {
  representatives_.clear();
  for (WebId id(0); id.index < webs_.size(); id.index++) {
    if (sets_.find(id) == id) representatives_.push_back(id);
  }
  std::ranges::sort(representatives_, {}, [&](WebId id) { return std::pair(webs_[id].span.start, id); });
  // One for each size, ordered by the end of the latest user's span.
  std::map<uint64_t, std::vector<std::pair<Position, SlotId>>> heaps;
  for (const WebId id : representatives_) {
    Web& web = webs_[id];
    auto& heap = heaps[web.shape.size];
    if (!heap.empty() && heap.front().first < web.span.start) {
      std::ranges::pop_heap(heap, std::greater());
      heap.back().first = web.span.end;
    } else {
      heap.emplace_back(web.span.end, function.slots.push(web.shape));
    }
    web.slot = heap.back().second;
    std::ranges::push_heap(heap, std::greater());
  }
}

void SpillSlotAssigner::assign(Function& function, Allocation& allocation, const LiveSpanOf& liveSpanOf) {
  spilled_.clear();
  for (RegisterId value(0); value.index < allocation.values.size(); value.index++) {
    if (allocation.values[value].needsSlot) spilled_.push_back(value);
  }
  if (spilled_.empty()) return;
  // A second return from setjmp reads slots after their values' spans have ended.
  const bool sharesSlots = !function.mayReturnTwice();
  webs_.clear();
  webOfBundle_.assign(allocation.values.size());
  for (const RegisterId value : spilled_) {
    const RegisterId bundle = allocation.bundleOf(value);
    if (webOfBundle_[bundle]) continue;
    const LiveSpan span = sharesSlots ? liveSpanOf(bundle) : LiveSpan{0, never};
    webOfBundle_[bundle] = webs_.push({span, span.start, spillSlotFor(function.registers[value].type), {}});
  }
  sets_.reset(webs_.size());
  for (const RegisterId value : spilled_) {
    if (function.isPhi(allocation.values[value].definition)) mergeWithInputs(function, allocation, value);
  }
  packWebs(function);
  for (const RegisterId value : spilled_)
    allocation.values[value].slot = webs_[sets_.find(webOfBundle_[allocation.bundleOf(value)])].slot;
}

}  // namespace usm
