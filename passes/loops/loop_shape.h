#pragma once

#include <optional>

#include "engine/ir/def_use.h"
#include "engine/pipeline/workspace.h"

namespace usm::passes {

// Gives each loop a preheader: its header's one predecessor outside it, which leads nowhere else.
void addPreheaders(Function& function, Workspace& workspace);

// The blocks by which control enters a loop that has a preheader, and goes round.
struct LoopShape {
  LoopShape(const ControlFlowGraph& graph, const LoopForest& loops, NaturalLoopId loop);

  BlockId header;
  BlockId preheader;
  BlockId latch;  // none if there are several
};

// A phi of the header to which each iteration adds a constant.
struct Counter {
  Operand value;
  Operand start;
  Operand next;
  int64_t step = 0;
  bool hasNoSignedWrap = false;
};

std::optional<Counter> counterOf(const Function& function, const Definitions& definitions,
                                 const LoopShape& shape, InstructionId phi);

}  // namespace usm::passes
