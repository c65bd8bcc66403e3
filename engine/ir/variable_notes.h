#pragma once

#include <string_view>
#include <vector>

#include "engine/ir/operand.h"
#include "engine/support/error.h"

namespace usm {

using DebugNodeId = Id<struct DebugNodeTag>;

// Some bits of a variable.
struct VariablePiece {
  uint32_t offset = 0;
  uint32_t size = 0;  // 0 for all of it

  bool overlaps(const VariablePiece& other) const {
    return size == 0 || other.size == 0 ||
           (offset < uint64_t{other.offset} + other.size && other.offset < uint64_t{offset} + size);
  }
  friend auto operator<=>(const VariablePiece&, const VariablePiece&) = default;
};

// Tells a debugger where a variable of the source program is, from here until the next note on it.
struct VariableNote {
  enum class Kind : uint8_t {
    Value,    // the variable's value is what `operations` make of `value`
    Address,  // the variable is in memory, and that is its address
  };

  DebugNodeId variable;
  Location location;  // in the variable's scope. It tells which inlined copy of the variable is meant
  Operand value;      // Undefined if the variable's value is not known
  Kind kind = Kind::Value;
  VariablePiece piece;
  std::string_view operations;  // DWARF's, without a final DW_OP_stack_value: see SourceMap::keep

  VariableNote unknown() const {
    return {
        .variable = variable, .location = location, .value = Operand::undefined(Type::I64), .piece = piece};
  }
  bool isSamePlaceAs(const VariableNote& other) const {
    return value == other.value && kind == other.kind && operations == other.operations;
  }
  friend bool operator==(const VariableNote& a, const VariableNote& b) {
    return a.variable == b.variable && a.location.offset == b.location.offset && a.piece == b.piece &&
           a.isSamePlaceAs(b);
  }
};

// A place between two instructions.
struct NoteAnchor {
  BlockId block;
  InstructionId after;  // invalid: the top of the block
};

// A function's notes. They lie beside its instructions and not among them, so no pass has to skip them, and
// they can keep no value alive. The function keeps them in their places as instructions come and go.
class VariableNotes {
 public:
  using NoteId = Id<struct NoteTag>;

  // Visits the notes at one place, in their order. The body may add notes elsewhere.
  class Cursor {
   public:
    Cursor(const VariableNotes& notes, NoteId first) : notes_(&notes), current_(first) {}
    NoteId operator*() const { return current_; }
    void operator++() { current_ = notes_->entries_[current_].next; }
    bool operator!=(std::nullptr_t) const { return static_cast<bool>(current_); }
    Cursor begin() const { return *this; }
    static std::nullptr_t end() { return nullptr; }

   private:
    const VariableNotes* notes_;
    NoteId current_;
  };

  bool hasNotes() const { return entries_.size() != 0; }
  bool isEmpty() const { return !hasNotes() && homes.empty(); }
  void clear();

  size_t size() const { return entries_.size(); }  // those that have lost their place too
  VariableNote& operator[](NoteId id) { return entries_[id].note; }
  const VariableNote& operator[](NoteId id) const { return entries_[id].note; }
  Cursor at(NoteAnchor anchor) const;

  // After the notes that are there, or before them.
  void append(NoteAnchor anchor, const VariableNote& note);
  void prepend(NoteAnchor anchor, const VariableNote& note);
  // Puts all the notes at `from` after those at `to`.
  void move(NoteAnchor from, NoteAnchor to);
  template <class Test>
  void eraseIf(NoteAnchor anchor, Test test) {
    if (!*at(anchor)) return;
    List& list = listAt(anchor);
    NoteId* link = &list.first;
    for (list.last = {}; *link;) {
      if (test(entries_[*link].note)) {
        *link = entries_[*link].next;
      } else {
        link = &entries_[list.last = *link].next;
      }
    }
  }
  // Visits the homes and all other notes, those that have lost their place too.
  template <class Visit>
  void forEach(Visit visit) {
    for (VariableNote& home : homes) visit(home);
    for (Entry& entry : entries_) visit(entry.note);
  }

  // Notes that hold throughout their variables' scopes. The address in one is that of a slot. A value is that
  // of a register, which may be assigned many times until SSA is built.
  std::vector<VariableNote> homes;
  bool arePinned = false;  // in slots, so no slot is to be promoted

 private:
  struct Entry {
    VariableNote note;
    NoteId next;
  };
  struct List {
    NoteId first;
    NoteId last;
  };
  List& listAt(NoteAnchor anchor);

  IdVector<NoteId, Entry> entries_;
  IdVector<InstructionId, List> afterInstructions_;
  IdVector<BlockId, List> atTops_;
};

}  // namespace usm
