#include <algorithm>

#include "engine/debug/note_edits.h"
#include "engine/ssa/function_ssa_info.h"
#include "engine/ssa/note_renaming.h"
#include "isa/portable/slot_opcodes.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

// A promoted slot's own register is the variable that stands for its contents.
std::vector<SlotPart> promotedParts(const StackSlotScheme& scheme) {
  std::vector<SlotPart> parts;
  scheme.forEachPromotedSlot([&](RegisterId slot, uint64_t size, Type content) {
    parts.push_back({slot, size, 0, content == Type::None ? size : accessedBytesOf(content), slot});
  });
  std::ranges::sort(parts, {}, &SlotPart::slot);
  return parts;
}

}  // namespace

void promoteSlots(Function& function, PassContext& context) {
  if (!isPortable(function)) return;
  requireSsa(function, context);
  // After a longjmp a slot must hold what was stored last, along an edge that the graph does not show.
  if (function.mayReturnTwice()) return;
  // The other slots stay as well, since an access to one may be all the code that a line has to stop at.
  if (function.variables.arePinned) return;
  auto& scheme = context.workspace.scratch<StackSlotScheme>();
  if (!scheme.findPromotableSlots(function, portable::slotOpcodes)) return;

  auto& info = context.workspace.scratch<FunctionSsaInfo>();
  info.reset(function, scheme, context.workspace);
  if (const auto costly = info.insertPhiInstructionsWithinBudget(); !costly.empty()) {
    scheme.keepInMemory(costly);
    info.reset(function, scheme, context.workspace);
    info.insertPhiInstructions();
  }
  std::vector<VariableNote> homes;
  if (!function.variables.isEmpty()) homes = moveHomesToParts(function, promotedParts(scheme));
  info.renameRegisters();
  noteDefinitions(function, homes, info.basesOfVersions());
}

}  // namespace usm::passes
