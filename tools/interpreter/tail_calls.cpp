// A tail call is an ordinary call that a return follows. If the callee is interpreted, its new frame then
// moves up into the place of the caller's.
#include <algorithm>
#include <atomic>

#include "tools/interpreter/activation.h"

namespace usm::interpreter {

void Activation::tailCall(const Step& step) {
  const Frame replaced = *frame_;
  const Frame* const caller = frame_;
  call(step);
  if (frame_ == caller) return;
  const Routine& routine = *frame_->routine;
  uint64_t alignment = routine.frameAlignment;
  for (const CallShape::Item& item : step.shape->parameters)
    alignment = std::max<uint64_t>(alignment, item.alignment);
  const int64_t distance = (replaced.previousTop - frame_->previousTop) & -static_cast<int64_t>(alignment);
  const auto size = static_cast<size_t>(frame_->previousTop - stack_.top);

  for (size_t i = 0; i < routine.parameters.size(); i++) {
    if (isAggregate(routine.shape->parameters[i].type)) registers_[routine.parameters[i].id] += distance;
  }
  for (uint8_t** address : {&frame_->variadics.overflow, &frame_->variadics.registers}) {
    if (*address != nullptr) *address += distance;
  }
  frame_->caller = replaced.caller;
  frame_->call = replaced.call;
  frame_->previousTop = replaced.previousTop;
  std::memmove(stack_.top + distance, stack_.top, size);
  std::atomic_signal_fence(std::memory_order_seq_cst);
  stack_.top += distance;
  resume(reinterpret_cast<Frame*>(frame_->at(distance)), next_);
}

}  // namespace usm::interpreter
