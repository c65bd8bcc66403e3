// Each note defines a cell, and the code of the cell's scope reads it. So this is SSA construction once more:
// phis go where the dominator-join graph says, and a walk of the dominator tree finds what reaches each
// place. A phi holds if all its inputs say the same, which is found optimistically, as in Wegman and Zadeck's
// constant propagation. Otherwise the cell is unknown there. Where the values really differ, SSA construction
// has left a note that names the real phi.
#include "engine/debug/variable_flow.h"

#include "engine/debug/note_edits.h"

namespace usm {
namespace {

// A step is one cell in one block, or on one edge. Past this, variables are optimised out.
constexpr int64_t flowStepsPerInstruction = 256;
constexpr int64_t leastFlowSteps = 1 << 20;

using ScopeKey = Id<ScopeTree>;

}  // namespace

// A note on one piece also ends what is known of the pieces that overlap it.
void VariableFlow::listEvents(BlockId block) {
  const VariableNotes& notes = function_->variables;
  const auto add = [&](CodeOrder::Ordinal ordinal, CellId cell, const VariableNote* note) {
    if (cells_->cells[cell].hasHome) return;
    events_.push_back({ordinal, definitions_.push({note, cell})});
    if (definedIn_[cell].empty() || *definedIn_[cell] != block) definedIn_.add(cell, block);
  };
  lists_[block].events.first = static_cast<uint32_t>(events_.size());
  forEachAnchor(*function_, block, [&](NoteAnchor anchor) {
    for (const VariableNotes::NoteId id : notes.at(anchor)) {
      const CellId noted = cells_->cellOfNote[id];
      if (!noted) continue;
      const CodeOrder::Ordinal ordinal =
          anchor.after ? order_->ordinals[anchor.after] + 1 : order_->blocks[block].first;
      for (const CellId cell : cells_->variables[cells_->cells[noted].variable].cells) {
        const bool isKnown = cell == noted && !notes[id].value.isUndefined();
        if (cells_->cells[cell].piece.overlaps(cells_->cells[noted].piece))
          add(ordinal, cell, isKnown ? &notes[id] : nullptr);
      }
    }
  });
  lists_[block].events.end = static_cast<uint32_t>(events_.size());
}

void VariableFlow::listVisibleScopes(BlockId block) {
  const auto first = static_cast<uint32_t>(visible_.size());
  const auto [start, end] = order_->blocks[block];
  for (CodeOrder::Ordinal from = start, to = start; from < end; from = to) {
    while (to < end && order_->scopes[to] == order_->scopes[from]) to++;
    for (ScopeTree::Index scope = order_->scopes[from]; spend(1); scope = tree_->scopes[scope].parent) {
      uint32_t& index = lastVisible_[scope];
      if (index >= first && index < visible_.size()) {
        visible_[index].span.end = to;
      } else if (!cellsOfScope_[ScopeKey(scope)].empty()) {
        index = static_cast<uint32_t>(visible_.size());
        visible_.push_back({scope, {from, to}});
        seenIn_.add(ScopeKey(scope), block);
      }
      if (scope == 0) break;
    }
  }
  lists_[block].visible = {first, static_cast<uint32_t>(visible_.size())};
}

// The definitions of a single block reach just what that block dominates. No phi could say more.
void VariableFlow::placePhis() {
  joinGraph_.reset(*graph_, *dominators_);
  for (CellId cell(0); cell.index < cells_->cells.size() && stepsLeft_ >= 0; cell.index++) {
    auto second = definedIn_[cell];
    if (second.empty() || (++second, second.empty())) continue;
    joinGraph_.startVariable();
    for (const BlockId block : definedIn_[cell]) joinGraph_.addDefinition(block);
    for (const BlockId block : seenIn_[ScopeKey(cells_->variables[cells_->cells[cell].variable].scope)]) {
      joinGraph_.addUseAtStart(block);
      spend(1);
    }
    const auto joins = joinGraph_.liveIteratedFrontier(static_cast<size_t>(std::max<int64_t>(stepsLeft_, 0)));
    if (!joins) stepsLeft_ = -1;
    spend(joinGraph_.stepCount());
    for (const BlockId block : joins.value_or(std::span<const BlockId>())) {
      // Nothing is known on the way into the function.
      phis_.add(block, definitions_.push({.cell = cell, .isSettled = block == function_->entry()}));
      spend(graph_->predecessors(block).size());
    }
  }
}

void VariableFlow::define(DefinitionId id) {
  const CellId cell = definitions_[id].cell;
  log_.emplace_back(cell, std::exchange(reaching_[cell], id));
}

// `visit` finds the cells as they are at the block's top, and has to carry out its events.
template <class Visit>
void VariableFlow::walk(Visit visit) {
  std::vector<std::pair<BlockId, size_t>> open;
  const auto undoTo = [&](size_t mark) {
    for (; log_.size() > mark; log_.pop_back()) reaching_[log_.back().first] = log_.back().second;
  };
  for (const BlockId block : dominators_->preorder()) {
    for (; !open.empty() && !dominators_->dominates(open.back().first, block); open.pop_back())
      undoTo(open.back().second);
    open.emplace_back(block, log_.size());
    for (const DefinitionId phi : phis_[block]) define(phi);
    visit(block);
  }
  undoTo(0);
}

void VariableFlow::meet(DefinitionId phi, DefinitionId input) {
  if (input && !definitions_[input].isSettled) return;
  const VariableNote* const note = input ? definitions_[input].note : nullptr;
  Definition& own = definitions_[phi];
  if (own.isSettled && (own.note == nullptr || (note != nullptr && note->isSamePlaceAs(*own.note)))) return;
  own.note = std::exchange(own.isSettled, true) ? nullptr : note;
  changed_.push_back(phi);
}

void VariableFlow::settlePhis() {
  readers_.reset(definitions_.size());
  walk([&](BlockId block) {
    for (uint32_t i = lists_[block].events.first; i < lists_[block].events.end; i++)
      define(events_[i].definition);
    for (const BlockId next : graph_->successors(block)) {
      for (const DefinitionId phi : phis_[next]) {
        const DefinitionId input = reaching_[definitions_[phi].cell];
        if (input && input.index >= events_.size()) readers_.add(input, phi);
        meet(phi, input);
      }
    }
  });
  while (!changed_.empty()) {
    const DefinitionId input = changed_.back();
    changed_.pop_back();
    for (const DefinitionId phi : readers_[input]) meet(phi, input);
  }
}

void VariableFlow::report(BlockId block, Client& client) {
  const Lists& lists = lists_[block];
  const auto flush = [&](CellId cell, CodeOrder::Ordinal end) {
    const VariableCells::Cell& it = cells_->cells[cell];
    const uint32_t index = lastVisible_[cells_->variables[it.variable].scope];
    if (index < lists.visible.first || index >= lists.visible.end) return;
    const CodeOrder::Span span{std::max(std::exchange(since_[cell], end), visible_[index].span.first),
                               std::min(end, visible_[index].span.end)};
    const VariableNote* note = it.hasHome        ? &it.home
                               : reaching_[cell] ? definitions_[reaching_[cell]].note
                                                 : nullptr;
    if (note != nullptr && span.first < span.end) client.holds(cell, *note, span);
  };
  client.beginBlock(block);
  for (uint32_t i = lists.visible.first; i < lists.visible.end; i++) {
    lastVisible_[visible_[i].scope] = i;
    for (const CellId cell : cellsOfScope_[ScopeKey(visible_[i].scope)]) {
      since_[cell] = 0;
      spend(1);
    }
  }
  for (uint32_t i = lists.events.first; i < lists.events.end; i++) {
    flush(definitions_[events_[i].definition].cell, events_[i].ordinal);
    define(events_[i].definition);
  }
  for (uint32_t i = lists.visible.first; i < lists.visible.end; i++) {
    for (const CellId cell : cellsOfScope_[ScopeKey(visible_[i].scope)])
      flush(cell, order_->blocks[block].end);
  }
}

void VariableFlow::run(const Function& function, const CodeOrder& order, const ScopeTree& tree,
                       const VariableCells& cells, Client& client) {
  function_ = &function;
  order_ = &order;
  tree_ = &tree;
  cells_ = &cells;
  bool hasCells = false;
  cellsOfScope_.reset(tree.scopes.size());
  for (const VariableCells::Variable& variable : cells.variables) {
    for (const CellId cell : variable.cells) {
      if (cells.cells[cell].hasHome && !cells.cells[cell].home.value.isRegister()) continue;
      cellsOfScope_.add(ScopeKey(variable.scope), cell);
      hasCells = true;
    }
  }
  if (!hasCells) return;

  graph_ = &workspace_.controlFlow(function);
  dominators_ = &workspace_.dominators(function);
  stepsLeft_ = leastFlowSteps + flowStepsPerInstruction * std::ssize(order.instructions);
  definitions_.clear();
  events_.clear();
  visible_.clear();
  lists_.assign(function.blockCount());
  lastVisible_.assign(tree.scopes.size(), UINT32_MAX);
  definedIn_.reset(cells.cells.size());
  seenIn_.reset(tree.scopes.size());
  phis_.reset(function.blockCount());
  reaching_.assign(cells.cells.size());
  since_.assign(cells.cells.size());
  for (const BlockId block : dominators_->preorder()) {
    listEvents(block);
    listVisibleScopes(block);
  }
  placePhis();
  if (stepsLeft_ < 0) return;
  if (definitions_.size() > events_.size()) settlePhis();
  walk([&](BlockId block) {
    if (stepsLeft_ >= 0) report(block, client);
  });
}

}  // namespace usm
