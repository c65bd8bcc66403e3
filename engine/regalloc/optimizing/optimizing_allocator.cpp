// Two tiers. A plan gives the values that cross blocks a home register in each loop, by what they gain from
// it. A walk over the blocks then places operands as the quick allocator does, but follows the plan where it
// can. Only the walk and the moves on the edges have to be right: any plan gives correct code.
#include "engine/regalloc/optimizing/optimizing_allocator.h"

#include <algorithm>

#include "engine/regalloc/operand_placer.h"
#include "engine/regalloc/optimizing/optimizing_state.h"
#include "engine/regalloc/optimizing/resolver.h"

namespace usm {
namespace regalloc {
namespace {

class OptimizingAllocator {
 public:
  bool run(Function& function, const RegisterFile& file, const MoveEmitter& emitter, Workspace& workspace) {
    forwardCopies(function, workspace);
    if (!context_.liveness.compute(function, file, workspace)) return false;
    context_.function = &function;
    context_.file = file;
    if (context_.liveness.movesStackPointer) context_.file.allocatable[0] &= ~maskOf(file.framePointer);
    context_.emitter = &emitter;
    context_.graph = &workspace.controlFlow(function);
    context_.loops = &workspace.loops(function);
    context_.frequencies = &workspace.frequencies(function);
    context_.bundles.compute(function, context_.liveness, *context_.frequencies);
    context_.homes.plan(function, context_.file, context_.liveness, context_.bundles, workspace);
    Decisions& decisions = context_.decisions;
    decisions.values.assign(function.registers.size());
    decisions.blocks.assign(function.blockCount());
    decisions.occupants.clear();
    decisions.edits.clear();
    decisions.folds.clear();
    arrivals_.assign(function.registers.size());
    tracker_.reset(context_);
    OperandPlacer placer(function, tracker_);
    for (const BlockId block : context_.loops->order()) {
      enter(block);
      for (InstructionId id = function.firstAfterPhis(block); id; id = function[id].next) {
        tracker_.startInstruction(id);
        tracker_.postpones(id) ? function.remove(block, id) : placer.place(id);
      }
      decisions.blocks[block].exit = tracker_.takeSnapshot();
      decisions.blocks[block].isDone = true;
    }
    resolver_.run(context_, tracker_.usableWithoutSaving());
    return true;
  }

 private:
  // How a value comes into the block at hand, over the edges that have been walked.
  struct Arrival {
    BlockId block;  // the entry is stale for any other
    float inRegister = 0;
    bool isStored = true;
    MachineRegister reg = noMachineRegister;  // on the most frequent edge
  };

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
    const Decisions& decisions = context_.decisions;
    std::pair<float, BlockId> hottest(-1, {});
    float total = 0;
    for (const BlockId predecessor : context_.graph->predecessors(block_)) {
      if (!decisions.blocks[predecessor].isDone) continue;
      const float weight = weightOf(predecessor);
      total += weight;
      hottest = std::max(hottest, {weight, predecessor});
      for (const Decisions::Occupant& occupant : decisions[decisions.blocks[predecessor].exit]) {
        Arrival& arrival = arrivalOf(occupant.value);
        arrival.inRegister += weight;
        arrival.isStored &= occupant.isStored;
      }
    }
    for (const Decisions::Occupant& occupant : decisions[decisions.blocks[hottest.second].exit])
      arrivalOf(occupant.value).reg = occupant.reg;
    return {hottest.second, total};
  }

  bool admit(RegisterId value, RegisterMask choices, bool isStored) {
    choices &= ~tracker_.occupied();
    if (choices != 0) tracker_.admit(value, lowestOf(choices), isStored);
    return choices != 0;
  }

