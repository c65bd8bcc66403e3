#include "engine/debug/variable_describer.h"

#include <algorithm>

#include "engine/debug/dwarf_operations.h"
#include "engine/debug/location_expressions.h"
#include "engine/debug/variable_types.h"

namespace usm {
namespace {

void appendPlace(std::vector<DescribedVariable::Place>& places, CodeRange range, std::string expression) {
  if (expression.empty()) return;
  if (!places.empty() && places.back().range.end == range.start && places.back().expression == expression) {
    places.back().range.end = range.end;
  } else {
    places.push_back({range, std::move(expression)});
  }
}

// Those parts of `places` that `others` cover too.
std::vector<DescribedVariable::Place> within(const std::vector<DescribedVariable::Place>& places,
                                             const std::vector<DescribedVariable::Place>& others) {
  std::vector<DescribedVariable::Place> common;
  for (auto own = places.begin(), other = others.begin(); own != places.end() && other != others.end();
       own->range.end < other->range.end ? ++own : ++other) {
    const CodeRange range{std::max(own->range.start, other->range.start),
                          std::min(own->range.end, other->range.end)};
    if (range.start < range.end) appendPlace(common, range, own->expression);
  }
  return common;
}

// Without its length, gdb shows an array as if it had one element.
void hideArraysOfUnknownLength(std::vector<DescribedVariable>& variables, const ScopeTree& tree,
                               const VariableTypes& types) {
  std::map<std::pair<DebugNodeId, ScopeTree::Index>, const DescribedVariable*> byNode;
  for (DescribedVariable& variable : variables) {
    for (const DebugNodeId length : types.lengthsOf(variable.node)) {
      if (byNode.empty()) {
        for (const DescribedVariable& each : variables) byNode[{each.node, each.scope}] = &each;
      }
      ScopeTree::Index scope = variable.scope;
      while (scope != 0 && !byNode.contains({length, scope})) scope = tree.scopes[scope].parent;
      const auto found = byNode.find({length, scope});
      variable.places = found == byNode.end() ? decltype(variable.places)()
                                              : within(variable.places, found->second->places);
    }
  }
}

}  // namespace

// gdb 13 crashes on a tagged union that is not in memory, and takes a tag that is optimised out for zero.
bool VariableDescriber::canBeShown(CellId id, const VariableNote& note) const {
  const VariableCells::Cell& cell = cells_.cells[id];
  return !cells_.variables[cell.variable].holdsVariant ||
         (note.kind == VariableNote::Kind::Address && cell.piece.size == 0);
}

void VariableDescriber::holds(CellId cell, const VariableNote& note, CodeOrder::Span span) {
  if (!canBeShown(cell, note)) return;
  if (!note.value.isRegister()) {
    return appendPlace(places_[cell], {CodeOrder::startOf(span.first), CodeOrder::startOf(span.end)},
                       describeFixedValue(*function_, note));
  }
  for (const ValuePlaces::Place& place : values_.placesOf(note.value.reg(), span))
    appendPlace(places_[cell], place.range, describeValueIn(*function_, note, *place.where));
}

// A sweep over all the bounds of the cells' places. Pieces that overlap are never known together.
VariableDescriber::Places VariableDescriber::joinPieces(std::vector<CellId> cells) {
  std::ranges::sort(cells, {}, [&](CellId cell) { return cells_.cells[cell].piece; });
  std::vector<uint32_t> bounds;
  for (const CellId cell : cells) {
    std::ranges::sort(places_[cell], {}, [](const DescribedVariable::Place& it) { return it.range.start; });
    for (const DescribedVariable::Place& place : places_[cell])
      bounds.insert(bounds.end(), {place.range.start, place.range.end});
  }
  Places joined;
  if (cells.size() == 1 && cells_.cells[cells[0]].piece.size == 0) {
    for (DescribedVariable::Place& place : places_[cells[0]])
      appendPlace(joined, place.range, std::move(place.expression));
    return joined;
  }
  std::ranges::sort(bounds);
  bounds.erase(std::unique(bounds.begin(), bounds.end()), bounds.end());
  std::vector<size_t> next(cells.size());
  for (size_t bound = 1; bound < bounds.size(); bound++) {
    const CodeRange range{bounds[bound - 1], bounds[bound]};
    std::string expression;
    uint64_t done = 0;
    for (size_t i = 0; i < cells.size(); i++) {
      const Places& places = places_[cells[i]];
      const VariablePiece piece = cells_.cells[cells[i]].piece;
      while (next[i] < places.size() && places[next[i]].range.end <= range.start) next[i]++;
      if (next[i] == places.size() || places[next[i]].range.start > range.start || piece.offset < done)
        continue;
      if (piece.offset > done) appendPiece(expression, piece.offset - done);
      expression += places[next[i]].expression;
      if (piece.size != 0) appendPiece(expression, piece.size);
      done = piece.size != 0 ? uint64_t{piece.offset} + piece.size : UINT64_MAX;
    }
    finishPieces(expression, done, cells_.variables[cells_.cells[cells[0]].variable].bits);
    appendPlace(joined, range, std::move(expression));
  }
  return joined;
}

std::vector<DescribedVariable> VariableDescriber::describe(const Function& function, const CodeOrder& order,
                                                           ScopeTree& tree) {
  function_ = &function;
  cells_.find(function, tree);
  places_.assign(cells_.cells.size());
  values_.reset(function, order);
  flow_.run(function, order, tree, cells_, *this);

  const CodeRange whole{0, CodeOrder::startOf(order.instructions.size())};
  std::vector<DescribedVariable> described;
  described.reserve(cells_.variables.size());
  for (const VariableCells::Variable& variable : cells_.variables) {
    for (const CellId cell : variable.cells) {
      const VariableCells::Cell& it = cells_.cells[cell];
      if (it.hasHome && canBeShown(cell, it.home))
        appendPlace(places_[cell], whole, describeFixedValue(function, it.home));
    }
    described.push_back(
        {.node = variable.node, .scope = variable.scope, .places = joinPieces(variable.cells)});
  }
  hideArraysOfUnknownLength(described, tree, VariableTypes(*function.module().sourceMap->unit));
  for (DescribedVariable& made : described) {
    const std::vector<CodeRange>& ranges = tree.scopes[made.scope].ranges;
    const CodeRange scope = ranges.empty() ? whole : CodeRange{ranges.front().start, ranges.back().end};
    if (made.places.size() == 1 && made.places[0].range.start <= scope.start &&
        made.places[0].range.end >= scope.end) {
      made.expression = std::move(made.places[0].expression);
      made.places.clear();
    }
  }
  return described;
}

}  // namespace usm
