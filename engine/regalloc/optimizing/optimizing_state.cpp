#include "engine/regalloc/optimizing/optimizing_state.h"

#include <algorithm>

namespace usm::regalloc {

void Tracker::reset(Context& context) {
  context_ = &context;
  RegisterContents::reset(*context.function, context.file, context.file.allAllocatable());
  everUsed_ = context.homes.used();
  values_.assign(context.function->registers.size());
}

// Backwards: a value that is overwritten in place would like to be where its successor is wanted.
void Tracker::surveyBlock() {
  const Function& function = *context_->function;
  claims_.clear();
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
    if (fixed != 0) claims_.push_back({position, fixed});
    for (const Operand& use : uses) {
      if (use.isRegister() && use.detail != Operand::noDetail) values_[use.reg()].wish = use.detail;
    }
    const OpcodeRow& row = function.rowOf(id);
    if (row.defCount == 0 || row.def(0).tiedUse >= uses.size() || !defs[0].isRegister() ||
        !uses[row.def(0).tiedUse].isRegister())
      continue;
    const MachineRegister home = homeOf(defs[0].reg());
    MachineRegister& wish = values_[uses[row.def(0).tiedUse].reg()].wish;
    if (wish == noMachineRegister) wish = home != noMachineRegister ? home : values_[defs[0].reg()].wish;
  }
}

void Tracker::startBlock(BlockId block) {
  RegisterContents::release(occupied());
  block_ = block;
  position_ = context_->liveness.blocks[block].start;
  for (const SegmentId id : context_->liveness.liveInto(block)) {
    Value& value = values_[context_->liveness.segments[id].value];
    value = {id, noMachineRegister, value.latest, true};
  }
  surveyBlock();
}

void Tracker::admit(RegisterId value, MachineRegister reg, bool isStored) {
  if (reg != noMachineRegister) occupy(reg, value);
  values_[value].isStored = isStored;
}

Decisions::Snapshot Tracker::takeSnapshot() {
  auto& occupants = context_->decisions.occupants;
  const Decisions::Snapshot snapshot{static_cast<uint32_t>(occupants.size()),
                                     static_cast<uint32_t>(std::popcount(occupied()))};
  for (const MachineRegister reg : RegistersIn{occupied()})
    occupants.push_back({occupantOf(reg), reg, values_[occupantOf(reg)].isStored});
  return snapshot;
}

// Before the frame is needed, a callee-saved home would make it so.
MachineRegister Tracker::homeOf(RegisterId value) const {
  const MachineRegister home = segmentOf(value).home;
  return context_->liveness.blocks[block_].isFrameless && (maskOf(home) & context_->file.calleeSaved) != 0
             ? noMachineRegister
             : home;
}

void Tracker::foldUse(InstructionId id) {
  const auto uses = context_->function->uses(id);
  for (uint32_t i = 0; i < std::min<size_t>(uses.size(), 2); i++) {
    if (!uses[i].isRegister() || uses[i].detail != Operand::noDetail || registersOf(uses[i].reg()) != 0)
      continue;
    const RegisterId value = uses[i].reg();
    const auto isSame = [&](const Operand& it) { return it.isRegister() && it.reg() == value; };
    if (context_->liveness.values[value].isRecomputable || std::ranges::count_if(uses, isSame) != 1 ||
        (outlives(value) && homeOf(value) != noMachineRegister))
      continue;
    const bool isCrowded = (bankOf(value) & usableWithoutSaving() & ~occupied()) == 0;
    const std::optional<Opcode> opcode = context_->emitter->memoryFormOf(*context_->function, id, i);
    if (!opcode || (!isCrowded && context_->liveness.nextUseOf(value, position_ + 1) <
                                      context_->liveness.blocks[block_].end))
      continue;
    context_->decisions.folds.push_back({id, i, value, *opcode});
    context_->decisions.values[value].needsSlot = true;
    uses[i] = Operand::of(SlotId(0));
    return;
  }
}

void Tracker::startInstruction(InstructionId id) {
  instruction_ = id;
  position_++;
  isReading_ = true;
  while (!claims_.empty() && claims_.back().position <= position_) claims_.pop_back();
  foldUse(id);
}

bool Tracker::postpones(InstructionId id) const {
  const auto defs = context_->function->defs(id);
  return defs.size() == 1 && defs[0].isRegister() &&
         context_->liveness.values[defs[0].reg()].isRecomputable &&
         homeOf(defs[0].reg()) == noMachineRegister;
}

void Tracker::release(RegisterMask registers) {
  for (const MachineRegister reg : RegistersIn{registers & occupied()}) {
    const RegisterId value = occupantOf(reg);
    RegisterContents::release(maskOf(reg));
    const bool isLive = segmentOf(value).to >= position_ + (isReading_ ? 0 : 1);
    if (!isLive || registersOf(value) != 0 || context_->liveness.values[value].isRecomputable ||
        std::exchange(values_[value].isStored, true))
      continue;
    context_->decisions.edits.push_back({block_, instruction_, value, noMachineRegister, reg});
    context_->decisions.values[value].storeWeight += (*context_->frequencies)[block_];
    context_->decisions.values[value].needsSlot = true;
  }
}

void Tracker::bring(RegisterId value, MachineRegister reg) {
  const RegisterMask holders = registersOf(value);
  context_->decisions.edits.push_back(
      {block_, instruction_, value, reg, holders != 0 ? lowestOf(holders) : noMachineRegister});
  occupy(reg, value);
}

