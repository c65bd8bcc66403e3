// A backward client of the dataflow framework, over the cells of slots: a store goes if no path reads its
// cell before it is written again or the function ends.
#include <algorithm>

#include "engine/dataflow/dataflow.h"
#include "engine/debug/note_edits.h"
#include "isa/portable/opcodes.h"
#include "passes/memory/slot_cells.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

using dataflow::Node;

struct DeadStores : dataflow::Client {
  using Fact = CellMask;  // those that may be read

  static uint32_t height() { return SlotCells::limit; }
  // Another thread may read a slot while this one loops for ever, but not without an instruction that orders
  // it.
  static Fact boundary() { return 0; }
  static bool join(Fact& into, Fact from) { return std::exchange(into, into | from) != (into | from); }

  void transfer(const Node& node, Fact& live) const {
    // An aggregate result is copied from its address, and a handler of `exit` still sees the frame.
    const bool endsWithReading =
        node.opcode == portable::Term || (node.opcode == portable::Ret && returnsAggregate);
    if (node.opcode != portable::Load) live &= ~cells.coveredBy(node.origin);
    live |= endsWithReading ? ~CellMask{0} : cells.readBy(node.origin);
  }

  bool rewrite(const Node& node, Fact live, dataflow::Rewriter& /*out*/) const {
    return node.opcode == portable::Store && (cells.namedBy(node.origin) & ~live) != 0;
  }

  const SlotCells& cells;
  bool returnsAggregate;
};

// Sorted.
std::vector<InstructionId> storesToCells(const Function& function, const SlotCells& cells) {
  std::vector<InstructionId> stores;
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      if (function[id].opcode == portable::Store && cells.namedBy(id) != 0) stores.push_back(id);
    }
  }
  std::ranges::sort(stores);
  return stores;
}

}  // namespace

void eliminateDeadStores(Function& function, PassContext& context) {
  if (!prepareToOptimize(function, context)) return;
  auto& cells = context.workspace.scratch<SlotCells>();
  if (!cells.find(function, portable::Store, context)) return;
  const auto isInMemory = [](const Parameter& result) { return isAggregate(result.type); };
  DeadStores client{{}, cells, std::ranges::any_of(function.signature().results, isInMemory)};
  if (function.variables.isEmpty()) return void(dataflow::rewriteBackwards(function, client, context));
  const std::vector<InstructionId> before = storesToCells(function, cells);
  dataflow::rewriteBackwards(function, client, context);
  std::vector<InstructionId> gone;
  std::ranges::set_difference(before, storesToCells(function, cells), std::back_inserter(gone));
  std::vector<RegisterId> stale;
  for (const InstructionId id : gone)
    stale.push_back(cells.all()[std::countr_zero(cells.namedBy(id))].place.slot);
  std::ranges::sort(stale);
  function.variables.forEach([&](VariableNote& note) {
    if (mayReadMemory(note) && note.value.isRegister() &&
        std::ranges::binary_search(stale, cells.slotAt(note.value)))
      note = note.unknown();
  });
  forgetSlots(function, stale);
}

}  // namespace usm::passes
