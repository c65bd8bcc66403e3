#pragma once

#include "engine/code/frame_tracker.h"
#include "engine/code/notes.h"

namespace usm {

// Makes a function's notes while emitBlocks walks its code. Whatever the code is written to derives from
// this, and says where each note stands.
class Annotator {
 public:
  void beginFunction(const Function& function);
  void beginBlock(BlockId block) {
    if (followsFrame_ && frames_.atStartOf(block) != state_) switchTo(frames_.atStartOf(block));
  }
  void before(const Instruction& instruction) {
    if (sourceMap_ != nullptr) moveTo(instruction.location);
  }
  void after(InstructionId id, const Instruction& instruction) {
    if ((instruction.flags & Instruction::OfFrame) != 0) followFrame(id);
  }
  // Just before a probe, in which the stack pointer cannot tell where the frame is.
  void beginProbe();
  void endFunction() { leaveCalls(0); }

 protected:
  ~Annotator() = default;
  virtual void note(FrameNote note) = 0;
  virtual void note(SourceNote note) = 0;

 private:
  void switchTo(const FrameTracker::State& state);
  void followFrame(InstructionId id);
  void moveTo(Location location);
  void leaveCalls(size_t keptCount);

  const Target* target_ = nullptr;
  FrameTracker frames_;
  bool followsFrame_ = false;
  FrameTracker::State state_;  // not reached in a block that is not
  FrameTracker::State noted_;
  bool isProbing_ = false;

  const SourceMap* sourceMap_ = nullptr;
  Location location_;
  SourcePlace place_;
  std::vector<InlinedCall> calls_;
  std::vector<InlinedCall> newCalls_;
};

}  // namespace usm
