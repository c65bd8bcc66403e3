#pragma once

#include "engine/ir/function.h"
#include "engine/ir/register_file.h"

namespace usm {

// A prologue or an epilogue that is being written. After adding an instruction that changes the frame, the
// target says what it has done. The unwind tables are made from those statements alone.
class FrameCode : public Inserter {
 public:
  // A prologue, which starts from the state on entry.
  explicit FrameCode(const Inserter& at);
  // An epilogue, which starts from the state that this prologue has left.
  FrameCode epilogueAt(const Inserter& at) const;

  // The last instruction has set `reg` to `from` plus `offset`. Each of the two is the stack pointer, the
  // frame pointer or the limit of a stack probe.
  void sets(MachineRegister reg, MachineRegister from, int64_t offset);
  // It has stored the caller's `reg` at this offset from the stack pointer.
  void saves(MachineRegister reg, int64_t offset);
  void restores(MachineRegister reg);
  // It has signed the return address, or authenticated it.
  void signs(bool isSigned);

  // Adds the target's stack probe, a row that moves the stack pointer down to `limit`, and says so.
  void probe(size_t row, MachineRegister limit);

  const UnwindState& state() const { return state_; }

 private:
  // How far below the caller's stack pointer the register points.
  int32_t& depthOf(MachineRegister reg);
  void attachState() const;

  MachineRegister stackPointer_;
  MachineRegister framePointer_;
  UnwindState state_;
  int32_t stackDepth_;
  int32_t frameDepth_ = 0;
  int32_t limitDepth_ = 0;
};

}  // namespace usm
