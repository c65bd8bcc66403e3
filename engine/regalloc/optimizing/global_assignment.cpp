// Priority-based colouring (Chow and Hennessy) of bundles that are cut at the borders of loops. The piece
// with most to gain chooses first, among the registers that are free for all of it, and takes none if the
// stack is cheaper. Costs are counted in loads, times the frequency of their block. A register that calls
// overwrite may be a home too: the value then leaves it around each call, which is cheap where calls are
// rare.
#include "engine/regalloc/optimizing/global_assignment.h"

#include <algorithm>
#include <numeric>

namespace usm::regalloc {
namespace {

constexpr float costOfSpill = 1.5F;  // a store, where one is needed, and a load
constexpr float costOfMove = 0.4F;
constexpr float costOfRecomputing = 0.4F;
constexpr float costOfSaving = 1.2F;  // one more callee-saved register
constexpr float tripCount = 12;

}  // namespace

void HomePlanner::findPieces(const Bundles& bundles, const LoopForest& loops) {
  entries_.clear();
  pieces_.clear();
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
    if (pieces_.empty() || pieces_.back().entries[0].bundle != entry.bundle ||
        pieces_.back().entries[0].loop != entry.loop) {
      const float entered = entry.loop ? (*frequencies_)[loops[entry.loop].header] / tripCount : 0;
      pieces_.push_back({{&entry, 0},
                         entered * (value.isRecomputable ? 0 : 1),
                         0,
                         noMachineRegister,
                         entered * costOfMove});
    }
    Piece& piece = pieces_.back();
    BundleState& bundle = bundles_[entry.bundle];
    piece.entries = {piece.entries.data(), &entry + 1};
    bundle.entries = {bundle.entries.empty() ? &entry : bundle.entries.data(), &entry + 1};
    const float frequency = (*frequencies_)[segment.block];
    const float perLoad = value.isRecomputable ? costOfRecomputing : 1;
    const uint32_t calls =
        std::min<uint32_t>(liveness_->callsBetween(segment.from, segment.to), segment.useCount + 1);
    if (segment.useCount != 0)
      piece.gain += frequency * perLoad *
                    (0.75F + 0.25F * static_cast<float>(segment.useCount) +
                     static_cast<float>(std::min<uint32_t>(calls, segment.useCount - 1)));
    if (value.first == entry.segment && !value.isRecomputable)
      piece.gain += frequency * (function_->isPhi(value.definition) ? 0.5F : 1);
    const float cost =
        frequency * static_cast<float>(calls) * (value.isRecomputable ? costOfRecomputing : costOfSpill);
    piece.costOfCalls += cost;
    bundle.costOfCalls += cost;
  }
  ranked_.clear();
  for (Piece& piece : pieces_) ranked_.push_back(&piece);
  std::ranges::stable_sort(ranked_, std::greater(), &Piece::gain);
}

RegisterMask HomePlanner::takenIn(const Liveness::Segment& segment) const {
  const Liveness::BlockFacts& facts = liveness_->blocks[segment.block];
  const BlockState& block = blocks_[segment.block];
  RegisterMask taken =
      (segment.from == facts.start ? block.atStart : 0) | (segment.to == facts.end ? block.atEnd : 0);
  if (segment.from == facts.start && segment.to == facts.end) return taken;
  for (const SegmentId id : parts_[segment.block]) {
    const Liveness::Segment& other = liveness_->segments[id];
    if (other.from < segment.to && segment.from < other.to) taken |= maskOf(other.home);
  }
  return taken;
}

// What the piece costs the values that live within one block.
float HomePlanner::crowdingOf(const Piece& piece, size_t bank) const {
  const RegisterMask all = file_->allocatable[bank];
  float cost = 0;
  for (const Entry& entry : piece.entries) {
    const Liveness::Segment& segment = liveness_->segments[entry.segment];
    const Liveness::BlockFacts& facts = liveness_->blocks[segment.block];
    const BlockState& block = blocks_[segment.block];
    const int homes = (std::popcount(block.atStart & all) + std::popcount(block.atEnd & all)) / 2;
    if (homes + std::max<int64_t>(facts.localPressure[bank], 1) < std::popcount(all)) continue;
    cost += (*frequencies_)[segment.block] * costOfSpill * static_cast<float>(segment.to - segment.from) /
            static_cast<float>(facts.end - facts.start);
  }
  return cost;
}

