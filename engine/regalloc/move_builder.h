#pragma once

#include <vector>

#include "engine/regalloc/allocation.h"
#include "engine/regalloc/allocator.h"

namespace usm {

// A move, spill or reload that has been added, and the instruction that completes it.
struct AddedMove {
  InstructionId instruction;
  Operand to;
  Operand from;
};

// Every instruction that the back half adds goes through here.
struct MoveBuilder {
  // `to` is a machine register or a slot. `from` may also be an integer immediate, or a virtual register that
  // is to be rematerialised. At least one is a machine register, and a slot or a source has the type of its
  // value.
  void add(const Inserter& at, const Operand& to, const Operand& from) const;
  // Replaces a copy between machine registers, or of an integer, by the target's instructions.
  void expandCopy(Function& function, BlockId block, InstructionId copy, Type type) const;

  const MoveEmitter* emitter = nullptr;
  const Allocation* allocation = nullptr;  // for rematerialising
  std::vector<AddedMove>* log = nullptr;   // optional
};

}  // namespace usm
