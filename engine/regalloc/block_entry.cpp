#include "engine/regalloc/block_entry.h"

#include <algorithm>

namespace usm {
namespace {

// The registers of each bank that stay free at the top of a loop: an instruction's two operands and its
// result.
constexpr int temporariesInLoop = 3;
// A value that the loop does not use keeps its register only if twice as many stay free, so that the loop is
// unlikely to evict it.
constexpr int roomBeforeUnusedValues = 2 * temporariesInLoop;
// A phi in a slot costs a store as well as its loads.
constexpr uint32_t phiBonus = 2;

}  // namespace

void BlockEntryPlanner::reset(QuickContext& context) {
  context_ = &context;
  tallies_.assign(context.function->registers.size());
}

BlockEntryPlanner::Tally& BlockEntryPlanner::tallyOf(RegisterId value) {
  Tally& tally = tallies_[value];
  if (tally.block != block_) tally = {block_};
  return tally;
}

bool BlockEntryPlanner::isLiveIn(RegisterId value) const {
  const LiveIntervals::Value& interval = context_->intervals[value];
  const auto start = context_->intervals[block_].start;
  return interval.start < start && start < interval.end &&
         context_->dominators->dominates(interval.block, block_);
}

// The one with most in registers has probably made no call, and is probably the common path.
BlockId BlockEntryPlanner::richestEarlierPredecessor() const {
  BlockId best;
  std::pair<uint32_t, uint32_t> bestScore;
  for (const BlockId predecessor : context_->graph->predecessors(block_)) {
    const std::pair score(context_->allocation.blocks[predecessor].exit.count,
                          context_->order.rankOf(predecessor));
    if (score.second >= context_->order.rankOf(block_) || score < bestScore) continue;
    best = predecessor;
    bestScore = score;
  }
  return best;
}

void BlockEntryPlanner::noteArrivals(BlockId predecessor) {
  const Function& function = *context_->function;
  const Allocation& allocation = context_->allocation;
  for (const auto [value, reg, isSpilled] : allocation[allocation.blocks[predecessor].exit])
    tallyOf(value).arrivesIn = reg;
  // A phi may be the input of another, but only on a backward edge, which this is not.
  for (InstructionId phi = function[block_].first; function.isPhi(phi); phi = function[phi].next) {
    const RegisterId result = function.defs(phi)[0].reg();
    context_->allocation.values[result].definition = phi;
    context_->allocation.values[result].block = block_;
    if (!context_->state.outlives(result)) continue;
    phis_.push_back(result);
    const auto uses = function.uses(phi);
    for (size_t i = 0; i < uses.size(); i += 2) {
      if (uses[i].block() != predecessor || !uses[i + 1].isRegister()) continue;
      const MachineRegister reg = tallyOf(uses[i + 1].reg()).arrivesIn;
      tallyOf(result).arrivesIn = reg;
      tallyOf(result).arrivesInSlot = reg == noMachineRegister;
    }
  }
}

// A value stays in its register if no edge has to reload it, or few do and the loop will use it again.
void BlockEntryPlanner::enterJoin(BlockId predecessor) {
  const Allocation& allocation = context_->allocation;
  const auto predecessors = context_->graph->predecessors(block_);
  for (const BlockId other : predecessors) {
    for (const auto occupant : allocation[allocation.blocks[other].exit]) tallyOf(occupant.value).count++;
  }
  for (const auto [value, reg, isSpilled] : allocation[allocation.blocks[predecessor].exit]) {
    if (!isLiveIn(value)) continue;
    const size_t count = tallyOf(value).count;
    if (count == predecessors.size() ||
        (2 * count >= predecessors.size() && context_->state.isUsedInCurrentLoop(value))) {
      context_->state.occupy(reg, value);
    }
  }
  placeJoinPhis();
}

void BlockEntryPlanner::placeJoinPhis() {
  QuickState& state = context_->state;
  for (const RegisterId phi : phis_) {
    const MachineRegister reg = tallyOf(phi).arrivesIn;
    if ((maskOf(reg) & ~state.occupied()) != 0) state.occupy(reg, phi);
  }
  for (const RegisterId phi : phis_) {
    if (state.registersOf(phi) != 0) continue;
    const bool isUsedSoon =
        context_->intervals.nextUseAfter(phi, state.position()) < context_->intervals[block_].end;
    if (tallyOf(phi).arrivesInSlot && !isUsedSoon) continue;
    if (const MachineRegister reg = state.pickFree(phi, state.bankOf(phi)); reg != noMachineRegister) {
      state.occupy(reg, phi);
    }
  }
}

// Inner loops are skipped: they choose for themselves, and each block is then scanned once in all.
void BlockEntryPlanner::countLoopUses(LoopId loop) {
  const Function& function = *context_->function;
  const BlockOrder& order = context_->order;
  wanted_ = phis_;
  for (const RegisterId phi : phis_) tallyOf(phi).count = phiBonus;
  for (uint32_t rank = order[loop].first; rank <= order[loop].last; rank++) {
    const BlockId block = order.blocks()[rank];
    if (const LoopId inner = order.innermostLoopOf(block); inner != loop) {
      rank = order[inner].last;
      continue;
    }
    for (InstructionId id = function.firstAfterPhis(block); id; id = function[id].next) {
      for (const Operand& use : function.uses(id)) {
        if (!use.isRegister() || context_->intervals[use.reg()].start > context_->state.position()) continue;
        if (tallyOf(use.reg()).count++ == 0 && isLiveIn(use.reg())) wanted_.push_back(use.reg());
      }
    }
  }
  std::sort(wanted_.begin(), wanted_.end(), [&](RegisterId a, RegisterId b) {
    return std::pair(tallies_[b].count, a) < std::pair(tallies_[a].count, b);
  });
}

// The most used values get registers. First they are counted off, so that those which can stay where
// they arrive are placed before the others take that register.
void BlockEntryPlanner::placeLoopValues(bool hasCalls) {
  QuickState& state = context_->state;

  RegisterFile::PerBank<int> taken{};
  RegisterFile::PerBank<int> takenPreserved{};
  std::array<std::pair<RegisterId, RegisterMask>, 64> chosen;
  size_t chosenCount = 0;
  for (const RegisterId value : wanted_) {
    const auto bank = static_cast<size_t>(bankOf(context_->function->registers[value].type));
    RegisterMask candidates = state.bankOf(value);
    const RegisterMask preserved = state.preservedByCalls(value);
    if (taken[bank] + temporariesInLoop >= std::popcount(candidates)) continue;
    if (hasCalls && context_->intervals[value].crossesCall) {
      const bool fitsPreserved = takenPreserved[bank] < std::popcount(candidates & preserved);
      if (!fitsPreserved && context_->intervals[value].block != block_) continue;
      candidates &= fitsPreserved ? preserved : ~preserved;
      takenPreserved[bank]++;
    } else if (hasCalls) {
      candidates &= ~preserved;
    }
    taken[bank]++;
    chosen[chosenCount++] = {value, candidates};
  }
  for (const auto& [value, candidates] : std::span(chosen.data(), chosenCount)) {
    const MachineRegister reg = tallyOf(value).arrivesIn;
    if ((maskOf(reg) & candidates & ~state.occupied()) != 0) state.occupy(reg, value);
  }
  for (const auto& [value, candidates] : std::span(chosen.data(), chosenCount)) {
    if (state.registersOf(value) != 0) continue;
    // Without a call in the loop, a register that costs no saving does as well as any.
    const RegisterMask cheap = candidates & state.usableWithoutSaving() & ~state.occupied();
    const MachineRegister reg = state.pickFree(value, !hasCalls && cheap != 0 ? cheap : candidates);
    if (reg != noMachineRegister) state.occupy(reg, value);
  }
}

void BlockEntryPlanner::enterLoop(LoopId loop, BlockId predecessor) {
  const BlockOrder& order = context_->order;
  const bool hasCalls =
      context_->intervals[block_].nextCall < context_->intervals[order.blocks()[order[loop].last]].end;
  countLoopUses(loop);
  placeLoopValues(hasCalls);
  if (hasCalls || !order[loop].isInnermost) return;
  // A value that the loop would push out would be reloaded on every backward edge.
  QuickState& state = context_->state;
  for (const auto [value, reg, isSpilled] :
       context_->allocation[context_->allocation.blocks[predecessor].exit]) {
    const RegisterMask free = state.bankOf(value) & ~state.occupied();
    if (isLiveIn(value) && state.registersOf(value) == 0 && (free & maskOf(reg)) != 0 &&
        std::popcount(free) > roomBeforeUnusedValues) {
      state.occupy(reg, value);
    }
  }
}

void BlockEntryPlanner::enter(BlockId block) {
  block_ = block;
  QuickState& state = context_->state;
  Allocation& allocation = context_->allocation;
  state.startBlock(block);
  const auto predecessors = context_->graph->predecessors(block);
  if (predecessors.empty()) return;
  if (predecessors.size() == 1 && !context_->function->hasPhis(block)) {
    allocation.blocks[block].entry = allocation.blocks[predecessors[0]].exit;
    for (const auto [value, reg, isSpilled] : allocation[allocation.blocks[block].entry]) {
      if (state.outlives(value)) state.occupy(reg, value);
    }
    return;
  }

  allocation.joins.push_back(block);
  phis_.clear();
  const BlockId predecessor = richestEarlierPredecessor();
  noteArrivals(predecessor);
  const LoopId loop = context_->order.innermostLoopOf(block);
  if (loop && context_->order[loop].first == context_->order.rankOf(block)) {
    enterLoop(loop, predecessor);
  } else {
    enterJoin(predecessor);
  }

  for (const RegisterId phi : phis_) {
    Allocation::Value& result = allocation.values[phi];
    if (state.registersOf(phi) == 0) {
      result.needsSlot = true;
    } else {
      result.firstRegister = lowestOf(state.registersOf(phi));
      state.noteDefinition(phi, result.firstRegister);
    }
  }
  const size_t first = allocation.occupants.size();
  for (const MachineRegister reg : RegistersIn{state.occupied()}) {
    const RegisterId value = state.occupantOf(reg);
    if (context_->intervals[value].block != block) allocation.occupants.push_back({value, reg, false});
  }
  allocation.blocks[block].entry = allocation.occupantsSince(first);
}

}  // namespace usm
