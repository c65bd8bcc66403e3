#include "engine/frame/frame_layout.h"

#include "engine/code/unwinding.h"
#include "engine/plugin/target.h"

namespace usm {

FrameCode::FrameCode(const Inserter& at)
    : Inserter(at),
      stackPointer_(function->isa->target->registerFile().stackPointer),
      framePointer_(function->isa->target->registerFile().framePointer),
      state_(unwindStateOnEntry(*function->isa->target)),
      stackDepth_(state_.offset) {}

FrameCode FrameCode::epilogueAt(const Inserter& at) const {
  FrameCode epilogue = *this;
  static_cast<Inserter&>(epilogue) = at;
  return epilogue;
}

int32_t& FrameCode::depthOf(MachineRegister reg) {
  if (reg == stackPointer_) return stackDepth_;
  return reg == framePointer_ ? frameDepth_ : limitDepth_;
}

void FrameCode::attachState() const { function->setRecord((*function)[before].previous, state_); }

// A frame pointer is the base for as long as it is set, since the body may move the stack pointer.
void FrameCode::sets(MachineRegister reg, MachineRegister from, int64_t offset) {
  depthOf(reg) = static_cast<int32_t>(depthOf(from) - offset);
  if (reg == framePointer_) state_.base = reg;
  state_.offset = depthOf(state_.base);
  attachState();
}

void FrameCode::saves(MachineRegister reg, int64_t offset) {
  function->builtFrame->saveOffsets[reg] = static_cast<int32_t>(offset - stackDepth_);
  state_.saved |= maskOf(reg);
  attachState();
}

void FrameCode::restores(MachineRegister reg) {
  state_.saved &= ~maskOf(reg);
  if (reg == state_.base) {
    state_.base = stackPointer_;
    state_.offset = stackDepth_;
  }
  attachState();
}

void FrameCode::signs(bool isSigned) {
  state_.isSigned = isSigned;
  attachState();
}

// While the stack pointer moves in steps, only the limit or a frame pointer tells where the frame is.
void FrameCode::probe(size_t row, MachineRegister limit) {
  if (state_.base == stackPointer_) {
    state_.base = limit;
    state_.offset = limitDepth_;
    attachState();
    state_.base = stackPointer_;
  }
  add(function->isa->opcodeOf(row), {Operand::machine(stackPointer_)}, {Operand::machine(limit)});
  sets(stackPointer_, limit, 0);
}

}  // namespace usm
