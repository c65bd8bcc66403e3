#pragma once

#include "engine/regalloc/allocator.h"
#include "engine/regalloc/optimizing/global_assignment.h"

namespace usm::regalloc {

// What the parts of the optimising allocator work on.
struct Context {
  Function* function = nullptr;
  RegisterFile file;  // without the frame pointer, if the function needs that
  const MoveEmitter* emitter = nullptr;
  const ControlFlowGraph* graph = nullptr;
  const LoopForest* loops = nullptr;
  const BlockFrequency* frequencies = nullptr;
  Liveness liveness;
  Bundles bundles;
  GlobalAssignment assignment;
  Allocation allocation;
};

}  // namespace usm::regalloc
