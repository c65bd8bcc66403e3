#pragma once

#include "engine/dataflow/dataflow.h"
#include "passes/memory/slot_cells.h"

namespace usm::passes {

// Loads from slots that could not be promoted read a register instead, where one is sure to have the value.
class SlotTraffic : public dataflow::Client {
 public:
  struct Fact {
    CellMask held = 0;  // their variables have their values
    // So has this register, if all paths agree on one.
    std::array<RegisterId, SlotCells::limit> holders;
  };

  // Adds a variable for each cell. They are assigned many times, so SSA form has to be repaired afterwards.
  SlotTraffic(Function& function, const SlotCells& cells);
  std::span<const RegisterId> variables() const { return variables_; }

  static uint32_t height() { return 2 * SlotCells::limit; }
  static Fact boundary() { return {}; }
  static bool join(Fact& into, const Fact& from);
  void transfer(const dataflow::Node& node, Fact& fact) const;
  bool rewrite(const dataflow::Node& node, const Fact& fact, dataflow::Rewriter& out) const;

 private:
  Operand variableOf(size_t cell) const { return Operand::of(variables_[cell], cells_.all()[cell].type); }
  void keepStoredValue(const dataflow::Node& store, size_t cell, dataflow::Rewriter& out) const;

  const SlotCells& cells_;
  std::vector<RegisterId> variables_;  // consecutive
};

}  // namespace usm::passes
