#pragma once

#include "engine/graph/control_flow_edits.h"
#include "engine/ir/body_copier.h"
#include "isa/portable/opcodes.h"

namespace usm::passes {

// Whether the call's operands are those that the callee's signature asks for.
bool matchesSignature(const Function& caller, InstructionId call, const Signature& signature);

constexpr bool movesStack(Opcode opcode) { return portable::has(opcode, portable::traits::UsesStackPointer); }

// Puts bodies in the place of calls. Both functions are in SSA form, and the caller is so again after
// `finish`.
class CallSplicer {
 public:
  void start(Function& caller);
  // The calls of one block have to come from the last to the first.
  void splice(BlockId block, InstructionId call, const Function& callee);
  // Of a block of the last callee. Its calls may be spliced in turn.
  BlockId copyOf(BlockId block) const { return copier_.copyOf(block); }
  void finish();

 private:
  Operand copyToNewSlot(const Inserter& at, const Operand& address, Type type);
  void markLifetimes(BlockId entry, size_t firstCopied, const Inserter& afterCall);
  void bindResults(const Inserter& at, const std::vector<Operand>& targets, const Function& callee);

  Function* caller_ = nullptr;
  BodyCopier copier_;
  IdVector<BlockId, BlockId> nextInLayout_;
  IdVector<BlockId, uint8_t> isSplit_;
  std::vector<ReroutedEdge> rerouted_;
  std::vector<RegisterId> markedSlots_;
};

}  // namespace usm::passes
