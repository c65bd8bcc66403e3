#include "engine/code/annotator.h"

#include <algorithm>
#include <utility>

#include "engine/code/unwinding.h"
#include "engine/plugin/target.h"

namespace usm {

void Annotator::beginFunction(const Function& function) {
  function_ = &function;
  target_ = function.isa->target;
  followsFrame_ = target_->unwinding != nullptr && states_.find(function);
  state_ = unwindStateOnEntry(*target_);
  if (!followsFrame_ && target_->unwinding != nullptr)
    note(FrameNote{.kind = FrameNote::Kind::Unknown, .reg = target_->unwinding->returnColumn});

  sourceMap_ = function.module().sourceMap;
  location_ = {};
  place_ = {};
  calls_.clear();
  if (sourceMap_ != nullptr) moveTo(function.symbol().location);

  hasPads_ = exceptionBuilder_.start(function, exceptions);
  if (hasPads_ && !followsFrame_)
    fail(function.symbol().location, "a function with landing pads needs a frame that can be unwound");
  watchesInstructions_ = hasPads_ || sourceMap_ != nullptr;
}

void Annotator::endFunction() {
  leaveCalls(0);
  if (hasPads_) exceptionBuilder_.finish(markPoint());
}

void Annotator::enterForExceptions(BlockId block) {
  block_ = block;
  if ((*function_)[(*function_)[block].first].opcode == core::Landing)
    exceptionBuilder_.placePad(block, markPoint());
}

void Annotator::watch(InstructionId id) {
  if (sourceMap_ != nullptr) moveTo((*function_)[id].location);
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

void Annotator::leaveCalls(size_t keptCount) {
  for (; calls_.size() > keptCount; calls_.pop_back()) note(SourceNote{.kind = SourceNote::Kind::Leave});
}

// Code of no known place counts as part of what is before it.
void Annotator::moveTo(Location location) {
  if (std::exchange(location_, location).offset == location.offset) return;
  newCalls_.clear();
  const SourcePlace place = sourceMap_->resolve(location, newCalls_);
  if (place.line == 0) return;
  leaveCalls(static_cast<size_t>(std::ranges::mismatch(calls_, newCalls_).in1 - calls_.begin()));
  while (calls_.size() < newCalls_.size()) {
    const InlinedCall& call = calls_.emplace_back(newCalls_[calls_.size()]);
    note(SourceNote{0, SourceNote::Kind::Enter, call.place, call.callee});
  }
  if (std::exchange(place_, place) != place) note(SourceNote{.place = place});
}

}  // namespace usm
