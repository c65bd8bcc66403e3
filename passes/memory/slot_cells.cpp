#include "passes/memory/slot_cells.h"

#include <map>

#include "passes/analysis/instructions.h"

namespace usm::passes {

using namespace portable;

bool SlotCells::find(const Function& function, Opcode access, const PassContext& context) {
  Workspace& workspace = context.workspace;
  // A third of the iterations of a loop, so that a cell is not held in a register for the odd access.
  constexpr float leastHotFrequency = 4;
  const float leastFrequency = valueOf(context.options, "if") == "hot" ? leastHotFrequency : 0;
  cells_.clear();
  bool hasSlots = false;
  for (InstructionId id(0); !hasSlots && id.index < function.instructionCount(); id.index++)
    hasSlots = function[id].opcode == StackSlot;
  if (!hasSlots || (leastFrequency != 0 && workspace.loops(function).loopCount() == 0) ||
      function.mayReturnTwice())
    return false;
  aliases_.compute(function, workspace);
  const BlockFrequency& frequencies = workspace.frequencies(function);
  std::map<std::tuple<RegisterId, int64_t, Type>, float> weights;
  for (const BlockId block : function.layout()) {
    if (frequencies[block] < leastFrequency) continue;
    for (const InstructionId id : function.instructionsOf(block)) {
      if (function[id].opcode != access || function.isVolatile(id)) continue;
      const Place place = aliases_.placeOf(id);
      const Type type = function.operands(id)[access == Load ? 0 : 1].type;
      if (place.slot && place.base.reg() == place.slot && isComputable(type))
        weights[{place.slot, place.offset, type}] += frequencies[block];
    }
  }
  std::vector<std::pair<std::tuple<RegisterId, int64_t, Type>, float>> ranked(weights.begin(), weights.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& it) { return it.second; });
  for (const auto& [key, weight] : std::span(ranked).first(std::min(ranked.size(), limit))) {
    const auto [slot, offset, type] = key;
    cells_.push_back({{function.operandFor(slot), offset, bytesOf(type), slot}, type});
  }
  if (cells_.empty()) return false;
  effects_.assign(function.instructionCount());
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      if (function.rowOf(id).has(trait::ReadsMemory | trait::WritesMemory | trait::Effect))
        effects_[id] = effectOf(function, id);
    }
  }
  return true;
}

SlotCells::Effect SlotCells::effectOf(const Function& function, InstructionId id) const {
  const Opcode opcode = function[id].opcode;
  const bool isScalar = opcode == Load || opcode == Store;
  const auto operands = function.operands(id);
  Place place{.isKnown = false};
  if (isScalar) place = aliases_.placeOf(id);
  if (opcode == Blit) place = aliases_.placeOf(operands[0], operands[2].value);
  Effect effect;
  for (size_t i = 0; i < cells_.size(); i++) {
    const Cell& cell = cells_[i];
    const CellMask bit = CellMask{1} << i;
    if (isScalar && aliases_.mayOverlap(place, cell.place))
      (opcode == Load ? effect.read : effect.written) |= bit;
    if (!isScalar && aliases_.mayWrite(id, cell.place)) effect.written |= bit;
    if (!isScalar && aliases_.mayRead(id, cell.place)) effect.read |= bit;
    if (function.isVolatile(id) || !place.covers(cell.place)) continue;
    effect.covered |= bit;
    if (isScalar && operands[opcode == Load ? 0 : 1].type == cell.type) effect.named = bit;
  }
  return effect;
}

}  // namespace usm::passes
