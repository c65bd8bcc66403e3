#include "engine/ir/variable_notes.h"

namespace usm {

void VariableNotes::clear() {
  arePinned = false;
  homes.clear();
  entries_.clear();
  afterInstructions_.clear();
  atTops_.clear();
}

VariableNotes::List& VariableNotes::listAt(NoteAnchor anchor) {
  const auto grown = [](auto& lists, auto id) -> List& {
    if (id.index >= lists.size()) lists.resize(size_t{id.index} + 1 + lists.size() / 2);
    return lists[id];
  };
  return anchor.after ? grown(afterInstructions_, anchor.after) : grown(atTops_, anchor.block);
}

VariableNotes::Cursor VariableNotes::at(NoteAnchor anchor) const {
  const auto firstOf = [](const auto& lists, auto id) {
    return id.index < lists.size() ? lists[id].first : NoteId();
  };
  return {*this, anchor.after ? firstOf(afterInstructions_, anchor.after) : firstOf(atTops_, anchor.block)};
}

void VariableNotes::append(NoteAnchor anchor, const VariableNote& note) {
  const NoteId id = entries_.push({note, {}});
  List& list = listAt(anchor);
  (list.last ? entries_[list.last].next : list.first) = id;
  list.last = id;
}

void VariableNotes::prepend(NoteAnchor anchor, const VariableNote& note) {
  List& list = listAt(anchor);
  list.first = entries_.push({note, list.first});
  if (!list.last) list.last = list.first;
}

void VariableNotes::move(NoteAnchor from, NoteAnchor to) {
  if (!*at(from)) return;
  const List moved = std::exchange(listAt(from), {});
  List& list = listAt(to);
  (list.last ? entries_[list.last].next : list.first) = moved.first;
  list.last = moved.last;
}

}  // namespace usm
