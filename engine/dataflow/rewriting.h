#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <vector>

#include "engine/ir/function.h"

namespace usm::dataflow {

// An instruction of the function, or one that a rewrite proposes. It lasts until the next instruction's turn.
struct Node {
  Opcode opcode = 0;
  uint16_t flags = 0;
  std::span<const Operand> defs;
  std::span<const Operand> uses;
  InstructionId origin;  // the function's instruction that it is, or that it stands for
};

// Takes what a client proposes in the place of one node. Nothing reaches the function until `commit`.
class Rewriter {
 public:
  void reset(Function& function);

  // Copies the operands. A terminator has to be replaced by nodes that end with one, and a phi by phis.
  void add(Opcode opcode, OperandList defs, OperandList uses, uint16_t flags = 0);
  // A new register. The nth that a client asks for at one place is the same on every visit, or a fact about
  // it would differ each time, and a loop would never settle.
  Operand fresh(Type type);

  // For the framework. `start` forgets earlier proposals.
  Node start(InstructionId id);
  // Calls `propose(rewriter)`, which says whether it has replaced the node, and then `visit` on each node
  // that there is. `client` tells apart the clients that work at one place.
  template <class Propose, class Visit>
  void offer(const Node& node, unsigned client, bool isBackward, Propose propose, Visit visit);
  bool hasProposal() const { return hasProposal_; }
  // Lists a node of the final replacement, in the order of the visits.
  void keep(const Node& node) { kept_.push_back(node); }
  void commit(BlockId block, bool isBackward);

 private:
  std::span<const Operand> store(OperandList operands);

  Function* function_ = nullptr;
  InstructionId origin_;
  unsigned client_ = 0;
  std::array<uint8_t, 8> ordinals_{};  // by client
  bool hasProposal_ = false;
  std::vector<Node> proposed_;
  std::vector<Node> kept_;
  std::vector<std::vector<Operand>> storage_;
  size_t storageUsed_ = 0;
  boost::unordered_flat_map<uint64_t, RegisterId> names_;  // by instruction, client, ordinal and type
};

template <class Propose, class Visit>
void Rewriter::offer(const Node& node, unsigned client, bool isBackward, Propose propose, Visit visit) {
  const size_t first = proposed_.size();
  client_ = client;
  if (!propose(*this)) return visit(node);
  hasProposal_ = true;
  const size_t count = proposed_.size() - first;
  for (size_t i = 0; i < count; i++) visit(Node(proposed_[first + (isBackward ? count - 1 - i : i)]));
}

}  // namespace usm::dataflow
