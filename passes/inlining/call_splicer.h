#pragma once

#include "engine/graph/control_flow_edits.h"
#include "engine/ir/body_copier.h"
#include "engine/support/list_pool.h"

namespace usm::passes {

// Whether the call's operands are those that the callee's signature asks for.
bool matchesSignature(const Function& caller, InstructionId call, const Signature& signature);

// Puts bodies in the place of calls. Both functions are in SSA form, and the caller is so again after
// `finish`.
class CallSplicer {
 public:
  void start(Function& caller);
  // The calls of one block have to come from the last to the first.
  void splice(BlockId block, InstructionId call, const Function& callee);
  void finish();

 private:
  Operand copyToNewSlot(const Inserter& at, const Operand& address, Type type);
  void bindResults(BlockId rest, const std::vector<Operand>& targets, const Function& callee);

  Function* caller_ = nullptr;
  BodyCopier copier_;
  ListPool<BlockId, BlockId> followers_;  // of each original block in the layout
  std::vector<ReroutedEdge> rerouted_;
};

}  // namespace usm::passes
