// Frames, and the transfers of control that stay within the interpreter.
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>

#include "tools/interpreter/activation.h"

namespace usm::interpreter {

// What setjmp leaves in the program's jmp_buf.
struct Activation::JumpBuffer {
  Activation* activation;
  Frame* frame;
  const Step* call;
  Stack stack;
  bool hasMask;
  sigset_t mask;
};

void Activation::resume(Frame* frame, const Step* next) {
  frame_ = frame;
  registers_ = frame->registers();
  steps_ = frame->routine->steps.data();
  next_ = next;
}

uint8_t* Activation::allocate(uint64_t size, uint64_t alignment, Location location) {
  const auto room = static_cast<uint64_t>(stack_.top - stack_.bottom());
  if (size > room || alignment > room - size) {
    machine_.stop(location,
                  fmt::format("stack overflow: the interpreter's limit is {} MiB", Stack::sizeLimit >> 20));
  }
  uint8_t* const start = pointerOf(numberOf(stack_.top - size) & -static_cast<int64_t>(alignment));
  stack_.top = start;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  return start;
}

Frame* Activation::pushFrame(const Routine& routine, Location location) {
  uint8_t* const top = stack_.top;
  return new (allocate(routine.frameSize, routine.frameAlignment, location))
      Frame{.routine = &routine, .caller = frame_, .call = nullptr, .previousTop = top};
}

void Activation::call(const Step& step) {
  const int64_t address = read(step.uses[0]);
  const Callee* const callee = step.uses[0].isRegister() ? machine_.findCallee(address) : step.callee;
  if (callee == nullptr) return callC(step, address);
  switch (callee->kind) {
    case Callee::Kind::Routine:
      // Where the two disagree, the host's convention decides what the callee sees.
      return step.shape->suits(*callee->routine->shape) ? callRoutine(step, *callee->routine)
                                                        : callC(step, address);
    case Callee::Kind::SetJump: return setJump(step, false);
    case Callee::Kind::SetJumpWithMask: return setJump(step, true);
    case Callee::Kind::SetJumpAsAsked: return setJump(step, step.useCount > 2 && read(step.uses[2]) != 0);
    case Callee::Kind::LongJump: longJump(step);
    case Callee::Kind::Fork: return callC(step, reinterpret_cast<intptr_t>(&fork));
    case Callee::Kind::Refused:
      machine_.stop(step.location, fmt::format("a call of '{}' cannot be interpreted", callee->name));
  }
}

void Activation::callRoutine(const Step& step, const Routine& routine) {
  const CallShape& shape = *step.shape;
  Frame* const frame = pushFrame(routine, step.location);
  frame->call = &step;
  int64_t* const registers = frame->registers();
  const Operand* arguments = step.uses + 1;
  if (shape.hasEnvironment) {
    if (routine.shape->hasEnvironment) registers[routine.environment.id] = read(*arguments);
    arguments++;
  }
  const size_t count = std::min(shape.parameters.size(), routine.parameters.size());
  for (size_t i = 0; i < count; i++) {
    const CallShape::Item& item = shape.parameters[i];
    const Operand& parameter = routine.parameters[i];
    int64_t value = widened(read(arguments[i]), item);
    if (isAggregate(item.type))
      value = numberOf(std::memcpy(frame->at(parameter.value), pointerOf(value), item.size));
    registers[parameter.id] = value;
  }
  if (routine.shape->isVariadic) frame->variadics = passVariadics(step, *routine.shape, count);
  resume(frame, routine.steps.data());
}

// Scalars go where the convention puts them: clang splits an over-aligned value in two while registers are
// free, and looks for it there. If a small aggregate is among them, all goes as if no register were left.
VariadicList Activation::passVariadics(const Step& step, const CallShape& callee, size_t fixedCount) {
  const std::span<const CallShape::Item> items = std::span(step.shape->parameters).subspan(fixedCount);
  const Operand* argument = step.uses + step.useCount - items.size();
  uint64_t size = 0;
  uint64_t alignment = 16;
  bool usesRegisters = true;
  for (const CallShape::Item& item : items) {
    size += item.alignment + alignUp(item.size, 8);
    alignment = std::max<uint64_t>(alignment, item.alignment);
    usesRegisters = usesRegisters && (!isAggregate(item.type) || item.isInMemory);
  }
  VariadicList list{.overflow = allocate(size, alignment, step.location)};
  if (usesRegisters) {
    list.registers = allocate(VariadicList::floatsEnd, 16, step.location);
    list.integerOffset -= 8 * callee.freeIntegers;
    list.floatOffset -= 16 * callee.freeFloats;
  }
  VariadicList rest = list;
  for (const CallShape::Item& item : items) {
    const int64_t value = widened(read(*argument++), item);
    if (isAggregate(item.type)) {
      rest.overflow =
          list.overflow + alignUp(static_cast<uint64_t>(rest.overflow - list.overflow), item.alignment);
      std::memcpy(rest.overflow, pointerOf(value), item.size);
      rest.overflow += alignUp(item.size, 8);
    } else {
      std::memcpy(rest.take(item.type), &value, sizeof value);
    }
  }
  return list;
}

void Activation::returnToCaller(const Step& step) {
  Frame* const caller = frame_->caller;
  const Step& callStep = *frame_->call;
  for (uint32_t i = 0; i < callStep.defCount; i++) {
    const Operand& target = callStep.defs[i];
    int64_t& result = caller->registers()[target.id];
    if (isAggregate(target.type)) result = numberOf(caller->at(target.value));
    if (i >= step.useCount) continue;
    const CallShape::Item& item = frame_->routine->shape->results[i];
    const int64_t value = widened(read(step.uses[i]), item);
    if (!isAggregate(target.type)) {
      result = value;
    } else if (!step.uses[i].isUndefined()) {
      std::memmove(pointerOf(result), pointerOf(value), item.size);
    }
  }
  uint8_t* const top = frame_->previousTop;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  stack_.top = top;
  resume(caller, &callStep + 1);
}

void Activation::setJump(const Step& step, bool savesMask) {
  static_assert(sizeof(JumpBuffer) <= sizeof(jmp_buf));
  if (step.useCount < 2) machine_.stop(step.location, "setjmp is given no buffer");
  JumpBuffer buffer{this, frame_, &step, stack_, savesMask, {}};
  if (savesMask) pthread_sigmask(SIG_SETMASK, nullptr, &buffer.mask);
  // As in glibc, a buffer without a mask need not have room for one.
  std::memcpy(addressIn(step.uses[1]), &buffer, savesMask ? sizeof buffer : offsetof(JumpBuffer, mask));
  if (step.defCount != 0) write(step.defs[0], 0);
}

void Activation::longJump(const Step& step) {
  if (step.useCount < 3) machine_.stop(step.location, "longjmp needs a buffer and a value");
  const auto value = static_cast<int32_t>(read(step.uses[2]));
  JumpBuffer buffer{};
  std::memcpy(&buffer, addressIn(step.uses[1]), offsetof(JumpBuffer, mask));
  if (buffer.hasMask) {
    std::memcpy(&buffer, addressIn(step.uses[1]), sizeof buffer);
    pthread_sigmask(SIG_SETMASK, &buffer.mask, nullptr);
  }
  Activation& target = *buffer.activation;
  target.resume(buffer.frame, buffer.call + 1);
  if (buffer.call->defCount != 0) target.write(buffer.call->defs[0], value == 0 ? 1 : value);
  stack_ = buffer.stack;
  // This leaves any C functions that lie between the two.
  siglongjmp(target.landing_, 1);
}

}  // namespace usm::interpreter