// The lesser reasons to choose among the free registers.
void HomePlanner::addCosts(Costs& costs, const Piece& piece, RegisterMask free) {
  const auto add = [&](RegisterMask registers, float cost) {
    for (const MachineRegister reg : RegistersIn{registers & free}) costs[reg] += cost;
  };
  const BundleState& bundle = bundles_[piece.entries[0].bundle];
  RegisterMask wished = 0;
  for (const Entry& entry : piece.entries) {
    const BlockId block = liveness_->segments[entry.segment].block;
    add(liveness_->blocks[block].fixed, (*frequencies_)[block] * costOfMove);
    wished |= blocks_[block].wished;
  }
  const float edges = piece.costOfEdges + piece.gain / 64;
  add(wished & ~maskOf(bundle.favourite), edges / 2);
  if (bundle.favourite != noMachineRegister) return add(maskOf(bundle.favourite), -edges);
  // The first piece chooses for the others too.
  RegisterMask takenElsewhere = 0;
  for (const Entry& entry : bundle.entries) takenElsewhere |= takenIn(liveness_->segments[entry.segment]);
  add(takenElsewhere, edges);
  add(~file_->calleeSaved, std::min(bundle.costOfCalls - piece.costOfCalls, 2 * edges));
  for (const Liveness::Demand* demand : demands_[piece.entries[0].bundle])
    add(maskOf(demand->reg), -(*frequencies_)[demand->block] * costOfMove);
}

void HomePlanner::settle(const Piece& piece) {
  for (const Entry& entry : piece.entries) {
    Liveness::Segment& segment = liveness_->segments[entry.segment];
    const Liveness::BlockFacts& facts = liveness_->blocks[segment.block];
    segment.home = piece.home;
    if (segment.from == facts.start) blocks_[segment.block].atStart |= maskOf(piece.home);
    if (segment.to == facts.end) blocks_[segment.block].atEnd |= maskOf(piece.home);
    if (segment.from != facts.start || segment.to != facts.end) parts_.add(segment.block, entry.segment);
  }
}

HomePlanner::Piece* HomePlanner::pieceAround(const Piece& piece, const LoopForest& loops) {
  if (!piece.entries[0].loop) return nullptr;
  const auto keyOf = [](const Piece& it) { return std::pair(it.entries[0].bundle, it.entries[0].loop); };
  const std::pair key(piece.entries[0].bundle, loops[piece.entries[0].loop].parent);
  const auto found = std::ranges::lower_bound(pieces_, key, {}, keyOf);
  return found != pieces_.end() && keyOf(*found) == key ? &*found : nullptr;
}

// A home that has to be refilled after each inner loop may cost more than it gains. Inner loops come first.
void HomePlanner::dropRestlessHomes(const LoopForest& loops) {
  for (Piece& piece : pieces_) {
    if (piece.gain < 0 || (piece.gain == 0 && piece.entries[0].loop)) piece.home = noMachineRegister;
    if (Piece* around = pieceAround(piece, loops))
      around->gain += piece.costOfEdges / costOfMove * (piece.home == noMachineRegister ? -1 : 1);
  }
}

// Renaming the registers of one loop changes nothing inside it, so they are renamed to agree with the loop
// around.
void HomePlanner::alignLoop(std::span<Piece* const> pieces, const LoopForest& loops) {
  RegisterMask locked = 0;
  bool hasCalls = false;
  for (const Piece* piece : pieces) {
    hasCalls |= piece->costOfCalls > piece->costOfEdges / 8;
    for (const Entry& entry : piece->entries)
      locked |= liveness_->blocks[liveness_->segments[entry.segment].block].fixed;
  }
  std::array<MachineRegister, 64> names{};
  std::iota(names.begin(), names.end(), 0);
  for (const Piece* piece : pieces) {
    const Piece* around = pieceAround(*piece, loops);
    const MachineRegister wanted = around != nullptr ? around->home : noMachineRegister;
    MachineRegister& name = names[piece->home];
    const bool changesKind = std::has_single_bit((maskOf(wanted) | maskOf(name)) & (file_->calleeSaved));
    if (wanted == noMachineRegister || ((maskOf(wanted) | maskOf(name)) & locked) != 0 ||
        (hasCalls && changesKind && wanted != name))
      continue;
    std::swap(name, *std::ranges::find(names, wanted));
    locked |= maskOf(wanted);
  }
  for (Piece* piece : pieces) piece->home = names[piece->home];
}