  // A loop's header follows the plan. Any other join leaves in memory what mostly arrives there.
  void enterJoin() {
    Function& function = *context_.function;
    Liveness& liveness = context_.liveness;
    const auto [hottest, total] = noteArrivals();
    const bool isHeader = context_.loops->isHeader(block_);
    RegisterMask homes = 0;
    homeless_.clear();
    for (InstructionId phi = function[block_].first; function.isPhi(phi); phi = function[phi].next)
      homes |= maskOf(tracker_.homeOf(function.defs(phi)[0].reg()));
    for (const SegmentId id : liveness.liveInto(block_)) {
      const Liveness::Segment& segment = liveness.segments[id];
      const Arrival& arrival = arrivalOf(segment.value);
      const bool isUsedFirst =
          segment.useCount != 0 &&
          liveness.callsBetween(segment.from, liveness.nextUseOf(segment.value, segment.from)) == 0;
      const RegisterMask home = maskOf(tracker_.homeOf(segment.value));
      const bool survives =
          liveness.callsBetween(segment.from, segment.to) == 0 || (home & context_.file.calleeSaved) != 0;
      if (home != 0 && (isHeader || (arrival.inRegister > 0 && isUsedFirst) ||
                        (survives && arrival.inRegister > 0.45F * total))) {
        admit(segment.value, home, arrival.isStored);
      } else if (!isHeader && home == 0 && arrival.inRegister > (isUsedFirst ? 0.3F : 0.9F) * total) {
        homeless_.push_back(segment.value);
      }
    }
    const RegisterMask avoided =
        homes | (liveness.blocks[block_].isFrameless ? 0 : context_.homes.homesAtStart(block_));
    for (const RegisterId value : homeless_)
      admit(value, maskOf(arrivalOf(value).reg) & ~avoided, arrivalOf(value).isStored);
    context_.decisions.blocks[block_].entry = tracker_.takeSnapshot();
    context_.decisions.blocks[block_].needsTransfers = true;
    for (const bool isHomed : {true, false}) {
      for (InstructionId phi = function[block_].first; function.isPhi(phi); phi = function[phi].next) {
        const RegisterId value = function.defs(phi)[0].reg();
        if (tracker_.outlives(value) && (tracker_.homeOf(value) != noMachineRegister) == isHomed)
          placePhi(phi, value, hottest, isHeader, avoided);
      }
    }
  }

  void placePhi(InstructionId phi, RegisterId value, BlockId hottest, bool isHeader, RegisterMask avoided) {
    MachineRegister reg = tracker_.homeOf(value);
    if (reg == noMachineRegister && !isHeader) {
      const auto uses = context_.function->uses(phi);
      const auto label = std::ranges::find(uses, Operand::of(hottest));
      const bool isInRegister = label != uses.end() && label[1].isRegister();
      const RegisterMask arrived = isInRegister ? maskOf(arrivalOf(label[1].reg()).reg) : 0;
      const RegisterMask choices =
          tracker_.bankOf(value) & tracker_.usableWithoutSaving() & ~avoided & ~tracker_.occupied();
      if (arrived != 0 || !isInRegister || tracker_.segmentOf(value).useCount != 0)
        reg = tracker_.pickFree(value, (arrived & choices) != 0 ? arrived : choices);
    }
    if ((maskOf(reg) & ~tracker_.occupied()) != 0) return tracker_.define(value, reg);
    tracker_.admit(value, noMachineRegister, true);
    context_.decisions.values[value].needsSlot = true;
  }

  void enter(BlockId block) {
    block_ = block;
    tracker_.startBlock(block);
    const auto predecessors = context_.graph->predecessors(block);
    if (predecessors.size() > 1 || context_.function->hasPhis(block)) return enterJoin();
    if (predecessors.empty()) return;
    for (const Decisions::Occupant& occupant :
         context_.decisions[context_.decisions.blocks[predecessors[0]].exit]) {
      if (tracker_.segmentOf(occupant.value).block == block)
        tracker_.admit(occupant.value, occupant.reg, occupant.isStored);
    }
  }

  Context context_;
  Tracker tracker_;
  Resolver resolver_;
  BlockId block_;
  IdVector<RegisterId, Arrival> arrivals_;
  IdVector<RegisterId, RegisterId> sources_;
  std::vector<RegisterId> homeless_;
};

}  // namespace
}  // namespace regalloc

bool allocateByPlan(Function& function, const RegisterFile& file, const MoveEmitter& emitter,
                    Workspace& workspace) {
  return !function.mayReturnTwice() &&
         workspace.scratch<regalloc::OptimizingAllocator>().run(function, file, emitter, workspace);
}

}  // namespace usm
