#pragma once

#include "engine/code/machine_code.h"
#include "engine/code/unwinding.h"

namespace usm {

// Makes a function's notes while emitBlocks walks its code. Whatever the code is written to derives from
// this, and says where each note stands.
class Annotator {
 public:
  void beginFunction(const Function& function);
  void beginBlock(BlockId block) {
    if (followsFrame_ && states_.atStartOf(block) != state_) switchTo(states_.atStartOf(block));
  }
  void before(const Instruction& instruction) {
    if (sourceMap_ != nullptr) moveTo(instruction.location);
  }
  void after(InstructionId id, const Instruction& instruction) {
    if (states_.mayChangeAt(instruction) && followsFrame_) switchTo(states_.after(id));
  }
  void endFunction() { leaveCalls(0); }

 protected:
  ~Annotator() = default;
  virtual void note(FrameNote note) = 0;
  virtual void note(SourceNote note) = 0;

 private:
  void switchTo(const UnwindState& state);
  void moveTo(Location location);
  void leaveCalls(size_t keptCount);

  const Target* target_ = nullptr;
  UnwindStates states_;
  bool followsFrame_ = false;
  UnwindState state_;  // as the notes so far have it

  const SourceMap* sourceMap_ = nullptr;
  Location location_;
  SourcePlace place_;
  std::vector<InlinedCall> calls_;
  std::vector<InlinedCall> newCalls_;
};

}  // namespace usm
