#include "engine/code/annotator.h"

#include <algorithm>

#include "engine/plugin/target.h"

namespace usm {

void Annotator::beginFunction(const Function& function) {
  target_ = function.isa->target;
  followsFrame_ = target_->unwinding != nullptr && frames_.analyse(function);
  state_ = noted_ = followsFrame_ ? frames_.onEntry() : FrameTracker::State();
  if (!followsFrame_ && target_->unwinding != nullptr)
    note(FrameNote{.kind = FrameNote::Kind::Unknown, .reg = target_->unwinding->returnColumn});

  sourceMap_ = function.module().sourceMap;
  location_ = {};
  place_ = {};
  calls_.clear();
  if (sourceMap_ != nullptr) moveTo(function.symbol().location);
}

void Annotator::followFrame(InstructionId id) {
  if (!state_.isReached()) return;
  FrameTracker::State state = state_;
  frames_.apply(id, state);
  switchTo(state);
}

void Annotator::beginProbe() {
  const auto [limit, depth] = frames_.lastPointer();
  if (!state_.isReached() || state_.frameDepth != FrameTracker::unknown || limit == noMachineRegister) return;
  note(FrameNote{0, FrameNote::Kind::Base, target_->unwinding->dwarfNumber(limit), depth});
  isProbing_ = true;
}

void Annotator::switchTo(const FrameTracker::State& state) {
  using Kind = FrameNote::Kind;
  state_ = state;
  if (!state.isReached()) return;
  const auto numberOf = target_->unwinding->dwarfNumber;
  const bool usesFramePointer = state.frameDepth != FrameTracker::unknown;
  const int32_t depth = usesFramePointer ? state.frameDepth : state.stackDepth;
  if (std::exchange(isProbing_, false) || usesFramePointer != (noted_.frameDepth != FrameTracker::unknown)) {
    const RegisterFile& file = target_->registerFile();
    note(FrameNote{0, Kind::Base, numberOf(usesFramePointer ? file.framePointer : file.stackPointer), depth});
  } else if (depth != (usesFramePointer ? noted_.frameDepth : noted_.stackDepth)) {
    note(FrameNote{0, Kind::Depth, 0, depth});
  }
  for (const MachineRegister reg : RegistersIn{state.saved ^ noted_.saved}) {
    const Kind kind = (state.saved & maskOf(reg)) != 0 ? Kind::Saved : Kind::Restored;
    note(FrameNote{0, kind, numberOf(reg), frames_.placeOf(reg)});
  }
  if (state.isSigned != noted_.isSigned) note(FrameNote{0, Kind::Signing, 0, frames_.signsWithKeyB()});
  noted_ = state;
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
