#pragma once

#include "engine/debug/value_places.h"
#include "engine/debug/variable_flow.h"

namespace usm {

// Puts together which value each variable has, and where the allocator has left that value.
class VariableDescriber final : VariableFlow::Client {
 public:
  // Its ranges count in half instructions.
  std::vector<DescribedVariable> describe(const Function& function, const CodeOrder& order, ScopeTree& tree);

 private:
  using Places = std::vector<DescribedVariable::Place>;

  void beginBlock(BlockId block) override { values_.beginBlock(block); }
  void holds(CellId cell, const VariableNote& note, CodeOrder::Span span) override;
  bool canBeShown(CellId id, const VariableNote& note) const;
  Places joinPieces(std::vector<CellId> cells);

  const Function* function_ = nullptr;
  VariableCells cells_;
  VariableFlow flow_;
  ValuePlaces values_;
  IdVector<CellId, Places> places_;
};

}  // namespace usm
