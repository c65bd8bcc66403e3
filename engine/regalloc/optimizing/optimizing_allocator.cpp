// Two tiers. The global one assigns each value that crosses blocks a register in each loop, by what it gains
// from one. The local one then walks the blocks and places operands as the quick allocator does, and takes
// those assignments as strong hints. Only the walk and the moves on the edges have to be right: any global
// assignment gives correct code.
#include "engine/regalloc/optimizing/optimizing_allocator.h"

#include <algorithm>

#include "engine/regalloc/operand_placer.h"
#include "engine/regalloc/optimizing/optimizing_state.h"

namespace usm {
namespace regalloc {
namespace {

// A value starts a join in a register if at least this share of the flow brings it in one. Each other edge
// pays a reload, and a value that starts in memory makes each of these edges pay a spill.
constexpr float shareIfAssigned = 0.45F;  // about even, since the register is set aside for it anyway
constexpr float shareIfUsedSoon = 0.3F;   // the block would have to reload it on every path
constexpr float shareIfUnused = 0.9F;     // the reloads may well be for nothing

class OptimizingAllocator {
 public:
  bool run(const AllocationTask& task) {
    Function& function = *task.function;
    const RegisterFile& file = task.file;
    Workspace& workspace = *task.workspace;
    forwardCopies(function, workspace);
    if (!context_.liveness.compute(function, file, workspace)) return false;
    context_.function = &function;
    context_.file = file;
    if (context_.liveness.movesStackPointer) context_.file.allocatable[0] &= ~maskOf(file.framePointer);
    context_.emitter = task.emitter;
    context_.graph = &workspace.controlFlow(function);
    context_.loops = &workspace.loops(function);
    context_.frequencies = &workspace.frequencies(function);
    context_.bundles.compute(function, context_.liveness, *context_.frequencies);
    context_.assignment.compute(function, context_.file, context_.liveness, context_.bundles, workspace);
    describeValues();
    arrivals_.assign(function.registers.size());
    state_.reset(context_);
    OperandPlacer placer(function, state_);
    for (const BlockId block : context_.loops->order()) {
      enter(block);
      for (InstructionId id = function.firstAfterPhis(block); id; id = function[id].next) {
        state_.startInstruction(id);
        state_.isRematerializedAtUses(id) ? function.remove(block, id) : placer.place(id);
      }
      context_.allocation.blocks[block].exit = state_.takeSnapshot();
    }
    rewriter_.run({.task = {&function, context_.file, task.emitter, &workspace, task.original},
                   .allocation = context_.allocation,
                   .graph = *context_.graph,
                   .layout = function.layout(),
                   .frequencies = context_.frequencies,
                   .scratchCandidates = state_.usableWithoutSaving(),
                   .liveSpanOf = [&](RegisterId bundle) { return liveSpanOf(bundle); }});
    return true;
  }

 private:
  // How a value comes into the block at hand, over the edges that have been walked.
  struct Arrival {
    BlockId block;  // the entry is stale for any other
    float inRegister = 0;
    bool isSpilled = true;
    MachineRegister reg = noMachineRegister;  // on the most frequent edge
  };

  void describeValues() {
    const Liveness& liveness = context_.liveness;
    context_.allocation.reset(*context_.function);
    for (RegisterId id(0); id.index < liveness.values.size(); id.index++) {
      const Liveness::Value& value = liveness.values[id];
      if (!value.definition) continue;
      context_.allocation.values[id] = {.definition = value.definition,
                                        .block = liveness.segments[value.first].block,
                                        .bundle = context_.bundles.of(id),
                                        .isRematerializable = value.isRematerializable};
    }
  }

  LiveSpan liveSpanOf(RegisterId bundle) {
    LiveSpan span;
    RegisterId member = bundle;
    do {
      for (const Liveness::Segment& segment : context_.liveness.segmentsOf(member))
        span = {std::min(span.start, segment.from), std::max(span.end, segment.to)};
    } while ((member = context_.bundles.after(member)) != bundle);
    return span;
  }

