// Priority-based colouring (Chow and Hennessy). Each bundle is split into one live range for each loop. The
// range with most to gain chooses first, among the registers that are free for all of it, and takes none if
// the stack is cheaper. A register that calls clobber may be chosen too: the value is then spilled around
// each call, which is cheap where calls are rare.
//
// Gains and costs are counted in loads, times the frequency of their block.
#include "engine/regalloc/optimizing/global_assignment.h"

#include <algorithm>
#include <numeric>

namespace usm::regalloc {
namespace {

constexpr float costOfSpill = 1.5F;  // a load, and a store about every other time
constexpr float costOfMove = 0.4F;   // it takes an instruction, but waits for no memory
constexpr float costOfRematerializing = costOfMove;
// Of one more callee-saved register: a store and a load that nothing waits for.
constexpr float costOfSaving = 1.2F;
// A block's first use of a spilled value costs a load. Later ones mostly find the value still in a register.
constexpr float gainPerLaterUse = 0.25F;
// A definition spares a store. A phi in a slot often shares it with an input, and then has none to spare.
constexpr float gainOfDefinition = 1;
constexpr float gainOfPhi = 0.5F;
// The moves between a range and the rest of its bundle are taken to cost this much of its gain, besides those
// at the entry of its loop. It is small, and only breaks ties in favour of one register for the whole bundle.
constexpr float shareOfGainOnEdges = 1.0F / 64;
// A register that another bundle hopes for may or may not be missed, so taking it costs half of its moves.
constexpr float chanceOfConflict = 0.5F;
// Calls in the bundle's other ranges cost at most two moves: into a preserved register, and back.
constexpr float movesToEscapeCalls = 2;
// Calls that cost less than this share of a range's moves on edges are too rare to stop a recolouring.
constexpr float negligibleShareOfCalls = 1.0F / 8;

}  // namespace

float GlobalAssignment::Range::costOfEdges() const { return entryCount * costOfMove; }

RegisterMask GlobalAssignment::preservedFor(const Range& range) const {
  return liveness_->calls.preservedFor(function_->registers[range.entries[0].bundle]);
}

void GlobalAssignment::splitBundles(const Bundles& bundles, const LoopForest& loops) {
  entries_.clear();
  ranges_.clear();
  for (RegisterId value(0); value.index < liveness_->values.size(); value.index++) {
    const Liveness::Value& facts = liveness_->values[value];
    for (uint32_t i = 0; facts.isGlobal && i < facts.segmentCount; i++) {
      const SegmentId id(facts.first.index + i);
      entries_.push_back({bundles.of(value), loops.loopOf(liveness_->segments[id].block), id});
    }
  }
  std::sort(entries_.begin(), entries_.end());
  for (const Entry& entry : entries_) {
    const Liveness::Segment& segment = liveness_->segments[entry.segment];
    const Liveness::Value& value = liveness_->values[segment.value];
    if (ranges_.empty() || ranges_.back().entries[0].bundle != entry.bundle ||
        ranges_.back().entries[0].loop != entry.loop) {
      const float entered =
          entry.loop ? (*frequencies_)[loops[entry.loop].header] / BlockFrequency::tripCount : 0;
      ranges_.push_back(
          {.entries = {&entry, 0}, .gain = value.isRematerializable ? 0 : entered, .entryCount = entered});
    }
    Range& range = ranges_.back();
    BundleState& bundle = bundles_[entry.bundle];
    range.entries = {range.entries.data(), &entry + 1};
    bundle.entries = {bundle.entries.empty() ? &entry : bundle.entries.data(), &entry + 1};
    const float frequency = (*frequencies_)[segment.block];
    const float perLoad = value.isRematerializable ? costOfRematerializing : 1;
    const uint32_t calls =
        std::min<uint32_t>(liveness_->callsBetween(segment.from, segment.to), segment.useCount + 1);
    if (segment.useCount != 0)
      range.gain += frequency * perLoad *
                    (1 + gainPerLaterUse * static_cast<float>(segment.useCount - 1) +
                     static_cast<float>(std::min<uint32_t>(calls, segment.useCount - 1)));
    if (value.first == entry.segment && !value.isRematerializable)
      range.gain += frequency * (function_->isPhi(value.definition) ? gainOfPhi : gainOfDefinition);
    const float cost = frequency * static_cast<float>(calls) *
                       (value.isRematerializable ? costOfRematerializing : costOfSpill);
    range.costOfCalls += cost;
    bundle.costOfCalls += cost;
  }
  ranked_.clear();
  for (Range& range : ranges_) ranked_.push_back(&range);
  std::ranges::stable_sort(ranked_, std::greater(), &Range::gain);
}

RegisterMask GlobalAssignment::takenIn(const Liveness::Segment& segment) const {
  const Liveness::BlockFacts& facts = liveness_->blocks[segment.block];
  const BlockState& block = blocks_[segment.block];
  RegisterMask taken =
      (segment.from == facts.start ? block.atStart : 0) | (segment.to == facts.end ? block.atEnd : 0);
  if (segment.from == facts.start && segment.to == facts.end) return taken;
  for (const SegmentId id : partialSegments_[segment.block]) {
    const Liveness::Segment& other = liveness_->segments[id];
    if (other.from < segment.to && segment.from < other.to) taken |= maskOf(other.assigned);
  }
  return taken;
}

// What the range costs the values that live within one block.
float GlobalAssignment::pressureCostOf(const Range& range, size_t bank) const {
  const RegisterMask all = file_->allocatable[bank];
  float cost = 0;
  for (const Entry& entry : range.entries) {
    const Liveness::Segment& segment = liveness_->segments[entry.segment];
    const Liveness::BlockFacts& facts = liveness_->blocks[segment.block];
    const BlockState& block = blocks_[segment.block];
    const int assigned = (std::popcount(block.atStart & all) + std::popcount(block.atEnd & all)) / 2;
    if (assigned + std::max<int64_t>(facts.localPressure[bank], 1) < std::popcount(all)) continue;
    cost += (*frequencies_)[segment.block] * costOfSpill * static_cast<float>(segment.to - segment.from) /
            static_cast<float>(facts.end - facts.start);
  }
  return cost;
}

// The lesser reasons to choose among the free registers.
void GlobalAssignment::addCosts(Costs& costs, const Range& range, RegisterMask free) {
  const auto add = [&](RegisterMask registers, float cost) {
    for (const MachineRegister reg : RegistersIn{registers & free}) costs[reg] += cost;
  };
  const BundleState& bundle = bundles_[range.entries[0].bundle];
  RegisterMask hinted = 0;
  for (const Entry& entry : range.entries) {
    const BlockId block = liveness_->segments[entry.segment].block;
    add(liveness_->blocks[block].fixed, (*frequencies_)[block] * costOfMove);
    hinted |= blocks_[block].hinted;
  }
  const float edges = range.costOfEdges() + range.gain * shareOfGainOnEdges;
  add(hinted & ~maskOf(bundle.preferred), edges * chanceOfConflict);
  if (bundle.preferred != noMachineRegister) return add(maskOf(bundle.preferred), -edges);
  // The first range chooses for the others too.
  RegisterMask takenElsewhere = 0;
  for (const Entry& entry : bundle.entries) takenElsewhere |= takenIn(liveness_->segments[entry.segment]);
  add(takenElsewhere, edges);
  add(~preservedFor(range), std::min(bundle.costOfCalls - range.costOfCalls, movesToEscapeCalls * edges));
  for (const Liveness::FixedOperand* operand : fixedOperands_[range.entries[0].bundle])
    add(maskOf(operand->reg), -(*frequencies_)[operand->block] * costOfMove);
}

void GlobalAssignment::commit(const Range& range) {
  for (const Entry& entry : range.entries) {
    Liveness::Segment& segment = liveness_->segments[entry.segment];
    const Liveness::BlockFacts& facts = liveness_->blocks[segment.block];
    segment.assigned = range.assigned;
    if (segment.from == facts.start) blocks_[segment.block].atStart |= maskOf(range.assigned);
    if (segment.to == facts.end) blocks_[segment.block].atEnd |= maskOf(range.assigned);
    if (segment.from != facts.start || segment.to != facts.end)
      partialSegments_.add(segment.block, entry.segment);
  }
}

GlobalAssignment::Range* GlobalAssignment::rangeAround(const Range& range, const LoopForest& loops) {
  if (!range.entries[0].loop) return nullptr;
  const auto keyOf = [](const Range& it) { return std::pair(it.entries[0].bundle, it.entries[0].loop); };
  const std::pair key(range.entries[0].bundle, loops[range.entries[0].loop].parent);
  const auto found = std::ranges::lower_bound(ranges_, key, {}, keyOf);
  return found != ranges_.end() && keyOf(*found) == key ? &*found : nullptr;
}

// A value that keeps a register only between inner loops is reloaded after each, which may cost more than the
// register gains. The ranges of inner loops come first.
void GlobalAssignment::unassignUnprofitable(const LoopForest& loops) {
  for (Range& range : ranges_) {
    if (range.gain < 0 || (range.gain == 0 && range.entries[0].loop)) range.assigned = noMachineRegister;
    if (Range* around = rangeAround(range, loops))
      around->gain += range.entryCount * (range.assigned == noMachineRegister ? -1 : 1);
  }
}

// Renaming the registers of one loop changes nothing inside it, so they are renamed to agree with the loop
// around.
void GlobalAssignment::recolorLoop(std::span<Range* const> ranges, const LoopForest& loops) {
  RegisterMask locked = 0;
  bool hasCalls = false;
  for (const Range* range : ranges) {
    hasCalls |= range->costOfCalls > range->costOfEdges() * negligibleShareOfCalls;
    for (const Entry& entry : range->entries)
      locked |= liveness_->blocks[liveness_->segments[entry.segment].block].fixed;
  }
  std::array<MachineRegister, 64> names{};
  std::iota(names.begin(), names.end(), 0);
  for (const Range* range : ranges) {
    const Range* around = rangeAround(*range, loops);
    const MachineRegister wanted = around != nullptr ? around->assigned : noMachineRegister;
    MachineRegister& name = names[range->assigned];
    const bool changesKind = std::has_single_bit((maskOf(wanted) | maskOf(name)) & preservedFor(*range));
    if (wanted == noMachineRegister || ((maskOf(wanted) | maskOf(name)) & locked) != 0 ||
        (hasCalls && changesKind && wanted != name))
      continue;
    std::swap(name, *std::ranges::find(names, wanted));
    locked |= maskOf(wanted);
  }
  for (Range* range : ranges) range->assigned = names[range->assigned];
}

void GlobalAssignment::place(Range& range) {
  const RegisterId leader = range.entries[0].bundle;
  const size_t bank = isInteger(function_->registers[leader].type) ? 0 : 1;
  RegisterMask free = file_->allocatable[bank];
  for (size_t i = 0; i < range.entries.size() && free != 0; i++)
    free &= ~takenIn(liveness_->segments[range.entries[i].segment]);
  if (free == 0) return;
  const float limit = range.gain - pressureCostOf(range, bank);
  const RegisterMask preserved = preservedFor(range);
  Costs costs{};
  for (const MachineRegister reg : RegistersIn{free}) {
    costs[reg] = ((maskOf(reg) & preserved) == 0 ? range.costOfCalls : 0) +
                 ((maskOf(reg) & calleeSaved_ & ~used_) != 0 ? costOfSaving : 0);
    if (costs[reg] > limit) free &= ~maskOf(reg);
  }
  if (free == 0) return;
  addCosts(costs, range, free);
  // Instructions and conventions claim the low scratch registers, and other ranges need the callee-saved
  // ones.
  const auto rankOf = [&](MachineRegister reg) {
    const bool isSaved = (maskOf(reg) & calleeSaved_) != 0;
    return std::tuple(costs[reg], isSaved, isSaved ? reg : -reg);
  };
  MachineRegister best = lowestOf(free);
  for (const MachineRegister reg : RegistersIn{free}) best = rankOf(reg) < rankOf(best) ? reg : best;

  used_ |= maskOf(best);
  range.assigned = best;
  commit(range);
  BundleState& bundle = bundles_[leader];
  if (bundle.preferred != noMachineRegister) return;
  bundle.preferred = best;
  for (const Entry& entry : bundle.entries) {
    if (entry.loop != range.entries[0].loop)
      blocks_[liveness_->segments[entry.segment].block].hinted |= maskOf(best);
  }
}

void GlobalAssignment::compute(const Function& function, const RegisterFile& file, Liveness& liveness,
                               const Bundles& bundles, Workspace& workspace) {
  function_ = &function;
  file_ = &file;
  liveness_ = &liveness;
  frequencies_ = &workspace.frequencies(function);
  calleeSaved_ = file.conventions[function.signature().convention].preserved;
  used_ = 0;
  bundles_.assign(liveness.values.size());
  blocks_.assign(function.blockCount());
  partialSegments_.reset(function.blockCount());
  fixedOperands_.reset(liveness.values.size());
  for (const Liveness::FixedOperand& operand : liveness.fixedOperands)
    fixedOperands_.add(bundles.of(operand.value), &operand);
  splitBundles(bundles, workspace.loops(function));
  for (Range* range : ranked_) place(*range);

  unassignUnprofitable(workspace.loops(function));

  // An outer loop has the higher id, and the code outside all loops the highest.
  std::erase_if(ranked_, [](const Range* range) { return range->assigned == noMachineRegister; });
  const auto loopOf = [](const Range* range) { return range->entries[0].loop; };
  std::ranges::stable_sort(ranked_, std::greater(), loopOf);
  for (auto first = ranked_.begin(); first != ranked_.end();) {
    const auto end = std::find_if(first, ranked_.end(),
                                  [&](const Range* range) { return loopOf(range) != loopOf(*first); });
    if (loopOf(*first)) recolorLoop({first, end}, workspace.loops(function));
    first = end;
  }
  blocks_.assign(function.blockCount());
  partialSegments_.reset(function.blockCount());
  for (Liveness::Segment& segment : liveness.segments) segment.assigned = noMachineRegister;
  for (const Range* range : ranked_) commit(*range);
}

}  // namespace usm::regalloc
