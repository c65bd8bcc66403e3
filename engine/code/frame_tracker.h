#pragma once

#include <array>
#include <vector>

#include "engine/ir/function.h"
#include "engine/ir/register_file.h"

namespace usm {

// Something that an instruction does, which may be part of a prologue or an epilogue.
struct FrameStep {
  enum class Kind : uint8_t {
    Set,      // reg = base + offset
    Save,     // the eight bytes at base + offset = reg
    Restore,  // reg = those bytes
    Probe,    // reg, the stack pointer, goes down in steps to base, which the last instruction has set
    Sign,     // the return address is signed, or no longer is. The offset is 1 for Arm's key B
  };
  Kind kind;
  MachineRegister reg;
  MachineRegister base;
  int64_t offset;
};

// What unwind tables need to know of a target.
struct Unwinding {
  uint8_t (*dwarfNumber)(MachineRegister) = nullptr;
  uint8_t returnColumn = 0;
  MachineRegister link = noMachineRegister;  // none: a call pushes the return address
  // Appends the steps of a finished instruction in their order, or none if it is of another kind.
  void (*describe)(const Function&, InstructionId, std::vector<FrameStep>&) = nullptr;

  int32_t depthOnEntry() const { return link == noMachineRegister ? 8 : 0; }
};

// Finds where the caller's frame and registers are at each point of finished code. It follows the
// instructions that are marked OfFrame, so no pass that moves or copies blocks has to keep notes up to date.
class FrameTracker {
 public:
  static constexpr int32_t unknown = INT32_MIN;

  struct State {
    // How far below the caller's stack pointer the stack and frame pointers are.
    int32_t stackDepth = unknown;
    int32_t frameDepth = unknown;
    RegisterMask saved = 0;
    bool isSigned = false;

    bool isReached() const { return stackDepth != unknown || frameDepth != unknown; }
    friend bool operator==(const State&, const State&) = default;
  };

  // False if the frame cannot be followed, which happens only in written machine code.
  bool analyse(const Function& function);
  State onEntry() const { return {.stackDepth = unwinding_->depthOnEntry()}; }
  const State& atStartOf(BlockId block) const { return states_[block]; }
  bool apply(InstructionId id, State& state);
  int32_t placeOf(MachineRegister saved) const { return places_[saved]; }  // from the caller's stack pointer
  bool signsWithKeyB() const { return signsWithKeyB_; }

  // An ordinary register that the last instruction has pointed into the stack.
  struct Pointer {
    MachineRegister reg = noMachineRegister;
    int32_t depth = unknown;
  };
  Pointer lastPointer() const { return pointer_; }

 private:
  bool follow();
  bool reach(BlockId block, const State& state);
  int64_t depthOf(MachineRegister reg, const State& state) const;
  void setDepth(MachineRegister reg, int64_t depth, State& state) const;

  const Function* function_ = nullptr;
  const Unwinding* unwinding_ = nullptr;
  MachineRegister stackPointer_ = noMachineRegister;
  MachineRegister framePointer_ = noMachineRegister;
  RegisterMask preserved_ = 0;
  RegisterMask placed_ = 0;
  Pointer pointer_;
  bool signsWithKeyB_ = false;
  std::array<int32_t, 64> places_{};
  IdVector<BlockId, State> states_;
  std::vector<BlockId> pending_;
  std::vector<FrameStep> steps_;
};

}  // namespace usm