  // In SSA form a copy can be read from its source.
  void forwardCopies(Function& function, Workspace& workspace) {
    sources_.assign(function.registers.size());
    bool hasCopies = false;
    for (const BlockId block : workspace.controlFlow(function).reversePostorder()) {
      for (const InstructionId id : function.instructionsOf(block)) {
        const auto isPlain = [&](const Operand& it) {
          return it.isRegister() && it.detail == Operand::noDetail &&
                 isInteger(function.registers[it.reg()].type);
        };
        if (function[id].opcode != core::Copy || !std::ranges::all_of(function.operands(id), isPlain))
          continue;
        const RegisterId source = function.uses(id)[0].reg();
        sources_[function.defs(id)[0].reg()] = sources_[source] ? sources_[source] : source;
        function.remove(block, id);
        hasCopies = true;
      }
    }
    for (InstructionId id(0); hasCopies && id.index < function.instructionCount(); id.index++) {
      for (Operand& use : function.uses(id)) {
        if (use.isRegister() && sources_[use.reg()]) use.id = sources_[use.reg()].index;
      }
    }
  }

  Arrival& arrivalOf(RegisterId value) {
    Arrival& arrival = arrivals_[value];
    if (arrival.block != block_) arrival = {block_};
    return arrival;
  }

  float weightOf(BlockId predecessor) const {
    const auto successors = context_.graph->successors(predecessor);
    const size_t edge = successors.size() == 2 && successors[1] == block_ ? 1 : 0;
    return (*context_.frequencies)[predecessor] * context_.frequencies->probability(predecessor, edge);
  }

  // Gives the most frequent predecessor, and the frequency of all.
  std::pair<BlockId, float> noteArrivals() {
    const Allocation& allocation = context_.allocation;
    std::pair<float, BlockId> hottest(-1, {});
    float total = 0;
    for (const BlockId predecessor : context_.graph->predecessors(block_)) {
      if (context_.loops->positionOf(predecessor) >= context_.loops->positionOf(block_)) continue;
      const float weight = weightOf(predecessor);
      total += weight;
      hottest = std::max(hottest, {weight, predecessor});
      for (const Allocation::Occupant& occupant : allocation[allocation.blocks[predecessor].exit]) {
        Arrival& arrival = arrivalOf(occupant.value);
        arrival.inRegister += weight;
        arrival.isSpilled &= occupant.isSpilled;
      }
    }
    for (const Allocation::Occupant& occupant : allocation[allocation.blocks[hottest.second].exit])
      arrivalOf(occupant.value).reg = occupant.reg;
    return {hottest.second, total};
  }

  bool admit(RegisterId value, RegisterMask choices, bool isSpilled) {
    choices &= ~state_.occupied();
    if (choices != 0) state_.admit(value, lowestOf(choices), isSpilled);
    return choices != 0;
  }

  // A loop's header follows the global assignment. Any other join leaves in memory what mostly arrives there.
  void enterJoin() {
    Function& function = *context_.function;
    Liveness& liveness = context_.liveness;
    const auto [hottest, total] = noteArrivals();
    const bool isHeader = context_.loops->isHeader(block_);
    RegisterMask ofPhis = 0;
    unassigned_.clear();
    for (InstructionId phi = function[block_].first; function.isPhi(phi); phi = function[phi].next)
      ofPhis |= maskOf(state_.assignmentOf(function.defs(phi)[0].reg()));
    for (const SegmentId id : liveness.liveInto(block_)) {
      const Liveness::Segment& segment = liveness.segments[id];
      const Arrival& arrival = arrivalOf(segment.value);
      const bool isUsedSoon =
          segment.useCount != 0 &&
          liveness.callsBetween(segment.from, liveness.nextUseOf(segment.value, segment.from)) == 0;
      const RegisterMask assigned = maskOf(state_.assignmentOf(segment.value));
      const bool survives = liveness.callsBetween(segment.from, segment.to) == 0 ||
                            (assigned & state_.preservedByCalls(segment.value)) != 0;
      if (assigned != 0 && (isHeader || (arrival.inRegister > 0 && isUsedSoon) ||
                            (survives && arrival.inRegister > shareIfAssigned * total))) {
        admit(segment.value, assigned, arrival.isSpilled);
      } else if (!isHeader && assigned == 0 &&
                 arrival.inRegister > (isUsedSoon ? shareIfUsedSoon : shareIfUnused) * total) {
        unassigned_.push_back(segment.value);
      }
    }
    const RegisterMask avoided =
        ofPhis | (liveness.blocks[block_].isFrameless ? 0 : context_.assignment.assignedAtStart(block_));
    for (const RegisterId value : unassigned_)
      admit(value, maskOf(arrivalOf(value).reg) & ~avoided, arrivalOf(value).isSpilled);
    recordEntry();
    for (const bool isAssigned : {true, false}) {
      for (InstructionId phi = function[block_].first; function.isPhi(phi); phi = function[phi].next) {
        const RegisterId value = function.defs(phi)[0].reg();
        if (state_.outlives(value) && (state_.assignmentOf(value) != noMachineRegister) == isAssigned)
          placePhi(phi, value, hottest, isHeader, avoided);
      }
    }
  }

