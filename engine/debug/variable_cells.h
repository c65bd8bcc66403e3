#pragma once

#include <vector>

#include "engine/debug/scope_tree.h"
#include "engine/ir/function.h"

namespace usm {

using CellId = Id<struct CellTag>;

// What a function's notes are about. A cell is one piece of one inlined copy of a variable.
struct VariableCells {
  struct Variable {
    DebugNodeId node;
    ScopeTree::Index scope = 0;
    uint64_t bits = 0;  // 0 if its size is not known
    bool holdsVariant = false;
    std::vector<CellId> cells;
  };
  struct Cell {
    uint32_t variable = 0;
    VariablePiece piece;
    bool hasHome = false;  // then no other note counts
    VariableNote home;
  };

  // Leaves out the variables of scopes that the tree does not have yet, which are those without code.
  void find(const Function& function, ScopeTree& tree);

  std::vector<Variable> variables;  // in the order of their homes and notes
  IdVector<CellId, Cell> cells;
  IdVector<VariableNotes::NoteId, CellId> cellOfNote;  // none if the note does not count
};

}  // namespace usm
