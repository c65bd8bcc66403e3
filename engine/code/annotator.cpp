#include "engine/code/annotator.h"

#include "engine/code/unwinding.h"
#include "engine/debug/function_describer.h"
#include "engine/plugin/target.h"

namespace usm {

Annotator::Annotator() = default;
Annotator::~Annotator() = default;

void Annotator::beginFunction(const Function& function) {
  function_ = &function;
  target_ = function.isa->target;
  followsFrame_ = target_->unwinding != nullptr && states_.find(function);
  state_ = unwindStateOnEntry(*target_);
  if (!followsFrame_ && target_->unwinding != nullptr)
    note(FrameNote{.kind = FrameNote::Kind::Unknown, .reg = target_->unwinding->returnColumn});

  describes_ = function.module().sourceMap != nullptr;
  if (describes_ && !describer_) describer_ = std::make_unique<FunctionDescriber>(*this);
  if (describes_) describer_->beginFunction(function);

  hasPads_ = exceptionBuilder_.start(function, exceptions);
  if (hasPads_ && !followsFrame_)
    fail(function.symbol().location, "a function with landing pads needs a frame that can be unwound");
  watchesInstructions_ = hasPads_ || describes_;
}

void Annotator::endFunction() {
  if (describes_) described = describer_->endFunction();
  if (hasPads_) exceptionBuilder_.finish(markPoint());
}

void Annotator::enterForExceptions(BlockId block) {
  block_ = block;
  if ((*function_)[(*function_)[block].first].opcode == core::Landing)
    exceptionBuilder_.placePad(block, markPoint());
}

void Annotator::watch(InstructionId id) {
  if (describes_) describer_->before(id);
  if (hasPads_ && function_->rowOf(id).has(trait::Call) && exceptionBuilder_.startsRange(block_, id))
    exceptionBuilder_.addRange(block_, id, markPoint());
}

void Annotator::switchTo(const UnwindState& state) {
  using Kind = FrameNote::Kind;
  if (!state.isKnown()) return;
  const auto numberOf = target_->unwinding->dwarfNumber;
  if (state.base != state_.base) {
    note(FrameNote{0, Kind::Base, numberOf(state.base), state.offset});
  } else if (state.offset != state_.offset) {
    note(FrameNote{0, Kind::Depth, 0, state.offset});
  }
  for (const MachineRegister reg : RegistersIn{state.saved ^ state_.saved}) {
    const Kind kind = (state.saved & maskOf(reg)) != 0 ? Kind::Saved : Kind::Restored;
    note(FrameNote{0, kind, numberOf(reg), states_.saveOffsetOf(reg)});
  }
  if (state.isSigned != state_.isSigned) note(FrameNote{0, Kind::Signing, 0, states_.signsWithKeyB()});
  state_ = state;
}

}  // namespace usm
