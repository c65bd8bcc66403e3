// The forward part of InterproceduralLiveness: where the registers' values come from, and which stores are
// saves.
#include <algorithm>
#include <set>

#include "assembly/assign/interprocedural_liveness.h"
#include "engine/support/characters.h"

namespace usm::assembly {
namespace {

// gcc numbers its nested functions, which take a static chain: `inner.0`.
bool seemsNested(std::string_view name) {
  const size_t dot = name.find('.', 1);
  return dot != std::string_view::npos && dot + 1 < name.size() && isDigit(name[dot + 1]);
}

// A compiler pushes any register to align the stack, so a store proves nothing.
RegisterMask usedBy(const Listing& listing, const Statement& statement) {
  const auto mentions = listing.mentionsOf(statement);
  RegisterMask used = 0;
  for (const Mention& mention : mentions) {
    if ((mention.reads & 1) != 0) used |= maskOf(mention.reg);
  }
  for (const Step& step : listing.stepsOf(statement)) {
    if (step.kind == Step::Kind::Store && step.right != noMention) used &= ~maskOf(mentions[step.right].reg);
  }
  return used;
}

}  // namespace

void InterproceduralLiveness::advance(Origins& origins, StatementId id) const {
  for (const Mention& mention : listing_.mentionsOf(listing_.statements[id])) {
    if (mention.writes == 0 || isUpperClear(mention)) continue;
    origins.written |= maskOf(mention.reg) & classes_.tracked;
    origins.released |= maskOf(mention.reg);
  }
  if (const auto found = savings_.find(id.index); found != savings_.end()) {
    origins.released = (origins.released | found->second.stores) & ~found->second.loads;
  }
}

void InterproceduralLiveness::advanceOverCall(Origins& origins, const CodeBlock& block,
                                              const Statement& call) const {
  const RegisterMask changed = changedAt(call, block.callee);
  const bool isPrivate =
      block.callee && !listing_.isFromCompiler && !routines_.all[block.callee].followsConvention;
  // Nobody can know what a routine with virtual registers leaves alone, so what was written is stale.
  if (block.callee && summaries_[block.callee].hasVirtuals) {
    origins.held |= origins.written | origins.returned;
    origins.written &= classes_.calleeSaved;
    origins.returned = 0;
  }
  origins.held = (origins.held & ~changed) | (changed & classes_.results & ~classes_.firstResult);
  origins.written = (origins.written & ~changed) | (isPrivate ? changed : changed & classes_.calleeSaved);
  origins.returned |= changed & classes_.firstResult;
  origins.released |= changed;
}

void InterproceduralLiveness::findOrigins(RoutineId id) {
  const Routine& routine = routines_.all[id];
  Summary& summary = summaries_[id];
  summary.beforeCall.resize(routine.blocks.size());
  summary.atEnd.resize(routine.blocks.size());
  IdVector<BlockId, Origins> atStart;
  atStart.resize(routine.blocks.size());
  atStart[BlockId(0)].held = classes_.arguments;
  for (bool isChanging = true; std::exchange(isChanging, false);) {
    for (BlockId block(0); block.index < routine.blocks.size(); block.index++) {
      Origins origins = atStart[block];
      for (const StatementId statement : routine.instructionsOf(block)) advance(origins, statement);
      summary.beforeCall[block] = origins;
      if (calls(id, block)) advanceOverCall(origins, routine.blocks[block], *lastOf(id, block));
      summary.atEnd[block] = origins;
      for (const CodeBlock::Edge& edge : routine.successorsOf(block)) {
        const Origins old = atStart[edge.to];
        atStart[edge.to] = {old.held | origins.held, old.written | origins.written,
                            old.returned | origins.returned, old.released | origins.released};
        isChanging |= edge.to <= block && !(old == atStart[edge.to]);
      }
    }
  }

  // In a compiler's code, a read that only some paths leave undefined is of a variable with no value yet.
  const bool mayBeAccident = listing_.isFromCompiler && !seemsNested(listing_.labels[routine.label].name);
  summary.trustedLiveIn = mayBeAccident ? classes_.arguments : classes_.tracked;
  for (BlockId block(0); block.index < routine.blocks.size(); block.index++) {
    Origins origins = atStart[block];
    for (const StatementId statement : routine.instructionsOf(block)) {
      summary.trustedLiveIn |=
          usedBy(listing_, listing_.statements[statement]) & ~origins.written & ~origins.released;
      if (const auto found = savings_.find(statement.index); found != savings_.end())
        found->second.saves = found->second.stores & ~origins.written;
      advance(origins, statement);
    }
  }
}

// Of the stores of registers that nothing has written yet, the saves are those that are loaded back.
void InterproceduralLiveness::findSaves(RoutineId id) {
  struct Transfer {
    Saving* saving;
    std::pair<RegisterMask, int64_t> slot;
    bool isStore;
  };
  std::vector<Transfer> transfers;
  std::set<std::pair<RegisterMask, int64_t>> stored;
  std::set<std::pair<RegisterMask, int64_t>> loaded;
  for (const RoutineFacts::StackStep& known : facts_[id].stackSteps) {
    const auto found = savings_.find(known.statement.index);
    if (found == savings_.end()) continue;
    const Statement& statement = listing_.statements[known.statement];
    const Step& step = listing_.stepsOf(statement)[known.step];
    const bool isStore = step.kind == Step::Kind::Store;
    const MentionIndex moved = isStore ? step.right : step.result;
    if ((!isStore && step.kind != Step::Kind::Load) || moved == noMention) continue;
    const std::pair slot(maskOf(listing_.mentionsOf(statement)[moved].reg), known.offset + step.constant);
    if ((slot.first & (isStore ? found->second.saves : found->second.loads)) == 0) continue;
    transfers.push_back({&found->second, slot, isStore});
    (isStore ? stored : loaded).insert(slot);
  }
  for (const Transfer& transfer : transfers) {
    if (!transfer.isStore && stored.contains(transfer.slot)) transfer.saving->restores |= transfer.slot.first;
    if (transfer.isStore && !loaded.contains(transfer.slot) && routines_.all[id].returns)
      transfer.saving->saves &= ~transfer.slot.first;
  }
}

}  // namespace usm::assembly
