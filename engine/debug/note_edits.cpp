#include "engine/debug/note_edits.h"

#include <algorithm>
#include <unordered_set>

#include "engine/debug/dwarf_operations.h"
#include "engine/ir/source_map.h"
#include "engine/pipeline/workspace.h"
#include "engine/support/leb128.h"

namespace usm {
namespace {

// Takes away the distance from the slot's start at which the home's operations begin.
uint64_t takeOffset(VariableNote& home) {
  if (home.operations.empty() || home.operations[0] != operation::PlusConstant) return 0;
  home.operations.remove_prefix(1);
  return takeUnsigned(home.operations);
}

// Of a variable that lies in a slot from `start` on, what lies in those bytes of the slot, if anything does.
std::optional<VariablePiece> pieceIn(const VariablePiece& piece, uint64_t start, ByteRange bytes) {
  constexpr uint64_t farthest = UINT32_MAX / 16;  // bytes, so that the bits of two such fit a piece
  if (start > farthest || bytes.end > farthest || piece.offset > 8 * farthest) return std::nullopt;
  const uint64_t first = 8 * std::max(start, bytes.first);
  const uint64_t end = std::min(8 * bytes.end, piece.size != 0 ? 8 * start + piece.size : UINT64_MAX);
  if (first >= end) return std::nullopt;
  return VariablePiece{static_cast<uint32_t>(piece.offset + first - 8 * start),
                       static_cast<uint32_t>(end - first)};
}

// The home of what is in the part, if any of the variable is.
std::optional<VariableNote> homeInPart(VariableNote home, const SlotPart& part, Type type) {
  home.value = Operand::of(part.value, type);
  const uint64_t start = takeOffset(home);
  if (!home.operations.empty()) {
    const bool holdsAddress =
        home.operations[0] == operation::Deref && part.offset == start && part.size == sizeof(uint64_t);
    home.operations.remove_prefix(1);
    return holdsAddress ? std::optional(home) : std::nullopt;
  }
  home.kind = VariableNote::Kind::Value;
  if (part.size == part.slotSize && start == 0) return home;
  const std::optional<VariablePiece> piece =
      pieceIn(home.piece, start, {part.offset, part.offset + part.size});
  if (!piece || part.offset < start) return std::nullopt;
  home.piece = *piece;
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

void forgetPartsOfSlots(Function& function, const std::map<RegisterId, std::vector<ByteRange>>& intact) {
  std::vector<VariableNote> kept;
  for (VariableNote home : function.variables.homes) {
    const auto ranges = home.value.isRegister() ? intact.find(home.value.reg()) : intact.end();
    const uint64_t start = takeOffset(home);
    if (ranges == intact.end() || home.kind != VariableNote::Kind::Address || !home.operations.empty())
      continue;
    for (const ByteRange bytes : ranges->second) {
      const std::optional<VariablePiece> piece = pieceIn(home.piece, start, bytes);
      if (!piece) continue;
      std::string offset{operation::PlusConstant};
      putUnsigned(offset, std::max(start, bytes.first));
      kept.push_back(home);
      kept.back().piece = *piece;
      kept.back().operations = function.module().sourceMap->keep(std::move(offset));
    }
  }
  std::vector<RegisterId> slots;
  for (const auto& [slot, ranges] : intact) slots.push_back(slot);
  forgetSlots(function, slots);
  function.variables.homes.insert(function.variables.homes.end(), kept.begin(), kept.end());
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

void noteAsSum(const Function& function, VariableNote& note, const Operand& base, int64_t offset) {
  note.value.replaceValue(base);
  if (offset == 0) return;
  std::string addition{operation::SignedConstant};
  putSigned(addition, offset);
  addition += operation::Plus;
  note.operations = function.module().sourceMap->keep(addition.append(note.operations));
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
