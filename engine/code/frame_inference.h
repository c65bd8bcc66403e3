#pragma once

#include <array>
#include <vector>

#include "engine/code/unwinding.h"
#include "engine/ir/register_file.h"

namespace usm {

// Works out the unwind states of machine code whose author has written the frame.
class FrameInference {
 public:
  // Returns false if the frame cannot be followed.
  bool run(const Function& function);

  // These two are unknown in a block that cannot be reached.
  UnwindState atStartOf(BlockId block) const { return summaryOf(starts_[block]); }
  const UnwindState& after(InstructionId id) const { return after_[id]; }
  int32_t saveOffsetOf(MachineRegister reg) const { return saveOffsets_[reg]; }
  bool signsWithKeyB() const { return signsWithKeyB_; }

 private:
  static constexpr int32_t unknown = INT32_MIN;

  // A depth says how far below the caller's stack pointer a register points.
  struct State {
    int32_t stackDepth = unknown;
    int32_t frameDepth = unknown;
    RegisterMask saved = 0;
    bool isSigned = false;

    bool isReached() const { return stackDepth != unknown || frameDepth != unknown; }
  };
  // An ordinary register that the previous instruction has pointed into the stack.
  struct Pointer {
    MachineRegister reg = noMachineRegister;
    int32_t depth = unknown;
  };

  bool follow();
  bool reach(BlockId block, const State& state);
  bool apply(InstructionId id, State& state);
  int64_t depthOf(MachineRegister reg, const State& state) const;
  void setDepth(MachineRegister reg, int64_t depth, State& state) const;
  UnwindState summaryOf(const State& state) const;

  const Function* function_ = nullptr;
  const Unwinding* unwinding_ = nullptr;
  MachineRegister stackPointer_ = noMachineRegister;
  MachineRegister framePointer_ = noMachineRegister;
  RegisterMask preserved_ = 0;
  RegisterMask everSaved_ = 0;
  Pointer pointer_;
  bool signsWithKeyB_ = false;
  std::array<int32_t, 64> saveOffsets_{};
  IdVector<BlockId, State> starts_;
  IdVector<InstructionId, UnwindState> after_;
  std::vector<BlockId> pending_;
  std::vector<FrameStep> steps_;
};

}  // namespace usm
