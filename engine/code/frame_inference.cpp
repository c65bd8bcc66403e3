// Interprets each block once, in the steps that the target describes. All paths into a block have to agree on
// where the frame is, and a register has to be saved in the same place on every path.
#include "engine/code/frame_inference.h"

#include <utility>

#include "engine/plugin/target.h"

namespace usm {

bool FrameInference::run(const Function& function) {
  const RegisterFile& file = function.isa->target->registerFile();
  function_ = &function;
  unwinding_ = function.isa->target->unwinding;
  if (unwinding_->describe == nullptr) return false;
  stackPointer_ = file.stackPointer;
  framePointer_ = file.framePointer;
  preserved_ = file.conventions[function.signature().convention].preserved | maskOf(unwinding_->link);
  if (follow()) return true;
  // Written code may point the frame pointer into its frame on some paths only.
  framePointer_ = noMachineRegister;
  return follow();
}

bool FrameInference::follow() {
  const Function& function = *function_;
  everSaved_ = 0;
  signsWithKeyB_ = false;
  starts_.assign(function.blockCount());
  after_.assign(function.instructionCount());
  pending_.clear();
  reach(function.entry(), {.stackDepth = unwinding_->depthOnEntry()});
  while (!pending_.empty()) {
    const Block& block = function[pending_.back()];
    State state = starts_[pending_.back()];
    pending_.pop_back();
    pointer_ = {};
    for (InstructionId id = block.first; id != block.last; id = function[id].next) {
      if (!apply(id, state)) return false;
      after_[id] = summaryOf(state);
    }
    for (const Operand& use : function.uses(block.last)) {
      if (use.isBlock() && !reach(use.block(), state)) return false;
    }
  }
  return true;
}

// Under a frame pointer, the stack pointer may differ from path to path.
bool FrameInference::reach(BlockId block, const State& state) {
  State& known = starts_[block];
  if (known.isReached()) {
    return known.saved == state.saved && known.isSigned == state.isSigned &&
           known.frameDepth == state.frameDepth &&
           (known.frameDepth != unknown || known.stackDepth == state.stackDepth);
  }
  known = state;
  pending_.push_back(block);
  return true;
}

int64_t FrameInference::depthOf(MachineRegister reg, const State& state) const {
  return reg == stackPointer_ ? state.stackDepth : reg == framePointer_ ? state.frameDepth : unknown;
}

void FrameInference::setDepth(MachineRegister reg, int64_t depth, State& state) const {
  const int32_t kept = depth >= 0 && depth <= INT32_MAX ? static_cast<int32_t>(depth) : unknown;
  if (reg == stackPointer_) state.stackDepth = kept;
  if (reg == framePointer_) state.frameDepth = kept;
}

UnwindState FrameInference::summaryOf(const State& state) const {
  if (!state.isReached()) return {};
  const bool usesFramePointer = state.frameDepth != unknown;
  return {.base = usesFramePointer ? framePointer_ : stackPointer_,
          .isSigned = state.isSigned,
          .offset = usesFramePointer ? state.frameDepth : state.stackDepth,
          .saved = state.saved};
}

bool FrameInference::apply(InstructionId id, State& state) {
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
    // While the stack pointer moves in steps, only their limit tells where the frame is.
    if (kind == FrameStep::Kind::Probe && goesOn && state.frameDepth == unknown) {
      UnwindState& before = after_[(*function_)[id].previous];
      before.base = base;
      before.offset = earlier.depth;
    }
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
      if ((state.saved & mask) != 0 && saveOffsets_[reg] == -depth) restored |= mask;
    } else if ((mask & preserved_ & ~state.saved) != 0 && depth > 0 && depth <= INT32_MAX && depth % 8 == 0) {
      if ((everSaved_ & mask) != 0 && saveOffsets_[reg] != -depth) return false;
      saveOffsets_[reg] = static_cast<int32_t>(-depth);
      everSaved_ |= mask;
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
