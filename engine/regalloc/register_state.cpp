#include "engine/regalloc/register_state.h"

namespace usm {

void RegisterState::reset(const Function& function, const RegisterFile& file, const BlockOrder& order,
                          LiveIntervals& intervals) {
  function_ = &function;
  file_ = &file;
  order_ = &order;
  intervals_ = &intervals;
  values_.assign(function.registers.size());
  allocatable_ = file.allAllocatable() & ~(intervals.movesStackPointer() ? maskOf(file.framePointer) : 0);
  occupied_ = everUsed_ = 0;
}

void RegisterState::startBlock(BlockId block) {
  release(occupied_);
  position_ = (*intervals_)[block].start;
  blockEnd_ = (*intervals_)[block].end;
  loopStart_ = LiveIntervals::never;
  loopEnd_ = 0;
  if (const LoopId loop = order_->innermostLoopOf(block)) {
    loopStart_ = (*intervals_)[order_->blocks()[(*order_)[loop].first]].start;
    loopEnd_ = (*intervals_)[order_->blocks()[(*order_)[loop].last]].end;
  }
}

void RegisterState::noteDefinition(RegisterId value, MachineRegister reg) {
  values_[value].preferred = reg;
  const RegisterId phi = (*intervals_)[value].fedPhi;
  if (phi && values_[phi].preferred == noMachineRegister) values_[phi].preferred = reg;
}

MachineRegister RegisterState::pickFree(RegisterId value, RegisterMask candidates) const {
  candidates &= ~occupied_;
  if (candidates == 0) return noMachineRegister;
  const auto narrow = [&](RegisterMask wanted) {
    if ((candidates & wanted) != 0) candidates &= wanted;
  };
  const LiveIntervals::Value& interval = (*intervals_)[value];
  if (interval.crossesCall) narrow(file_->calleeSaved);
  narrow(maskOf(values_[value].preferred));
  if (interval.fedPhi) {
    narrow(maskOf(values_[interval.fedPhi].preferred));
    if ((*intervals_)[interval.fedPhi].crossesCall) narrow(file_->calleeSaved);
  }
  narrow(maskOf(interval.hint));
  narrow(~file_->calleeSaved);
  narrow(everUsed_ | ~file_->calleeSaved);
  // Instructions and conventions tend to claim the low registers, so lasting values keep clear of them.
  if (interval.end > blockEnd_ && (candidates & file_->calleeSaved) == 0) {
    return static_cast<MachineRegister>(std::bit_width(candidates) - 1);
  }
  narrow(file_->compact);
  return lowestOf(candidates);
}

bool RegisterState::isUsedInCurrentLoop(RegisterId value) {
  return intervals_->nextUseAfter(value, position_) <= loopEnd_ ||
         (values_[value].lastUse >= loopStart_ && (*intervals_)[value].start < loopStart_);
}

uint64_t RegisterState::distanceToNextUse(RegisterId value) {
  const Position next = intervals_->nextUseAfter(value, position_ - 1);
  if (next <= loopEnd_) return next - position_;
  // The next iteration uses it again.
  if (isUsedInCurrentLoop(value)) return (loopEnd_ - position_) + (values_[value].lastUse - loopStart_);
  return uint64_t{LiveIntervals::never} + next;
}

MachineRegister RegisterState::take(RegisterId value, RegisterMask excluded, Location location) {
  const RegisterMask candidates = bankOf(value) & ~excluded;
  MachineRegister best = pickFree(value, candidates);
  if (best != noMachineRegister) return best;
  if (candidates == 0) fail(location, "this instruction needs more registers than there are");
  uint64_t furthest = 0;
  for (const MachineRegister reg : RegistersIn{candidates}) {
    const RegisterId occupant = occupants_[reg];
    const uint64_t distance = registersOf(occupant) != maskOf(reg) ? UINT64_MAX : distanceToNextUse(occupant);
    if (distance < furthest) continue;
    furthest = distance;
    best = reg;
  }
  release(maskOf(best));
  return best;
}

}  // namespace usm
