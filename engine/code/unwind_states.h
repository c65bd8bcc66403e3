#pragma once

#include <memory>
#include <vector>

#include "engine/ir/function.h"

namespace usm {

class FrameInference;

// Where the caller's frame and registers are at each point of a finished function. The frame builder has
// stated that on the instructions that it added. For a frame that came with the input, it is inferred.
class UnwindStates {
 public:
  UnwindStates();
  ~UnwindStates();

  // Returns false if they cannot be inferred.
  bool find(const Function& function);

  const UnwindState& atStartOf(BlockId block) const { return starts_[block]; }
  // A quick test that rules out most instructions.
  bool mayChangeAt(const Instruction& instruction) const { return instruction.record || isInferred_; }
  // Unknown if the instruction leaves the state as it was.
  UnwindState after(InstructionId id) const;
  int32_t saveOffsetOf(MachineRegister reg) const;
  bool signsWithKeyB() const;

 private:
  void followBuiltFrame();

  const Function* function_ = nullptr;
  bool isInferred_ = false;
  IdVector<BlockId, UnwindState> starts_;
  std::vector<BlockId> pending_;
  std::unique_ptr<FrameInference> inference_;  // made when it is first needed
};

}  // namespace usm
