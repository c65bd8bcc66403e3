// The most frequent moves are tried first. The smaller bundle is checked against, and then joins, the larger.
#include "engine/regalloc/optimizing/bundles.h"

#include <algorithm>

#include "engine/regalloc/allocator.h"

namespace usm::regalloc {
namespace {

uint64_t keyOf(RegisterId leader, BlockId block) { return uint64_t{leader.index} << 32 | block.index; }

}  // namespace

template <class Visit>
bool Bundles::allSegments(RegisterId leader, Visit visit) {
  RegisterId member = leader;
  do {
    if (!std::ranges::all_of(liveness_->segmentsOf(member), visit)) return false;
  } while ((member = after(member)) != leader);
  return true;
}

Bundles::Extent Bundles::extentOf(const Liveness::Segment& segment) const {
  const Liveness::BlockFacts& block = liveness_->blocks[segment.block];
  return {segment.from == block.start ? segment.to + 1 : 0, segment.to == block.end ? segment.from : never};
}

void Bundles::list(RegisterId members, RegisterId leader) {
  allSegments(members, [&](const Liveness::Segment& segment) {
    Extent& extent = extents_[keyOf(leader, segment.block)];
    extent = {std::max(extent.until, extentOf(segment).until), std::min(extent.from, extentOf(segment).from)};
    return true;
  });
}

void Bundles::merge(RegisterId a, RegisterId b) {
  if (a == b) return;
  if (members_[a].segmentCount < members_[b].segmentCount) std::swap(a, b);
  if (!std::exchange(members_[a].isListed, true)) list(a, a);
  const bool isApart = allSegments(b, [&](const Liveness::Segment& segment) {
    if (budget_ == 0) return false;
    budget_--;
    const auto found = extents_.find(keyOf(a, segment.block));
    if (found == extents_.end()) return true;
    const Extent& theirs = found->second;
    const Extent ours = extentOf(segment);
    return (ours.until == 0 || theirs.until == 0) && (ours.from == never || theirs.from == never) &&
           std::max(ours.until, theirs.until) <= uint64_t{std::min(ours.from, theirs.from)} + 1;
  });
  if (!isApart) return;
  list(b, a);
  for (RegisterId member = b; members_[member].leader == b; member = after(member))
    members_[member].leader = a;
  std::swap(members_[a].next, members_[b].next);
  members_[a].segmentCount += members_[b].segmentCount;
}

void Bundles::compute(const Function& function, Liveness& liveness, const BlockFrequency& frequencies) {
  // It keeps coalescing linear when a large bundle is tried against many others.
  constexpr size_t checksPerSegment = 16;
  liveness_ = &liveness;
  budget_ = checksPerSegment * liveness.segments.size();
  members_.clear();
  links_.clear();
  extents_ = {};
  for (RegisterId id(0); id.index < liveness.values.size(); id.index++) {
    const Liveness::Value& value = liveness.values[id];
    members_.push({id, id, value.segmentCount});
    if (!value.isGlobal) continue;
    const auto link = [&](const Operand& use, BlockId block) {
      if (use.isRegister() && liveness.values[use.reg()].isGlobal &&
          spillSlotFor(function.registers[use.reg()].type).size ==
              spillSlotFor(function.registers[id].type).size)
        links_.push_back({frequencies[block], id, use.reg()});
    };
    const auto uses = function.uses(value.definition);
    if (function.isPhi(value.definition)) {
      for (size_t i = 0; i < uses.size(); i += 2) link(uses[i + 1], uses[i].block());
    } else if (const OpcodeRow& row = function.rowOf(value.definition);
               row.defCount != 0 && row.def(0).tiedUse < uses.size() &&
               function.defs(value.definition)[0].id == id.index) {
      link(uses[row.def(0).tiedUse], liveness.segments[value.first].block);
    }
  }
  std::ranges::stable_sort(links_, std::greater(), &Link::weight);
  for (const Link& link : links_) merge(of(link.a), of(link.b));
}

}  // namespace usm::regalloc
