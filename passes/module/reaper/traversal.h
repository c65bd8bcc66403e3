#pragma once

#include "passes/module/reaper/program_analysis.h"

namespace usm::passes::reaper {

// Turns one function's instructions, or one datum's addresses, into dependencies and flows.
class ProgramAnalysis::Traversal {
 public:
  Traversal(ProgramAnalysis& analysis, SymbolId symbol)
      : analysis_(analysis),
        graph_(analysis.graph_),
        flow_(analysis.flow_),
        symbol_(symbol),
        own_(DependencyGraph::nodeOf(symbol)),
        function_(analysis.bodies_[symbol].function) {}

  void run();

 private:
  NodeId valueOf(const Operand& operand);
  NodeId addStore(NodeId address, int32_t offset, uint8_t size, NodeId value);
  void visitData(const Data& data);
  void visit(InstructionId id);
  bool visitMove(InstructionId id);
  bool visitAccess(InstructionId id);
  bool visitBlockWrite(InstructionId id);
  void visitRecord(InstructionId id);
  void visitCall(InstructionId id);
  void visitReturn(InstructionId id);
  void visitTailCall(InstructionId id);
  void visitOther(InstructionId id);

  ProgramAnalysis& analysis_;
  DependencyGraph& graph_;
  AddressFlow& flow_;
  const SymbolId symbol_;
  const NodeId own_;  // effects hang on it
  const Function* const function_;
};

}  // namespace usm::passes::reaper
