#include "engine/debug/note_edits.h"

#include <algorithm>
#include <unordered_set>

#include "engine/debug/dwarf_operations.h"
#include "engine/ir/source_map.h"
#include "engine/pipeline/workspace.h"

namespace usm {
namespace {

// The home of what is in the part, if any of the variable is.
std::optional<VariableNote> homeInPart(VariableNote home, const SlotPart& part, Type type) {
  home.value = Operand::of(part.value, type);
  if (!home.operations.empty()) {
    const bool holdsAddress =
        home.operations[0] == operation::Deref && part.offset == 0 && part.size == sizeof(uint64_t);
    home.operations.remove_prefix(1);
    return holdsAddress ? std::optional(home) : std::nullopt;
  }
  home.kind = VariableNote::Kind::Value;
  if (part.size == part.slotSize) return home;
  const uint64_t limit = home.piece.size != 0 ? home.piece.size : UINT32_MAX;
  if (8 * part.offset >= limit) return std::nullopt;
  home.piece = {static_cast<uint32_t>(home.piece.offset + 8 * part.offset),
                static_cast<uint32_t>(std::min(8 * part.size, limit - 8 * part.offset))};
  return home;
}

}  // namespace

void noteBypass(Function& function, BlockId block, BlockId next) {
  VariableNotes& notes = function.variables;
  if (!notes.hasNotes()) return;
  forEachAnchor(function, block, [&](NoteAnchor anchor) {
    for (const VariableNotes::NoteId id : notes.at(anchor)) notes.prepend({next}, notes[id].unknown());
  });
}

void noteSkippedBlocks(Function& function, const IdVector<BlockId, BlockId>& destinations,
                       Workspace& workspace) {
  VariableNotes& notes = function.variables;
  const ControlFlowGraph& graph = workspace.controlFlow(function);
  // The place that control passes exactly when it would have passed the skipped block, if one is before it.
  IdVector<BlockId, NoteAnchor> above;
  above.assign(function.blockCount());
  for (const BlockId block : graph.reversePostorder()) {
    const auto sources = graph.predecessors(block);
    if (!destinations[block] || sources.empty()) continue;
    const bool isEntry = block == function.entry();
    if (!isEntry && sources.size() == 1 && graph.successors(sources[0]).size() == 1) {
      const bool stays = !destinations[sources[0]] || sources[0] == function.entry();
      above[block] =
          stays ? NoteAnchor{sources[0], function[function[sources[0]].last].previous} : above[sources[0]];
    }
    const BlockId next = graph.successors(block)[0];
    if (above[block].block) {
      notes.move({block}, above[block]);
    } else if (!isEntry && next != function.entry() && graph.predecessors(next).size() == 1) {
      notes.move({next}, {block});
      notes.move({block}, {next});
    } else if (destinations[block] != block) {
      noteBypass(function, block, destinations[block]);
    }
  }
}

void forgetSlots(Function& function, std::span<const RegisterId> slots) {
  VariableNotes& notes = function.variables;
  if (notes.isEmpty() || slots.empty()) return;
  std::vector<bool> isForgotten(function.registers.size());
  for (const RegisterId slot : slots) isForgotten[slot.index] = true;
  const auto namesOne = [&](const VariableNote& note) {
    return note.value.isRegister() && isForgotten[note.value.id];
  };
  std::erase_if(notes.homes, namesOne);
  notes.forEach([&](VariableNote& note) {
    if (namesOne(note)) note = note.unknown();
  });
}

std::vector<VariableNote> moveHomesToParts(Function& function, std::span<const SlotPart> parts) {
  std::vector<VariableNote> moved;
  for (const VariableNote& home : function.variables.homes) {
    if (!home.value.isRegister() || home.kind != VariableNote::Kind::Address) continue;
    for (const SlotPart& part : std::ranges::equal_range(parts, home.value.reg(), {}, &SlotPart::slot)) {
      if (const auto note = homeInPart(home, part, function.registers[part.value].type))
        moved.push_back(*note);
    }
  }
  std::vector<RegisterId> slots;
  for (const SlotPart& part : parts) slots.push_back(part.slot);
  forgetSlots(function, slots);
  return moved;
}

Location displaced(const Function& function, Location location) {
  SourceMap* const map = function.module().sourceMap;
  return map != nullptr ? map->displaced(location) : location;
}

void dropNotesOfVanishedCalls(Function& function) {
  VariableNotes& notes = function.variables;
  if (notes.isEmpty()) return;
  const SourceMap& map = *function.module().sourceMap;
  std::vector<uint64_t> chain;
  std::unordered_set<uint64_t> left;
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      chain.clear();
      map.identifyCopies(function[id].location, chain);
      while (!chain.empty() && left.insert(chain.back()).second) chain.pop_back();
    }
  }
  const auto hasVanished = [&](const VariableNote& note) {
    chain.clear();
    map.identifyCopies(note.location, chain);
    return !chain.empty() && !left.contains(chain.back());
  };
  std::erase_if(notes.homes, hasVanished);
  for (const BlockId block : function.layout())
    forEachAnchor(function, block, [&](NoteAnchor anchor) { notes.eraseIf(anchor, hasVanished); });
}

}  // namespace usm