void HomePlanner::place(Piece& piece) {
  const RegisterId leader = piece.entries[0].bundle;
  const size_t bank = isInteger(function_->registers[leader].type) ? 0 : 1;
  RegisterMask free = file_->allocatable[bank];
  for (size_t i = 0; i < piece.entries.size() && free != 0; i++)
    free &= ~takenIn(liveness_->segments[piece.entries[i].segment]);
  if (free == 0) return;
  const float limit = piece.gain - crowdingOf(piece, bank);
  Costs costs{};
  for (const MachineRegister reg : RegistersIn{free}) {
    costs[reg] = (maskOf(reg) & file_->calleeSaved) == 0 ? piece.costOfCalls
                 : (maskOf(reg) & used_) == 0            ? costOfSaving
                                                         : 0;
    if (costs[reg] > limit) free &= ~maskOf(reg);
  }
  if (free == 0) return;
  addCosts(costs, piece, free);
  // Instructions and conventions claim the low scratch registers, and other pieces need the callee-saved
  // ones.
  const auto rankOf = [&](MachineRegister reg) {
    const bool isSaved = (maskOf(reg) & file_->calleeSaved) != 0;
    return std::tuple(costs[reg], isSaved, isSaved ? reg : -reg);
  };
  MachineRegister best = lowestOf(free);
  for (const MachineRegister reg : RegistersIn{free}) best = rankOf(reg) < rankOf(best) ? reg : best;

  used_ |= maskOf(best);
  piece.home = best;
  settle(piece);
  BundleState& bundle = bundles_[leader];
  if (bundle.favourite != noMachineRegister) return;
  bundle.favourite = best;
  for (const Entry& entry : bundle.entries) {
    if (entry.loop != piece.entries[0].loop)
      blocks_[liveness_->segments[entry.segment].block].wished |= maskOf(best);
  }
}

void HomePlanner::plan(const Function& function, const RegisterFile& file, Liveness& liveness,
                       const Bundles& bundles, Workspace& workspace) {
  function_ = &function;
  file_ = &file;
  liveness_ = &liveness;
  frequencies_ = &workspace.frequencies(function);
  used_ = 0;
  bundles_.assign(liveness.values.size());
  blocks_.assign(function.blockCount());
  parts_.reset(function.blockCount());
  demands_.reset(liveness.values.size());
  for (const Liveness::Demand& demand : liveness.demands) demands_.add(bundles.of(demand.value), &demand);
  findPieces(bundles, workspace.loops(function));
  for (Piece* piece : ranked_) place(*piece);

  dropRestlessHomes(workspace.loops(function));

  // An outer loop has the higher id, and the code outside all loops the highest.
  std::erase_if(ranked_, [](const Piece* piece) { return piece->home == noMachineRegister; });
  const auto loopOf = [](const Piece* piece) { return piece->entries[0].loop; };
  std::ranges::stable_sort(ranked_, std::greater(), loopOf);
  for (auto first = ranked_.begin(); first != ranked_.end();) {
    const auto end = std::find_if(first, ranked_.end(),
                                  [&](const Piece* piece) { return loopOf(piece) != loopOf(*first); });
    if (loopOf(*first)) alignLoop({first, end}, workspace.loops(function));
    first = end;
  }
  blocks_.assign(function.blockCount());
  parts_.reset(function.blockCount());
  for (Liveness::Segment& segment : liveness.segments) segment.home = noMachineRegister;
  for (const Piece* piece : ranked_) settle(*piece);
}

}  // namespace usm::regalloc
