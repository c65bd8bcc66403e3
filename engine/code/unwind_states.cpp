#include "engine/code/unwinding.h"

#include <utility>

#include "engine/code/frame_inference.h"
#include "engine/plugin/target.h"

namespace usm {
namespace {

bool changesFrame(const Function& function, BlockId block) {
  for (const InstructionId id : function.instructionsOf(block)) {
    if (function.unwindStateOf(id).isKnown()) return true;
  }
  return false;
}

}  // namespace

UnwindState unwindStateOnEntry(const Target& target) {
  return {.base = target.registerFile().stackPointer,
          .offset = target.unwinding != nullptr ? target.unwinding->depthOnEntry() : 0};
}

UnwindStates::UnwindStates() = default;
UnwindStates::~UnwindStates() = default;

bool UnwindStates::find(const Function& function) {
  function_ = &function;
  isInferred_ = false;
  if (function.builtFrame) {
    followBuiltFrame();
    return true;
  }
  if (!inference_) inference_ = std::make_unique<FrameInference>();
  isInferred_ = inference_->run(function);
  if (!isInferred_) return false;
  starts_.assign(function.blockCount());
  for (const BlockId block : function.layout()) starts_[block] = inference_->atStartOf(block);
  return true;
}

// A prologue lies within one block, and an epilogue ends in a return. Passes that move or copy blocks keep it
// so. Therefore a block starts with the whole frame, unless the entry reaches it without passing a prologue.
// The search for those blocks usually ends at the function's first instruction.
void UnwindStates::followBuiltFrame() {
  const Function& function = *function_;
  const UnwindState frameless = unwindStateOnEntry(*function.isa->target);
  starts_.assign(function.blockCount(), function.builtFrame->whole);
  const auto reach = [&](BlockId block) {
    if (std::exchange(starts_[block], frameless) != frameless) pending_.push_back(block);
  };
  reach(function.entry());
  while (!pending_.empty()) {
    const BlockId block = pending_.back();
    pending_.pop_back();
    if (changesFrame(function, block)) continue;
    for (const Operand& use : function.uses(function[block].last)) {
      if (use.isBlock()) reach(use.block());
    }
  }
}

UnwindState UnwindStates::after(InstructionId id) const {
  return isInferred_ ? inference_->after(id) : function_->unwindStateOf(id);
}

int32_t UnwindStates::saveOffsetOf(MachineRegister reg) const {
  return isInferred_ ? inference_->saveOffsetOf(reg) : function_->builtFrame->saveOffsets[reg];
}

bool UnwindStates::signsWithKeyB() const {
  return isInferred_ ? inference_->signsWithKeyB() : function_->symbol().options.signsWithKeyB;
}

}  // namespace usm
