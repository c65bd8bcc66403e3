#pragma once

#include <csetjmp>
#include <cstring>

#include "tools/interpreter/machine.h"

namespace usm::interpreter {

inline uint8_t* pointerOf(int64_t value) { return reinterpret_cast<uint8_t*>(value); }
inline int64_t numberOf(const void* address) { return reinterpret_cast<intptr_t>(address); }

// A narrow integer as its sender widens it. `value` is sign-extended.
inline int64_t widened(int64_t value, const Parameter& item) {
  if (item.passing != Passing::ZeroExtend) return value;
  return static_cast<int64_t>(zeroExtend(value, bitsOf(item.type)));
}

// One call from C, or one invoke, with all the interpreted calls below it. A signal handler may start another
// at any moment, and a longjmp may abandon it, so it keeps nothing below the stack's top and owns nothing.
class Activation {
 public:
  // The handler of every closure. Its data is a Machine::Entrance.
  static void enter(ffi_cif*, void* result, void** arguments, void* entrance);

 private:
  struct JumpBuffer;
  class WideStep;
  class VectorStep;

  explicit Activation(Machine& machine) : machine_(machine), stack_(machine.stackOfThisThread()) {}

  // The bits above a register's width are arbitrary until it is read.
  int64_t read(const Operand& operand) const {
    if (operand.kind != Operand::Kind::Register) return operand.value;
    return Operand::constant(operand.type, registers_[operand.id]).value;
  }
  uint8_t* addressIn(const Operand& operand) const { return pointerOf(read(operand)); }
  void write(const Operand& target, int64_t value) { registers_[target.id] = value; }
  void jump(const Operand& block) { next_ = steps_ + block.id; }
  void resume(Frame* frame, const Step* next);
  uint8_t* allocate(uint64_t size, uint64_t alignment, Location location);
  Frame* pushFrame(const Routine& routine, Location location);

  // instructions.cpp. `run` returns at the `ret` of the outermost frame, which it leaves in place.
  const Step& run();
  void compute(const Step& step);
  void computeChecked(const Step& step);
  void branch(const Step& step);
  void chooseCase(const Step& step);
  void perform(const Step& step);

  // atomics.cpp
  uint8_t* atomicAddressOf(const Step& step, unsigned size) const;
  void performAtomic(const Step& step);

  // wide_instructions.cpp
  void performWide(const Step& step);

  // vector_instructions.cpp
  void performOnVectors(const Step& step);

  // calls.cpp
  void call(const Step& step);
  void callRoutine(const Step& step, const Routine& routine);
  VariadicList passVariadics(const Step& step, const CallShape& callee, size_t fixedCount);
  void returnToCaller(const Step& step);
  void setJump(const Step& step, bool savesMask);
  [[noreturn]] void longJump(const Step& step);

  // tail_calls.cpp
  void tailCall(const Step& step);

  // exceptions.cpp
  void invoke(const Step& step);
  int32_t selectorFor(const Step& typeId) const;
  void resumeUnwinding(const Step& step) const;

  // foreign_calls.cpp
  void callC(const Step& step, int64_t address);
  void receiveFromC(const Routine& routine, void** arguments);
  const Step& runFromLanding();
  void returnToC(const Step& step, void* result, void** arguments);

  Machine& machine_;
  Stack& stack_;
  Frame* frame_ = nullptr;
  Frame* invokingFrame_ = nullptr;  // if the activation is for an invoke
  int64_t* registers_ = nullptr;
  const Step* steps_ = nullptr;
  const Step* next_ = nullptr;
  sigjmp_buf landing_{};
};

}  // namespace usm::interpreter