  void recordEntry() {
    Allocation& allocation = context_.allocation;
    allocation.joins.push_back(block_);
    allocation.blocks[block_].entry = state_.takeSnapshot();
    const size_t first = allocation.occupants.size();
    for (const SegmentId id : context_.liveness.liveInto(block_)) {
      const RegisterId value = context_.liveness.segments[id].value;
      if (state_.isSpilled(value) && !allocation.values[value].isRematerializable)
        allocation.occupants.push_back({value, noMachineRegister, true});
    }
    allocation.blocks[block_].spilledOnEntry = allocation.occupantsSince(first);
  }

  void placePhi(InstructionId phi, RegisterId value, BlockId hottest, bool isHeader, RegisterMask avoided) {
    MachineRegister reg = state_.assignmentOf(value);
    if (reg == noMachineRegister && !isHeader) {
      const auto uses = context_.function->uses(phi);
      const auto label = std::ranges::find(uses, Operand::of(hottest));
      const bool isInRegister = label != uses.end() && label[1].isRegister();
      const RegisterMask arrived = isInRegister ? maskOf(arrivalOf(label[1].reg()).reg) : 0;
      const RegisterMask choices =
          state_.bankOf(value) & state_.usableWithoutSaving() & ~avoided & ~state_.occupied();
      if (arrived != 0 || !isInRegister || state_.segmentOf(value).useCount != 0)
        reg = state_.pickFree(value, (arrived & choices) != 0 ? arrived : choices);
    }
    if ((maskOf(reg) & ~state_.occupied()) != 0) return state_.define(value, reg);
    state_.admit(value, noMachineRegister, true);
    context_.allocation.values[value].needsSlot = true;
  }

  void enter(BlockId block) {
    block_ = block;
    state_.startBlock(block);
    const auto predecessors = context_.graph->predecessors(block);
    if (predecessors.size() > 1 || context_.function->hasPhis(block)) return enterJoin();
    if (predecessors.empty()) return;
    Allocation& allocation = context_.allocation;
    allocation.blocks[block].entry = allocation.blocks[predecessors[0]].exit;
    for (const Allocation::Occupant& occupant : allocation[allocation.blocks[block].entry]) {
      if (state_.segmentOf(occupant.value).block == block)
        state_.admit(occupant.value, occupant.reg, occupant.isSpilled);
    }
  }

  Context context_;
  OptimizingState state_;
  AllocationRewriter rewriter_;
  BlockId block_;
  IdVector<RegisterId, Arrival> arrivals_;
  IdVector<RegisterId, RegisterId> sources_;
  std::vector<RegisterId> unassigned_;
};

}  // namespace
}  // namespace regalloc

bool allocateWell(const AllocationTask& task) {
  return !task.function->mayReturnTwice() &&
         task.workspace->scratch<regalloc::OptimizingAllocator>().run(task);
}

}  // namespace usm
