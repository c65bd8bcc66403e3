#include "engine/debug/variable_cells.h"

#include <algorithm>
#include <unordered_map>

#include "engine/debug/note_edits.h"
#include "engine/debug/variable_types.h"

namespace usm {
namespace {

// Each note is compared with all the cells of its variable. A variable with more is optimised out.
constexpr size_t mostCells = 128;

class CellFinder {
 public:
  CellFinder(VariableCells& found, const Function& function, ScopeTree& tree)
      : found_(found),
        types_(*function.module().sourceMap->unit),
        tree_(tree),
        scopeCount_(tree.scopes.size()) {}

  CellId cellOf(const VariableNote& note) {
    const ScopeTree::Index scope = tree_.scopeOfVariable(note.variable, note.location);
    if (scope >= scopeCount_) return {};
    const auto [entry, isNew] =
        indices_.try_emplace(uint64_t{scope} << 32 | note.variable.index, found_.variables.size());
    if (isNew)
      found_.variables.push_back(
          {note.variable, scope, types_.bitsIn(note.variable), types_.holdsVariant(note.variable)});

    // A slot may be larger than its variable, and a debugger refuses pieces that are.
    VariablePiece piece = note.piece;
    if (const uint64_t bits = found_.variables[entry->second].bits; piece.size != 0 && bits != 0) {
      if (piece.offset >= bits) return {};
      piece.size = static_cast<uint32_t>(std::min<uint64_t>(piece.size, bits - piece.offset));
      if (piece.size == bits) piece = {};
    }
    std::vector<CellId>& cells = found_.variables[entry->second].cells;
    const auto known =
        std::ranges::find_if(cells, [&](CellId it) { return found_.cells[it].piece == piece; });
    if (known != cells.end()) return *known;
    if (cells.size() > mostCells) return {};
    return cells.emplace_back(found_.cells.push({entry->second, piece}));
  }

 private:
  VariableCells& found_;
  VariableTypes types_;
  ScopeTree& tree_;
  const size_t scopeCount_;
  std::unordered_map<uint64_t, uint32_t> indices_;  // by scope and node
};

}  // namespace

void VariableCells::find(const Function& function, ScopeTree& tree) {
  const VariableNotes& notes = function.variables;
  variables.clear();
  cells.clear();
  cellOfNote.assign(notes.size());
  CellFinder finder(*this, function, tree);
  for (const VariableNote& home : notes.homes) {
    const CellId id = finder.cellOf(home);
    if (!id) continue;
    Cell& cell = cells[id];
    cell.home = std::exchange(cell.hasHome, true) && !cell.home.isSamePlaceAs(home) ? home.unknown() : home;
  }
  for (const BlockId block : notes.hasNotes() ? function.layout() : std::span<const BlockId>()) {
    forEachAnchor(function, block, [&](NoteAnchor anchor) {
      for (const VariableNotes::NoteId id : notes.at(anchor)) cellOfNote[id] = finder.cellOf(notes[id]);
    });
  }
  // Two copies of a callee can pass for one, if they come from one place in the input. A home in one of them
  // says nothing about the other.
  for (const CellId id : cellOfNote) {
    if (!id) continue;
    for (const CellId other : variables[cells[id].variable].cells) {
      if (cells[other].hasHome && cells[other].piece.overlaps(cells[id].piece))
        cells[other].home = cells[other].home.unknown();
    }
  }
  for (Variable& variable : variables) {
    if (variable.cells.size() > mostCells) variable.cells.clear();
  }
}

}  // namespace usm
