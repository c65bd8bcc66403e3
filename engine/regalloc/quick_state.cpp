#include "engine/regalloc/quick_state.h"

namespace usm {

void QuickState::reset(const Function& function, const RegisterFile& file, const BlockOrder& order,
                       LiveIntervals& intervals, Allocation& allocation) {
  RegisterContents::reset(
      function, file,
      file.allAllocatable() & ~(intervals.movesStackPointer() ? maskOf(file.framePointer) : 0),
      intervals.calls(), allocation);
  order_ = &order;
  intervals_ = &intervals;
  values_.assign(function.registers.size());
}

void QuickState::startBlock(BlockId block) {
  release(occupied());
  block_ = block;
  position_ = (*intervals_)[block].start;
  blockEnd_ = (*intervals_)[block].end;
  loopStart_ = never;
  loopEnd_ = 0;
  if (const LoopId loop = order_->innermostLoopOf(block)) {
    loopStart_ = (*intervals_)[order_->blocks()[(*order_)[loop].first]].start;
    loopEnd_ = (*intervals_)[order_->blocks()[(*order_)[loop].last]].end;
  }
}

void QuickState::noteDefinition(RegisterId value, MachineRegister reg) {
  values_[value].preferred = reg;
  const RegisterId phi = (*intervals_)[value].fedPhi;
  if (phi && values_[phi].preferred == noMachineRegister) values_[phi].preferred = reg;
}

void QuickState::preserveAcrossCall(const Convention& callee, RegisterMask excluded) {
  // Saving one more register costs as much as a spill and one reload.
  const bool isInLoop = static_cast<bool>(order_->innermostLoopOf(block_));
  for (const MachineRegister reg : RegistersIn{clobberedBy(callee)}) {
    const RegisterId value = occupantOf(reg);
    if (!outlives(value) || allocation_->values[value].needsSlot) continue;
    RegisterMask candidates = bankOf(value) & preservedFor(callee, function_->registers[value]) & ~excluded;
    if (!isInLoop && !intervals_->hasSeveralUsesAfter(value, position_)) candidates &= usableWithoutSaving();
    if (const MachineRegister safe = pickFree(value, candidates); safe != noMachineRegister)
      copyInto(safe, value);
  }
}

MachineRegister QuickState::pickFree(RegisterId value, RegisterMask candidates) const {
  candidates &= ~occupied();
  if (candidates == 0) return noMachineRegister;
  const auto narrow = [&](RegisterMask wanted) {
    if ((candidates & wanted) != 0) candidates &= wanted;
  };
  const LiveIntervals::Value& interval = (*intervals_)[value];
  if (interval.crossesCall) narrow(preservedByCalls(value));
  narrow(maskOf(values_[value].preferred));
  if (interval.fedPhi) {
    narrow(maskOf(values_[interval.fedPhi].preferred));
    if ((*intervals_)[interval.fedPhi].crossesCall) narrow(preservedByCalls(value));
  }
  narrow(maskOf(interval.hint));
  narrow(~calleeSaved_);
  narrow(everUsed_ | ~calleeSaved_);
  // Instructions and conventions tend to claim the low registers, so lasting values keep clear of them.
  if (interval.end > blockEnd_ && (candidates & calleeSaved_) == 0) {
    return static_cast<MachineRegister>(std::bit_width(candidates) - 1);
  }
  narrow(file_->compact);
  return lowestOf(candidates);
}

bool QuickState::isUsedInCurrentLoop(RegisterId value) {
  return intervals_->nextUseAfter(value, position_) <= loopEnd_ ||
         (values_[value].lastUse >= loopStart_ && (*intervals_)[value].start < loopStart_);
}

uint64_t QuickState::distanceToNextUse(RegisterId value) {
  const Position next = intervals_->nextUseAfter(value, position_ - 1);
  if (next <= loopEnd_) return next - position_;
  // The next iteration uses it again.
  if (isUsedInCurrentLoop(value)) return (loopEnd_ - position_) + (values_[value].lastUse - loopStart_);
  return uint64_t{never} + next;
}

MachineRegister QuickState::take(RegisterId value, RegisterMask excluded, Location location) {
  const RegisterMask candidates = bankOf(value) & ~excluded;
  MachineRegister best = pickFree(value, candidates);
  if (best != noMachineRegister) return best;
  best = chooseEviction(candidates, location, [&](RegisterId it) { return distanceToNextUse(it); });
  release(maskOf(best));
  return best;
}

}  // namespace usm
