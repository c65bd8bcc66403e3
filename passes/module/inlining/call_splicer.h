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
  // The blocks that hold the last callee's code. Their calls may be spliced in turn.
  std::span<const BlockId> copiedBlocks() const { return copied_; }
  void finish();

 private:
  BlockId splitAfter(BlockId block, InstructionId id);
  void place(BlockId added, BlockId after);
  Operand copyToNewSlot(const Inserter& at, const Operand& address, Type type);
  void markLifetimes(BlockId entry, size_t firstCopied, std::span<const Inserter> exits);
  void undoTailCalls(const Function& callee, size_t firstCopied);
  void bindResults(const Inserter& at, const std::vector<Operand>& targets, const Function& callee);

  // unwind_splicing.cpp
  void addClauses(InstructionId inner, InstructionId outer);
  void routeExceptions(BlockId handler, InstructionId landing);

  Function* caller_ = nullptr;
  BodyCopier copier_;
  IdVector<BlockId, BlockId> nextInLayout_;
  IdVector<BlockId, BlockId> labels_;  // of a piece that has the end of a block: what phis still call it
  std::vector<BlockId> copied_;
  std::vector<RegisterId> markedSlots_;
};

}  // namespace usm::passes
