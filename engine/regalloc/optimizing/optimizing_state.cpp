#include "engine/regalloc/optimizing/optimizing_state.h"

#include <algorithm>

namespace usm::regalloc {
namespace {

// Frequencies are per call of the function, which is also how often its prologue and epilogue run.
// Above this, a spill and a reload around a call cost about as much as saving one more register does.
constexpr float frequencyWorthSaving = 0.7F;
// From this on a block is in a loop, and a good choice of register matters more than one more save.
constexpr float frequencyOfLoops = 2;
// A spill at a definition that is this many times rarer than the block costs next to nothing here.
constexpr float muchRarer = 2;
// Evicting a value that needs no spill costs a reload alone, so its next use counts as further away.
constexpr uint64_t distanceFactorIfFree = 3;
constexpr uint64_t distanceFactorIfSpilled = 2;
// How many instructions with fixed operands a choice looks ahead at, which keeps it in constant time.
constexpr size_t fixedUsesAhead = 6;
// Only these uses of an instruction have memory forms.
constexpr size_t foldableUses = 2;

}  // namespace

void OptimizingState::reset(Context& context) {
  context_ = &context;
  RegisterContents::reset(*context.function, context.file, context.file.allAllocatable(),
                          context.liveness.calls, context.allocation);
  everUsed_ = context.assignment.used();
  values_.assign(context.function->registers.size());
}

// Collects the block's hints. It goes backwards, so that a use that is tied to a result inherits the
// result's.
void OptimizingState::surveyBlock() {
  const Function& function = *context_->function;
  fixedAhead_.clear();
  Position position = context_->liveness.blocks[block_].end;
  for (InstructionId id = function[block_].last; id; id = function[id].previous) {
    position--;
    const auto defs = function.defs(id);
    const auto uses = function.uses(id);
    for (const Operand& def : defs) {
      if (def.isRegister()) values_[def.reg()].segment = context_->liveness.values[def.reg()].first;
    }
    if (function.isPhi(id)) continue;
    RegisterMask fixed = 0;
    for (const Operand& operand : function.operands(id))
      fixed |= operand.isRegister() ? maskOf(operand.detail) : 0;
    if (fixed != 0) fixedAhead_.push_back({position, fixed});
    for (const Operand& use : uses) {
      if (use.isRegister() && use.detail != Operand::noDetail) values_[use.reg()].hint = use.detail;
    }
    const OpcodeRow& row = function.rowOf(id);
    if (row.defCount == 0 || row.def(0).tiedUse >= uses.size() || !defs[0].isRegister() ||
        !uses[row.def(0).tiedUse].isRegister())
      continue;
    const MachineRegister assigned = assignmentOf(defs[0].reg());
    MachineRegister& hint = values_[uses[row.def(0).tiedUse].reg()].hint;
    if (hint == noMachineRegister)
      hint = assigned != noMachineRegister ? assigned : values_[defs[0].reg()].hint;
  }
}

void OptimizingState::startBlock(BlockId block) {
  RegisterContents::release(occupied());
  block_ = block;
  position_ = context_->liveness.blocks[block].start;
  for (const SegmentId id : context_->liveness.liveInto(block)) {
    Value& value = values_[context_->liveness.segments[id].value];
    value = {id, noMachineRegister, value.latest, true};
  }
  surveyBlock();
}

void OptimizingState::admit(RegisterId value, MachineRegister reg, bool isSpilled) {
  if (reg != noMachineRegister) occupy(reg, value);
  values_[value].isSpilled = isSpilled;
}

Allocation::Snapshot OptimizingState::takeSnapshot() {
  const size_t first = allocation_->occupants.size();
  for (const MachineRegister reg : RegistersIn{occupied()})
    allocation_->occupants.push_back({occupantOf(reg), reg, isSpilled(occupantOf(reg))});
  return allocation_->occupantsSince(first);
}

// A block that needs no frame ignores an assignment to a callee-saved register, which would force one.
MachineRegister OptimizingState::assignmentOf(RegisterId value) const {
  const MachineRegister assigned = segmentOf(value).assigned;
  return context_->liveness.blocks[block_].isFrameless && (maskOf(assigned) & calleeSaved_) != 0
             ? noMachineRegister
             : assigned;
}

void OptimizingState::foldReload(InstructionId id) {
  const auto uses = context_->function->uses(id);
  for (uint32_t i = 0; i < std::min<size_t>(uses.size(), foldableUses); i++) {
    if (!uses[i].isRegister() || uses[i].detail != Operand::noDetail || registersOf(uses[i].reg()) != 0)
      continue;
    const RegisterId value = uses[i].reg();
    const auto isSame = [&](const Operand& it) { return it.isRegister() && it.reg() == value; };
    if (context_->liveness.values[value].isRematerializable || std::ranges::count_if(uses, isSame) != 1 ||
        (outlives(value) && assignmentOf(value) != noMachineRegister))
      continue;
    const bool isCrowded = (bankOf(value) & usableWithoutSaving() & ~occupied()) == 0;
    const std::optional<Opcode> opcode = context_->emitter->memoryFormOf(*context_->function, id, i);
    if (!opcode || (!isCrowded && context_->liveness.nextUseOf(value, position_ + 1) <
                                      context_->liveness.blocks[block_].end))
      continue;
    allocation_->foldedReloads.push_back({id, i, value, *opcode});
    allocation_->values[value].needsSlot = true;
    uses[i] = Operand::of(SlotId(0));
    return;
  }
}

void OptimizingState::startInstruction(InstructionId id) {
  instruction_ = id;
  position_++;
  isReading_ = true;
  while (!fixedAhead_.empty() && fixedAhead_.back().position <= position_) fixedAhead_.pop_back();
  foldReload(id);
}

bool OptimizingState::isRematerializedAtUses(InstructionId id) const {
  const auto defs = context_->function->defs(id);
  return defs.size() == 1 && defs[0].isRegister() &&
         context_->liveness.values[defs[0].reg()].isRematerializable &&
         assignmentOf(defs[0].reg()) == noMachineRegister;
}

void OptimizingState::release(RegisterMask registers) {
  for (const MachineRegister reg : RegistersIn{registers & occupied()}) {
    const RegisterId value = occupantOf(reg);
    RegisterContents::release(maskOf(reg));
    const bool isLive = segmentOf(value).to >= position_ + (isReading_ ? 0 : 1);
    if (!isLive || registersOf(value) != 0 || context_->liveness.values[value].isRematerializable ||
        std::exchange(values_[value].isSpilled, true))
      continue;
    allocation_->edits.push_back({block_, instruction_, value, noMachineRegister, reg});
    allocation_->values[value].spillWeight += (*context_->frequencies)[block_];
    allocation_->values[value].needsSlot = true;
  }
}

void OptimizingState::define(RegisterId value, MachineRegister reg) {
  occupy(reg, value);
  values_[value].isSpilled = false;
  values_[context_->bundles.of(value)].latest = reg;
  allocation_->values[value].firstRegister = reg;
}

// The registers that a value may take in order to stay out of memory across a call in this block.
RegisterMask OptimizingState::worthSaving(bool isUsedAgain) const {
  return isUsedAgain && (*context_->frequencies)[block_] > frequencyWorthSaving ? allocatable()
                                                                                : usableWithoutSaving();
}

// The values that have been assigned a preserved register go first, so that no other takes it.
void OptimizingState::preserveAcrossCall(const Convention& callee, RegisterMask excluded) {
  for (const bool isAssigned : {true, false}) {
    for (const MachineRegister reg : RegistersIn{clobberedBy(callee)}) {
      const RegisterId value = occupantOf(reg);
      const RegisterMask preserved = preservedFor(callee, function_->registers[value]);
      if (!outlives(value) || ((maskOf(assignmentOf(value)) & preserved) != 0) != isAssigned ||
          (registersOf(value) & preserved) != 0)
        continue;
      RegisterMask candidates = bankOf(value) & preserved & ~excluded;
      if (!isAssigned) {
        const bool isUsedAgain =
            context_->liveness.nextUseOf(value, position_ + 1) < context_->liveness.blocks[block_].end;
        if (context_->liveness.values[value].isRematerializable || (isSpilled(value) && !isUsedAgain))
          continue;
        candidates &= ~context_->assignment.assignedAtEnd(block_) & worthSaving(isUsedAgain);
      }
      if (const MachineRegister safe = pickFree(value, candidates); safe != noMachineRegister)
        copyInto(safe, value);
    }
  }
}

// The registers that will be needed before `end`, by fixed operands or by values that are yet to be defined.
RegisterMask OptimizingState::reservedBefore(Position end) const {
  RegisterMask reserved = 0;
  for (size_t i = 1; i <= std::min(fixedAhead_.size(), fixedUsesAhead) &&
                     fixedAhead_[fixedAhead_.size() - i].position < end;
       i++)
    reserved |= fixedAhead_[fixedAhead_.size() - i].registers;
  for (const SegmentId id : context_->assignment.partialSegmentsIn(block_)) {
    const Liveness::Segment& part = context_->liveness.segments[id];
    if (part.from >= position_ && part.from < end) reserved |= maskOf(part.assigned);
  }
  return reserved;
}

MachineRegister OptimizingState::pickFree(RegisterId value, RegisterMask candidates) const {
  candidates &= ~occupied();
  if (candidates == 0) return noMachineRegister;
  if (const MachineRegister assigned = assignmentOf(value); (candidates & maskOf(assigned)) != 0)
    return assigned;
  const auto narrow = [&](RegisterMask wanted) {
    if ((candidates & wanted) != 0) candidates &= wanted;
  };

  const Position end = segmentOf(value).to;
  const bool isFrameless = context_->liveness.blocks[block_].isFrameless;
  if (isFrameless) narrow(~calleeSaved_);
  const RegisterMask unreserved = ~reservedBefore(end);
  const RegisterMask lasting =
      context_->assignment.assignedAtStart(block_) & context_->assignment.assignedAtEnd(block_);
  const bool crossesCall = context_->liveness.callsBetween(position_, end) != 0 &&
                           !context_->liveness.values[value].isRematerializable;
  if (crossesCall) narrow(preservedByCalls(value) & unreserved & ~lasting & worthSaving(true));
  if ((*context_->frequencies)[block_] < frequencyOfLoops) narrow(usableWithoutSaving());
  narrow(unreserved);
  narrow(maskOf(values_[value].hint));
  narrow(~lasting);
  if (context_->liveness.values[value].isGlobal) narrow(maskOf(values_[context_->bundles.of(value)].latest));
  narrow(~calleeSaved_);
  narrow(usableWithoutSaving());
  narrow(context_->file.compact);
  return lowestOf(candidates);
}

// Belady's rule, with a bias towards values that need no spill, and against those with an assignment.
uint64_t OptimizingState::evictionScoreOf(RegisterId value) {
  constexpr uint64_t beyondBlock = uint64_t{1} << 40;
  const Liveness::Value& facts = context_->liveness.values[value];
  const BlockId origin = context_->liveness.segments[facts.first].block;
  const bool isFree = values_[value].isSpilled || facts.isRematerializable ||
                      muchRarer * (*context_->frequencies)[origin] < (*context_->frequencies)[block_];
  const Position next = context_->liveness.nextUseOf(value, position_);
  if (next < context_->liveness.blocks[block_].end)
    return uint64_t{next - position_} * (isFree ? distanceFactorIfFree : distanceFactorIfSpilled);
  // Of the values that this block does not use again, those with no assignment go first.
  return beyondBlock + (assignmentOf(value) == noMachineRegister ? 2 : 0) + (isFree ? 1 : 0);
}

MachineRegister OptimizingState::take(RegisterId value, RegisterMask excluded, Location location) {
  const RegisterMask candidates = bankOf(value) & ~excluded;
  MachineRegister best = pickFree(value, candidates);
  if (best == noMachineRegister)
    release(maskOf(
        best = chooseEviction(candidates, location, [&](RegisterId it) { return evictionScoreOf(it); })));
  return best;
}

bool OptimizingState::prefersSwap(const Operand& def, RegisterId first, RegisterId second) const {
  if (outlives(first) != outlives(second)) return outlives(first);
  if (!def.isRegister() || outlives(first)) return false;
  const MachineRegister assigned = assignmentOf(def.reg());
  return (registersOf(second) & maskOf(assigned != noMachineRegister ? assigned : values_[def.reg()].hint)) !=
         0;
}

// A move now spares one later, perhaps on an edge that would need a block of its own.
bool OptimizingState::prefersCopy(RegisterId result, MachineRegister source) const {
  const MachineRegister assigned = assignmentOf(result);
  return assigned != source && (maskOf(assigned) & ~occupied()) != 0;
}

}  // namespace usm::regalloc