void Tracker::define(RegisterId value, MachineRegister reg) {
  occupy(reg, value);
  values_[value].isStored = false;
  values_[context_->bundles.of(value)].latest = reg;
  context_->decisions.values[value].firstRegister = reg;
}

void Tracker::shelterFromCall(RegisterMask excluded) {
  const RegisterMask calleeSaved = context_->file.calleeSaved;
  for (const bool isHomed : {true, false}) {
    for (const MachineRegister reg : RegistersIn{occupied() & ~calleeSaved}) {
      const RegisterId value = occupantOf(reg);
      const RegisterMask home = maskOf(homeOf(value)) & calleeSaved;
      if (!outlives(value) || (home != 0) != isHomed || (registersOf(value) & calleeSaved) != 0) continue;
      RegisterMask shelters = bankOf(value) & calleeSaved & ~excluded;
      if (!isHomed) {
        const bool isUsedAgain =
            context_->liveness.nextUseOf(value, position_ + 1) < context_->liveness.blocks[block_].end;
        if (context_->liveness.values[value].isRecomputable || (values_[value].isStored && !isUsedAgain))
          continue;
        shelters &= ~context_->homes.homesAtEnd(block_) &
                    ((*context_->frequencies)[block_] > 0.7F && isUsedAgain ? calleeSaved : everUsed_);
      }
      if (const MachineRegister shelter = pickFree(value, shelters); shelter != noMachineRegister)
        bring(value, shelter);
    }
  }
}

// By fixed operands, and as the homes of values that are yet to be defined.
RegisterMask Tracker::claimedBefore(Position end) const {
  constexpr size_t mostClaims = 6;
  RegisterMask claimed = 0;
  for (size_t i = 1; i <= std::min(claims_.size(), mostClaims) && claims_[claims_.size() - i].position < end;
       i++)
    claimed |= claims_[claims_.size() - i].registers;
  for (const SegmentId id : context_->homes.partsIn(block_)) {
    const Liveness::Segment& part = context_->liveness.segments[id];
    if (part.from >= position_ && part.from < end) claimed |= maskOf(part.home);
  }
  return claimed;
}

MachineRegister Tracker::pickFree(RegisterId value, RegisterMask candidates) const {
  candidates &= ~occupied();
  if (candidates == 0) return noMachineRegister;
  if (const MachineRegister home = homeOf(value); (candidates & maskOf(home)) != 0) return home;
  const auto narrow = [&](RegisterMask wanted) {
    if ((candidates & wanted) != 0) candidates &= wanted;
  };
  const RegisterMask calleeSaved = context_->file.calleeSaved;
  const Position end = segmentOf(value).to;
  const bool isFrameless = context_->liveness.blocks[block_].isFrameless;
  if (isFrameless) narrow(~calleeSaved);
  const RegisterMask unclaimed = ~claimedBefore(end);
  const RegisterMask lasting = context_->homes.homesAtStart(block_) & context_->homes.homesAtEnd(block_);
  const bool crossesCall = context_->liveness.callsBetween(position_, end) != 0 &&
                           !context_->liveness.values[value].isRecomputable;
  if (crossesCall)
    narrow(calleeSaved & unclaimed & ~lasting &
           ((*context_->frequencies)[block_] > 0.7F ? calleeSaved : everUsed_));
  if ((*context_->frequencies)[block_] < 2) narrow(usableWithoutSaving());
  narrow(unclaimed);
  narrow(maskOf(values_[value].wish));
  narrow(~lasting);
  if (context_->liveness.values[value].isGlobal) narrow(maskOf(values_[context_->bundles.of(value)].latest));
  narrow(~calleeSaved);
  narrow(usableWithoutSaving());
  narrow(context_->file.compact);
  return lowestOf(candidates);
}

// Belady's rule, with a bias towards values that need no store, and against those with a home.
uint64_t Tracker::idlenessOf(RegisterId value) {
  constexpr uint64_t beyondBlock = uint64_t{1} << 40;
  const Liveness::Value& facts = context_->liveness.values[value];
  const BlockId origin = context_->liveness.segments[facts.first].block;
  const bool isFree = values_[value].isStored || facts.isRecomputable ||
                      2 * (*context_->frequencies)[origin] < (*context_->frequencies)[block_];
  const Position next = context_->liveness.nextUseOf(value, position_);
  if (next < context_->liveness.blocks[block_].end) return uint64_t{next - position_} * (isFree ? 3 : 2);
  return beyondBlock + (homeOf(value) == noMachineRegister ? 2 : 0) + (isFree ? 1 : 0);
}

MachineRegister Tracker::take(RegisterId value, RegisterMask excluded, Location location) {
  const RegisterMask candidates = bankOf(value) & ~excluded;
  MachineRegister best = pickFree(value, candidates);
  if (best == noMachineRegister)
    release(maskOf(best = idlestOf(candidates, location, [&](RegisterId it) { return idlenessOf(it); })));
  return best;
}

bool Tracker::prefersSwap(const Operand& def, RegisterId first, RegisterId second) const {
  if (outlives(first) != outlives(second)) return outlives(first);
  if (!def.isRegister() || outlives(first)) return false;
  const MachineRegister home = homeOf(def.reg());
  return (registersOf(second) & maskOf(home != noMachineRegister ? home : values_[def.reg()].wish)) != 0;
}

// A move now spares one later, perhaps on an edge that would need a block of its own.
bool Tracker::prefersCopy(RegisterId result, MachineRegister source) const {
  const MachineRegister home = homeOf(result);
  return home != source && (maskOf(home) & ~occupied()) != 0;
}

}  // namespace usm::regalloc
