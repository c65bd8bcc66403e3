#pragma once

#include <memory>
#include <vector>

#include "engine/ir/function.h"

namespace usm {

// Something that an instruction does, which may be part of a prologue or an epilogue.
struct FrameStep {
  enum class Kind : uint8_t {
    Set,      // reg = base + offset
    Save,     // the eight bytes at base + offset = reg
    Restore,  // reg = those bytes
    Probe,    // reg, the stack pointer, goes down in steps to base, which the previous instruction has set
    Sign,     // signs the return address, or authenticates it. The offset is 1 for Arm's key B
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
  // Appends the steps of a finished instruction in their order, or none if it is of another kind. Only
  // machine code whose author has written the frame needs it. Without it, unwinding stops at such a function.
  void (*describe)(const Function&, InstructionId, std::vector<FrameStep>&) = nullptr;
  // Where a personality leaves the exception and the selector. Without them, `invoke` is refused.
  std::array<MachineRegister, 2> landingRegisters{noMachineRegister, noMachineRegister};

  int32_t depthOnEntry() const { return link == noMachineRegister ? 8 : 0; }
};

// Of a function of the target.
UnwindState unwindStateOnEntry(const Target& target);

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
