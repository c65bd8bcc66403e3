#pragma once

#include <map>

#include "engine/graph/control_flow_edits.h"
#include "isa/portable/builder.h"

// What the passes of dialects use to edit portable code.
namespace usm::portable {

inline std::vector<Operand> copyOf(std::span<const Operand> operands) {
  return {operands.begin(), operands.end()};
}

// Makes room on edges and inside blocks. The phis are wrong until `finish`.
class FlowEditor {
 public:
  explicit FlowEditor(Function& function) : function_(function) {}

  // For code that runs only on the way from one block to the other.
  Builder onEdge(BlockId from, BlockId to);
  // Removes the instruction, and gives the new block with those after it; `block` is left open. Within one
  // block, go from the last instruction to the first.
  BlockId cutAt(BlockId block, InstructionId id);
  void finish();

 private:
  Function& function_;
  std::map<std::pair<BlockId, BlockId>, BlockId> onEdges_;
  std::map<BlockId, BlockId> tails_;
};

// Calls `visit(block, id)` for each instruction. It may remove that one, insert next to it, and add blocks,
// which are not visited.
template <class AnyFunction, class Visit>
void forEachInstruction(AnyFunction& function, Visit visit) {
  for (size_t i = 0, count = function.layout().size(); i < count; i++) {
    const BlockId block = function.layout()[i];
    for (const InstructionId id : function.instructionsOf(block)) visit(block, id);
  }
}

// Nothing, if it is in SSA form already.
void ensureSsa(Function& function, Workspace& workspace);

}  // namespace usm::portable
