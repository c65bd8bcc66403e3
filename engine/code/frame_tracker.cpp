#include "engine/code/frame_tracker.h"

#include <utility>

#include "engine/plugin/target.h"

namespace usm {

bool FrameTracker::analyse(const Function& function) {
  const RegisterFile& file = function.isa->target->registerFile();
  function_ = &function;
  unwinding_ = function.isa->target->unwinding;
  stackPointer_ = file.stackPointer;
  framePointer_ = file.framePointer;
  preserved_ = file.conventions[function.signature().convention].preserved | maskOf(unwinding_->link);
  if (follow()) return true;
  // Written code may point the frame pointer into its frame on some paths only.
  framePointer_ = noMachineRegister;
  return follow();
}

bool FrameTracker::follow() {
  const Function& function = *function_;
  placed_ = 0;
  pointer_ = {};
  signsWithKeyB_ = false;
  states_.assign(function.blockCount());
  pending_.clear();
  reach(function.entry(), onEntry());
  while (!pending_.empty()) {
    const Block& block = function[pending_.back()];
    State state = states_[pending_.back()];
    pending_.pop_back();
    for (InstructionId id = block.first; id != block.last; id = function[id].next) {
      if ((function[id].flags & Instruction::OfFrame) != 0 && !apply(id, state)) return false;
    }
    for (const Operand& use : function.uses(block.last)) {
      if (use.isBlock() && !reach(use.block(), state)) return false;
    }
  }
  return true;
}

// Under a frame pointer, the stack pointer may differ from path to path.
bool FrameTracker::reach(BlockId block, const State& state) {
  State& known = states_[block];
  if (known.isReached()) {
    return known.saved == state.saved && known.isSigned == state.isSigned &&
           known.frameDepth == state.frameDepth &&
           (known.frameDepth != unknown || known.stackDepth == state.stackDepth);
  }
  known = state;
  pending_.push_back(block);
  return true;
}

int64_t FrameTracker::depthOf(MachineRegister reg, const State& state) const {
  return reg == stackPointer_ ? state.stackDepth : reg == framePointer_ ? state.frameDepth : unknown;
}

void FrameTracker::setDepth(MachineRegister reg, int64_t depth, State& state) const {
  const int32_t kept = depth >= 0 && depth <= INT32_MAX ? static_cast<int32_t>(depth) : unknown;
  if (reg == stackPointer_) state.stackDepth = kept;
  if (reg == framePointer_) state.frameDepth = kept;
}

bool FrameTracker::apply(InstructionId id, State& state) {
  steps_.clear();
  unwinding_->describe(*function_, id, steps_);
  RegisterMask set = 0;
  RegisterMask restored = 0;
  const Pointer earlier = std::exchange(pointer_, {});
  for (const auto& [kind, reg, base, offset] : steps_) {
    const bool goesOn = base == earlier.reg && (kind == FrameStep::Kind::Probe || reg == base);
    const int64_t baseDepth = goesOn ? earlier.depth : depthOf(base, state);
    const int64_t depth = baseDepth == unknown || !fitsSigned(offset, 32) ? unknown : baseDepth - offset;
    const RegisterMask mask = maskOf(reg);
    if (kind == FrameStep::Kind::Sign) {
      state.isSigned = !state.isSigned;
      signsWithKeyB_ = offset != 0;
    } else if (kind == FrameStep::Kind::Set || kind == FrameStep::Kind::Probe) {
      setDepth(reg, depth, state);
      set |= mask;
      if (reg != stackPointer_ && reg != framePointer_ && depth >= 0 && depth <= INT32_MAX)
        pointer_ = {reg, static_cast<int32_t>(depth)};
    } else if (kind == FrameStep::Kind::Restore) {
      setDepth(reg, unknown, state);
      if ((state.saved & mask) != 0 && places_[reg] == -depth) restored |= mask;
    } else if ((mask & preserved_ & ~state.saved) != 0 && depth > 0 && depth <= INT32_MAX && depth % 8 == 0) {
      if ((placed_ & mask) != 0 && places_[reg] != -depth) return false;
      places_[reg] = static_cast<int32_t>(-depth);
      placed_ |= mask;
      state.saved |= mask;
    }
  }
  for (const Operand& def : function_->defs(id)) {
    const RegisterMask mask = maskOf(def.machineRegister());
    if ((mask & preserved_ & ~state.saved) != 0) return false;
    if ((mask & set) == 0) setDepth(def.machineRegister(), unknown, state);
  }
  state.saved &= ~restored;
  return state.isReached();
}

}  // namespace usm
