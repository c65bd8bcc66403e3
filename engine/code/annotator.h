#pragma once

#include "engine/code/machine_code.h"
#include "engine/code/unwinding.h"

namespace usm {

class FunctionDescriber;

// Makes a function's notes while emitBlocks walks its code. Whatever the code is written to derives from
// this, and says where each note stands.
class Annotator {
 public:
  void beginFunction(const Function& function);
  void beginBlock(BlockId block) {
    if (followsFrame_ && states_.atStartOf(block) != state_) switchTo(states_.atStartOf(block));
    if (hasPads_) enterForExceptions(block);
  }
  void before(InstructionId id) {
    if (watchesInstructions_) watch(id);
  }
  void after(InstructionId id, const Instruction& instruction) {
    if (states_.mayChangeAt(instruction) && followsFrame_) switchTo(states_.after(id));
  }
  void endFunction();

  // Takes the place of the emitter for an `asm`, which is the same for every target.
  virtual void inlineAssembly(const Function& function, InstructionId id) = 0;
  // Marks this place in the code, and gives a number for the mark.
  virtual uint32_t markPoint() = 0;
  // The same, one byte into the instruction that comes next.
  virtual uint32_t markSecondByte() = 0;
  virtual void note(LineRow row) = 0;
  // These two have such numbers as their places.
  ExceptionTable exceptions;
  DescribedFunction described;

 protected:
  Annotator();
  ~Annotator();
  virtual void note(FrameNote note) = 0;

 private:
  void switchTo(const UnwindState& state);
  void watch(InstructionId id);
  void enterForExceptions(BlockId block);

  const Function* function_ = nullptr;
  const Target* target_ = nullptr;
  bool watchesInstructions_ = false;

  bool hasPads_ = false;
  BlockId block_;
  ExceptionTableBuilder exceptionBuilder_;

  UnwindStates states_;
  bool followsFrame_ = false;
  UnwindState state_;  // as the notes so far have it

  bool describes_ = false;
  std::unique_ptr<FunctionDescriber> describer_;  // made when it is first needed
};

}  // namespace usm
