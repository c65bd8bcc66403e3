#pragma once

#include <cstddef>
#include <string_view>

#include "engine/graph/control_flow_graph.h"
#include "engine/ir/register_file.h"

namespace usm {

// The half of the allocation checker that looks at one instruction at a time. It relates an allocated
// function to its original, and checks that each instruction is still there and meets its constraints.
class AllocationShape {
 public:
  AllocationShape(const Function& original, const Function& allocated);

  // The block has the original's instructions in their order, but for phis, copies and repeatable ones.
  void check(BlockId block) const;

  const ControlFlowGraph& graph() const { return graph_; }
  bool isOriginal(InstructionId id) const { return id.index < original_.instructionCount(); }
  bool isOriginal(BlockId block) const { return block.index < original_.blockCount(); }
  // Whether an original instruction gives the same result wherever it stands, and does nothing else.
  bool isRepeatable(InstructionId id) const;
  // These two correspond, although the allocator may have swapped uses or folded a reload into one.
  const Operand& originalUse(InstructionId id, size_t i) const;
  const Operand& allocatedUse(InstructionId id, size_t i) const;

  [[noreturn]] void reject(InstructionId id, std::string_view cause) const;

 private:
  size_t foldedUseOf(InstructionId id) const;
  void checkOperand(InstructionId id, const Operand& before, const Operand& after) const;
  void checkFoldedSlot(InstructionId id, const Slot& slot) const;
  void checkConstraints(InstructionId id) const;
  void checkAssembly(InstructionId id) const;

  const Function& original_;
  const Function& allocated_;
  const RegisterFile& file_;
  ControlFlowGraph graph_;  // of the allocated function
};

}  // namespace usm
