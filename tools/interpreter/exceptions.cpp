// Invokes and `resume`. See guards.h.
#include <unwind.h>

#include "tools/interpreter/activation.h"

namespace usm::interpreter {

// The call runs in an activation of its own, which ends at the `unwind` that follows the call.
void Activation::invoke(const Step& step) {
  const Callee* const callee = machine_.findCallee(read(step.uses[0]));
  // A later longjmp would come back to an activation that has ended.
  if (callee != nullptr && callee->kind != Callee::Kind::Routine) return call(step);
  const Stack before = stack_;
  if (++stack_.invokeCount > Stack::invokeLimit)
    machine_.stop(step.location,
                  fmt::format("stack overflow: invokes nest more than {} deep", Stack::invokeLimit));
  const Step& unwind = *next_;
  const Step* const pad = steps_ + unwind.uses[1].id;
  Activation inner(machine_);
  inner.resume(inner.invokingFrame_ = frame_, &unwind);
  const auto work = [](void* activation) {
    Activation& it = *static_cast<Activation*>(activation);
    it.call(it.next_[-1]);
    it.runFromLanding();
  };
  Caught caught{};
  const bool hasUnwound = frame_->routine->guard(pad->question, work, &inner, &caught) != 0;
  stack_ = before;
  if (!hasUnwound) return jump(unwind.uses[0]);
  write(pad->defs[0], caught.exception);
  write(pad->defs[1], caught.selector);
  next_ = pad + 1;
}

int32_t Activation::selectorFor(const Step& typeId) const {
  Caught caught{};
  frame_->routine->guard(typeId.question, nullptr, nullptr, &caught);
  return caught.selector;
}

void Activation::resumeUnwinding(const Step& step) const {
  _Unwind_Resume(reinterpret_cast<_Unwind_Exception*>(addressIn(step.uses[0])));
}

}  // namespace usm::interpreter
