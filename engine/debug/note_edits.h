#pragma once

#include <map>
#include <optional>
#include <span>

#include "engine/ir/function.h"

// What keeps a function's variable notes true as passes change it. Removing or moving an instruction needs
// nothing, and neither does Replacements. A pass has to act if it copies or bypasses a block, takes a slot
// apart, or leaves out a store to one. When in doubt it makes the value unknown, which is never wrong.
namespace usm {

class Workspace;

// Visits the top of the block, and then the place after each instruction.
template <class Visit>
void forEachAnchor(const Function& function, BlockId block, Visit visit) {
  visit(NoteAnchor{block});
  for (InstructionId id = function[block].first; id; id = function[id].next) visit(NoteAnchor{block, id});
}

// `copy` has as many instructions as `block` of `from`. `adapt` may change each note that is copied.
template <class Adapt>
void copyNotes(const Function& from, BlockId block, Function& to, BlockId copy, Adapt adapt) {
  if (!from.variables.hasNotes()) return;
  NoteAnchor place{copy};
  forEachAnchor(from, block, [&](NoteAnchor anchor) {
    if (anchor.after) place.after = place.after ? to[place.after].next : to[copy].first;
    for (const VariableNotes::NoteId id : from.variables.at(anchor)) {
      VariableNote note = from.variables[id];
      adapt(note);
      to.variables.append(place, note);
    }
  });
}
inline void copyNotes(Function& function, BlockId block, BlockId copy) {
  copyNotes(function, block, function, copy, [](VariableNote&) {});
}

// Control will reach `next` without having passed `block`, so what is noted there is unknown in `next`.
void noteBypass(Function& function, BlockId block, BlockId next);
// Before edges are sent past blocks that only jump. `destinations` has, for each of those, where its edges
// will lead. Their notes move to a neighbour where that is exact.
void noteSkippedBlocks(Function& function, const IdVector<BlockId, BlockId>& destinations,
                       Workspace& workspace);

inline bool mayReadMemory(const VariableNote& note) {
  return note.kind == VariableNote::Kind::Address || !note.operations.empty();
}

// For the result of a slot instruction whose memory no longer holds all that the source has stored there.
void forgetSlots(Function& function, std::span<const RegisterId> slots);
struct ByteRange {
  uint64_t first = 0;
  uint64_t end = 0;
};
// The same, but some bytes of each slot are still right.
void forgetPartsOfSlots(Function& function, const std::map<RegisterId, std::vector<ByteRange>>& intact);

// A register that stands for some bytes of a slot.
struct SlotPart {
  RegisterId slot;
  uint64_t slotSize = 0;
  uint64_t offset = 0;
  uint64_t size = 0;
  RegisterId value;
};
// Forgets the slots, and gives the same variables as homes in the parts' registers. They are sorted by slot.
std::vector<VariableNote> moveHomesToParts(Function& function, std::span<const SlotPart> parts);

// The note's value, which is not computed, is `base` plus `offset`.
void noteAsSum(const Function& function, VariableNote& note, const Operand& base, int64_t offset);

// For code that has left its place in the order of the source.
Location displaced(const Function& function, Location location);
inline void noteDisplaced(Function& function, InstructionId id) {
  function[id].location = displaced(function, function[id].location);
}

// Drops the notes of inlined calls of which no code is left. Otherwise they could double with each level.
void dropNotesOfVanishedCalls(Function& function);

}  // namespace usm
