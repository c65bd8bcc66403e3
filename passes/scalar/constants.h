#pragma once

#include <boost/unordered/unordered_flat_set.hpp>
#include <variant>

#include "engine/dataflow/dataflow.h"

namespace usm::passes {

// Conditional propagation of constants and copies. It is sparse: a register has one fact for the whole
// function.
class ConstantPropagation : public dataflow::Client {
 public:
  using Fact = std::monostate;

  // `variables` are the registers that another client will assign more than once.
  ConstantPropagation(const Function& function, const ControlFlowGraph& graph,
                      std::span<const RegisterId> variables)
      : function_(function), graph_(graph), variables_(variables) {}

  void start(dataflow::Worklist& worklist);
  void enter(BlockId block) { block_ = block; }
  void follow(BlockId from, BlockId to);
  static uint32_t height() { return 2; }
  static Fact boundary() { return {}; }
  static bool join(Fact& /*into*/, const Fact& /*from*/) { return false; }
  void transfer(const dataflow::Node& node, Fact& fact);
  bool rewrite(const dataflow::Node& node, const Fact& fact, dataflow::Rewriter& out);

 private:
  bool isVariable(const Operand& value) const;
  Operand valueOf(const Operand& use, const dataflow::Node& node);
  Operand evaluatePhi(const dataflow::Node& phi);
  Operand evaluate(const dataflow::Node& node);
  void raise(const Operand& def, const Operand& value);

  const Function& function_;
  const ControlFlowGraph& graph_;
  std::span<const RegisterId> variables_;  // ascending
  dataflow::Worklist* worklist_ = nullptr;
  BlockId block_;
  // None: no value yet. The register itself: unknown. Otherwise what it always equals.
  IdVector<RegisterId, Operand> values_;
  boost::unordered_flat_set<uint64_t> takenEdges_;  // into blocks with phis
  std::vector<Operand> uses_;
};

}  // namespace usm::passes
