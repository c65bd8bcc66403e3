// Inlining at an invoke. The callee's frame is gone, so the personality sees one frame where it saw two:
// - each of the callee's pads also gets the clauses of the outer pad, after its own;
// - `resume` jumps to the outer pad's code, with the selector that the inner pad was given;
// - a call that may throw becomes an invoke, with a copy of the outer pad's clauses.
#include <algorithm>
#include <set>

#include "passes/analysis/unwinding.h"
#include "passes/module/inlining/call_splicer.h"

namespace usm::passes {

void CallSplicer::addClauses(InstructionId inner, InstructionId outer) {
  Function& caller = *caller_;
  std::set<std::pair<uint32_t, int64_t>> caught;
  bool cleansUp = false;
  for (const Clause clause : Clauses(caller, inner)) {
    if (clause.catchesAll()) return;
    if (clause.kind == Clause::Kind::Catch) caught.emplace(clause.types[0].id, clause.types[0].value);
    cleansUp |= clause.kind == Clause::Kind::Cleanup;
  }
  std::vector<Operand> uses(caller.uses(inner).begin(), caller.uses(inner).end());
  for (const Clause clause : Clauses(caller, outer)) {
    const bool isRepeated = clause.kind == Clause::Kind::Cleanup
                                ? cleansUp
                                : clause.kind == Clause::Kind::Catch && !clause.catchesAll() &&
                                      caught.contains({clause.types[0].id, clause.types[0].value});
    if (isRepeated) continue;
    uses.push_back(clause.marker());
    uses.insert(uses.end(), clause.types.begin(), clause.types.end());
  }
  caller.setOperands(inner, {caller.defs(inner)[0], caller.defs(inner)[1]}, uses);
}

// The outer pad becomes an ordinary block, whose phis take the place of its landing.
void CallSplicer::routeExceptions(BlockId handler, InstructionId landing) {
  Function& caller = *caller_;
  const std::array phis{caller.addPhi(handler, caller.defs(landing)[0], 1),
                        caller.addPhi(handler, caller.defs(landing)[1], 1)};
  caller.remove(handler, landing);
  const auto leave = [&](BlockId from, Operand exception, Operand selector, Location location) {
    caller.addPhiInput(phis[0], from, exception);
    caller.addPhiInput(phis[1], from, selector);
    caller.appendJump(from, handler, location);
  };
  for (size_t i = 0, count = copied_.size(); i < count; i++) {
    const BlockId block = copied_[i];
    if (caller[caller[block].first].opcode == core::Landing) addClauses(caller[block].first, landing);
    if (const InstructionId last = caller[block].last; caller[last].opcode == portable::Resume) {
      caller.remove(block, last);
      leave(block, caller.uses(last)[0], caller.uses(last)[1], caller[last].location);
    }
    for (InstructionId id = caller[block].last; id; id = caller[id].previous) {
      if (!isUnguardedCall(caller, id)) continue;
      const BlockId normal = copied_.emplace_back(splitAfter(block, id));
      const BlockId pad = caller.addBlock();
      place(pad, normal);
      const InstructionId own = caller.clone(caller, landing);
      for (Operand& def : caller.defs(own)) def = caller.addTemporary(def.type);
      caller.insertBefore(pad, {}, own);
      leave(pad, caller.defs(own)[0], caller.defs(own)[1], caller[own].location);
      makeInvoke(caller, block, normal, pad);
    }
  }
}

}  // namespace usm::passes
