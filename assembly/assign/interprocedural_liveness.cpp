// Interprocedural liveness by summaries, a bit for each byte of each register. Callees come first, and say
// what they read and what they may pass through; then callers, and say what they need after each call.
//
// Assembly has no signatures, so an unknown callee may read any argument register and a caller any result
// register. Such a guess is taken for a read if an instruction may have written the register.
#include "assembly/assign/interprocedural_liveness.h"

#include <algorithm>
#include <deque>

namespace usm::assembly {
namespace {

// Visits each routine once, in the given order, and again whenever a visit asks for it.
template <class Order, class Visit>
void iterateToFixedPoint(size_t count, const Order& order, Visit visit) {
  std::deque<RoutineId> queue(order.begin(), order.end());
  std::vector<bool> isQueued(count, true);
  while (!queue.empty()) {
    const RoutineId id = queue.front();
    queue.pop_front();
    isQueued[id.index] = false;
    visit(id, [&](RoutineId again) {
      if (!isQueued[again.index]) queue.push_back(again);
      isQueued[again.index] = true;
    });
  }
}

}  // namespace

RegisterMask Boundaries::exchanged() const {
  RegisterMask mask = 0;
  for (const auto& [call, exit] : blocks) {
    if (call) mask |= registersIn(call->reads) | call->defines | call->forgets;
    if (exit) mask |= registersIn(exit->reads);
  }
  return mask;
}

void InterproceduralLiveness::Live::add(const Live& other) {
  for (size_t reg = 0; reg < sure.size(); reg++) sure[reg] |= other.sure[reg];
  guessed |= other.guessed;
}

InterproceduralLiveness::InterproceduralLiveness(const Listing& listing, const Routines& routines,
                                                 const IdVector<RoutineId, RoutineFacts>& facts)
    : listing_(listing), routines_(routines), facts_(facts), classes_(listing) {
  summaries_.resize(routines.all.size());
  findChanges();
  for (const RoutineId id : routines.calleesFirst) {
    findOrigins(id);
    findSaves(id);
  }
  summarize();
  findLiveOuts();
  for (const RoutineId id : routines.calleesFirst) findExchanges(id);
}

RegisterMask InterproceduralLiveness::readBy(RoutineId id) const {
  return registersIn(summaries_[id].reads.sure);
}

bool InterproceduralLiveness::mayPassLinker(const Statement& transfer, RoutineId callee) const {
  if (!callee || transfer.control.isThroughLinker) return true;
  const Label& label = listing_.labels[routines_.all[callee].label];
  return label.isGlobal || listing_.statements[label.definition].section != transfer.section;
}

const Statement* InterproceduralLiveness::lastOf(RoutineId id, BlockId block) const {
  const auto instructions = routines_.all[id].instructionsOf(block);
  return instructions.empty() ? nullptr : &listing_.statements[instructions.back()];
}

bool InterproceduralLiveness::calls(RoutineId id, BlockId block) const {
  const Statement* last = lastOf(id, block);
  return last != nullptr && (last->control.flow == Flow::Call || last->control.flow == Flow::IndirectCall);
}

// A jump to a function that never returns is no CodeBlock::Exit, but it passes arguments all the same.
bool InterproceduralLiveness::leaves(RoutineId id, BlockId block) const {
  const Routine& routine = routines_.all[id];
  if (routine.blocks[block].exit != CodeBlock::Exit::None) return true;
  const Statement* last = lastOf(id, block);
  return last != nullptr && (last->control.flow == Flow::Jump || last->control.flow == Flow::Branch) &&
         std::ranges::none_of(routine.successorsOf(block), &CodeBlock::Edge::isTaken);
}

void InterproceduralLiveness::findChanges() {
  const RegisterMask partlySaved = classes_.calleeSaved & classes_.floats;
  for (const RoutineId id : routines_.calleesFirst) {
    const Routine& routine = routines_.all[id];
    Summary& summary = summaries_[id];
    RegisterMask stored = 0;
    for (const RoutineFacts::StackStep& known : facts_[id].stackSteps) {
      const Statement& statement = listing_.statements[known.statement];
      const Step& step = listing_.stepsOf(statement)[known.step];
      const bool isStore = step.kind == Step::Kind::Store;
      const MentionIndex moved = isStore ? step.right : step.result;
      if ((!isStore && step.kind != Step::Kind::Load) || moved == noMention || step.size < 8) continue;
      const RegisterMask reg = maskOf(listing_.mentionsOf(statement)[moved].reg) & classes_.calleeSaved;
      if (reg == 0) continue;
      Saving& saving = savings_[known.statement.index];
      (isStore ? saving.stores : saving.loads) |= reg;
      if (isStore) stored |= reg;
    }
    summary.changed = facts_[id].changed & classes_.tracked & ~partlySaved;
    if (!facts_[id].isSound) summary.changed |= classes_.scratch;
    for (const StatementId statement : routine.instructions) {
      summary.hasVirtuals |= hasVirtuals(listing_, statement);
      for (const Mention& mention : listing_.mentionsOf(listing_.statements[statement])) {
        if (mention.writes != 0) summary.changed |= maskOf(mention.reg) & partlySaved & ~stored;
      }
    }
    if (listing_.isFromCompiler && !facts_[id].isSound) summary.changed &= ~classes_.calleeSaved;
    summary.changed &= ~(partlySaved & stored);
    for (const CodeBlock& block : routine.blocks) {
      for (const RoutineId callee : {block.callee, block.tailCallee}) {
        if (!callee) continue;
        summaries_[callee].callers.push_back(id);
        if (callee == block.callee || !block.fallsOut)
          summaries_[callee].transfers.push_back(block.instructions.of(routine.instructions).back());
      }
    }
  }
  iterateToFixedPoint(summaries_.size(), routines_.calleesFirst, [&](RoutineId id, auto again) {
    const Summary& callee = summaries_[id];
    for (const RoutineId caller : callee.callers) {
      Summary& summary = summaries_[caller];
      const RegisterMask more = callee.changed & partlySaved & ~summary.changed;
      if (more != 0 || (callee.hasVirtuals && !summary.hasVirtuals)) again(caller);
      summary.changed |= more;
      summary.hasVirtuals |= callee.hasVirtuals;
    }
  });
}

RegisterMask InterproceduralLiveness::changedAt(const Statement& call, RoutineId callee) const {
  if (call.control.callsDescriptor) return classes_.firstResult;
  return callee ? summaries_[callee].changed : classes_.scratch;
}

// What may seem live after a call and yet holds nothing: a compiler lets a variable that has no value yet be
// anywhere, and does not say which calls never return. Argument registers are spared for the likes of mcount.
RegisterMask InterproceduralLiveness::forgottenAt(RoutineId id, BlockId block, RegisterMask changed) const {
  const auto successors = routines_.all[id].successorsOf(block);
  const bool mayNotReturn =
      !successors.empty() && std::ranges::all_of(successors, &CodeBlock::Edge::isDoubtful);
  const bool isUnknown = !routines_.all[id].blocks[block].callee;
  if (!listing_.isFromCompiler && !(mayNotReturn && isUnknown)) return 0;
  return changed & classes_.scratch & ~classes_.results & ~classes_.arguments;
}

// A register that is given a value just before an unknown call, and not used, can only be meant for it.
RegisterMask InterproceduralLiveness::setForCall(RoutineId id, BlockId block) const {
  RegisterMask unused = 0;
  for (const StatementId statement : routines_.all[id].instructionsOf(block)) {
    RegisterMask written = 0;
    RegisterMask onlyWritten = 0;
    for (const Mention& mention : listing_.mentionsOf(listing_.statements[statement])) {
      if (mention.writes == 0 || mention.bank == Bank::Special) continue;
      written |= maskOf(mention.reg);
      if (mention.length != 0 && mention.reads == 0 && !mention.isEarly) onlyWritten |= maskOf(mention.reg);
    }
    unused &= ~mentionedBy(listing_, statement);
    if (std::has_single_bit(written)) unused |= onlyWritten;
  }
  return unused & classes_.scratch & ~classes_.arguments & ~classes_.results;
}

void InterproceduralLiveness::guess(Live& live, RegisterMask candidates, const Origins& origins,
                                    bool isCall) const {
  const RegisterMask lowByte = isCall ? classes_.lowByteArguments : 0;
  const RegisterMask sure = candidates & (origins.written | (origins.returned & ~lowByte));
  for (const MachineRegister reg : RegistersIn{sure}) {
    live.sure[reg] |= (maskOf(reg) & lowByte) != 0 ? 1 : classes_.wholeOf(reg);
  }
  live.guessed |= candidates & origins.held & ~sure & ~(isCall ? 0 : classes_.lowByteArguments);
}

InterproceduralLiveness::Live InterproceduralLiveness::readsOfCallee(RoutineId id, BlockId block,
                                                                     RoutineId callee,
                                                                     const Origins& origins) const {
  Live live;
  if (callee) {
    live.sure = summaries_[callee].reads.sure;
    guess(live, summaries_[callee].reads.guessed, origins, true);
    if (routines_.all[callee].obstacle.empty()) return live;
    if (!listing_.isFromCompiler) guess(live, classes_.tracked, {.written = origins.written}, false);
  }
  const Statement* last = lastOf(id, block);
  guess(live, last->control.callsDescriptor ? classes_.firstResult : classes_.arguments, origins,
        !last->control.callsDescriptor);
  if (last->control.callsDescriptor) return live;
  for (const MachineRegister reg : RegistersIn{setForCall(id, block)}) live.sure[reg] = classes_.wholeOf(reg);
  return live;
}

// What is needed before a call because it is needed after it. An unknown callee might preserve anything.
InterproceduralLiveness::Live InterproceduralLiveness::passedBy(RoutineId callee, RegisterMask changed,
                                                                const Live& after) const {
  Live live = after;
  const bool isKnown = callee && routines_.all[callee].obstacle.empty();
  for (const MachineRegister reg : RegistersIn{changed & classes_.scratch}) {
    const bool isResult = (maskOf(reg) & classes_.results) != 0;
    const ByteMask passes = isKnown ? summaries_[callee].passes[reg] : isResult ? 0 : ~ByteMask{0};
    live.sure[reg] &= passes;
    if (!isKnown || passes == 0) live.guessed &= ~maskOf(reg);
  }
  return live;
}

InterproceduralLiveness::Live InterproceduralLiveness::liveAtReturn(RoutineId id, BlockId block,
                                                                    Goal goal) const {
  Live live;
  const Routine& routine = routines_.all[id];
  if (goal == Goal::Reads || routine.blocks[block].exit == CodeBlock::Exit::None) return live;
  if (goal == Goal::Passes) {
    live.sure.fill(~ByteMask{0});
    return live;
  }
  const Summary& summary = summaries_[id];
  live.sure = summary.liveOut.sure;
  Origins origins = summary.atEnd[block];
  if (routine.blocks[block].exit != CodeBlock::Exit::Return) origins.held |= classes_.results;
  guess(live, summary.liveOut.guessed | (routine.followsConvention ? classes_.results : 0), origins, false);
  if (routine.blocks[block].tailCallee && routine.followsConvention) live.guessed |= classes_.results;
  return live;
}

InterproceduralLiveness::Live InterproceduralLiveness::liveAtExit(RoutineId id, BlockId block,
                                                                  Goal goal) const {
  const CodeBlock& code = routines_.all[id].blocks[block];
  const Live after = liveAtReturn(id, block, goal);
  if (code.exit == CodeBlock::Exit::Return) return after;
  Live live = passedBy(code.tailCallee, changedAt({}, code.tailCallee), after);
  if (goal != Goal::Passes) live.add(readsOfCallee(id, block, code.tailCallee, summaries_[id].atEnd[block]));
  live.guessed &=
      summaries_[id].atEnd[block].held & ~(code.tailCallee ? classes_.lowByteArguments & after.guessed : 0);
  return live;
}

InterproceduralLiveness::Live InterproceduralLiveness::liveAfter(
    RoutineId id, BlockId block, Goal goal, const IdVector<BlockId, Live>& liveIn) const {
  Live live = leaves(id, block) ? liveAtExit(id, block, goal) : Live();
  for (const CodeBlock::Edge& edge : routines_.all[id].successorsOf(block)) live.add(liveIn[edge.to]);
  return live;
}

InterproceduralLiveness::Live InterproceduralLiveness::liveAfterCall(RoutineId id, BlockId block,
                                                                     Live after) const {
  const RegisterMask changed = changedAt(*lastOf(id, block), routines_.all[id].blocks[block].callee);
  for (const MachineRegister reg : RegistersIn{forgottenAt(id, block, changed)}) after.sure[reg] = 0;
  return after;
}

IdVector<BlockId, InterproceduralLiveness::Live> InterproceduralLiveness::solve(RoutineId id,
                                                                                Goal goal) const {
  const Routine& routine = routines_.all[id];
  IdVector<BlockId, Live> liveIn;
  liveIn.resize(routine.blocks.size());
  RegisterMask reloaded = 0;  // saved, restored and then read
  for (bool isChanging = true; std::exchange(isChanging, false);) {
    for (size_t i = routine.blocks.size(); i-- > 0;) {
      const BlockId block(i);
      Live live = liveAfter(id, block, goal, liveIn);
      if (calls(id, block)) {
        const RoutineId callee = routine.blocks[block].callee;
        live = passedBy(callee, changedAt(*lastOf(id, block), callee), liveAfterCall(id, block, live));
        if (goal != Goal::Passes)
          live.add(readsOfCallee(id, block, callee, summaries_[id].beforeCall[block]));
      }
      const auto instructions = routine.instructionsOf(block);
      for (auto at = instructions.rbegin(); at != instructions.rend(); ++at) {
        const auto mentions = listing_.mentionsOf(listing_.statements[*at]);
        const auto found = goal == Goal::Reads ? savings_.find(at->index) : savings_.end();
        const Saving saving = found == savings_.end() ? Saving() : found->second;
        if (saving.restores != 0) reloaded |= saving.restores & registersIn(live.sure);
        for (const Mention& mention : mentions) {
          if ((maskOf(mention.reg) & classes_.tracked) != 0) live.sure[mention.reg] &= ~mention.writes;
        }
        for (const Mention& mention : mentions) {
          if (goal != Goal::Passes && (maskOf(mention.reg) & classes_.tracked & ~saving.saves) != 0)
            live.sure[mention.reg] |= mention.reads;
        }
      }
      if (live == liveIn[block]) continue;
      liveIn[block] = live;
      isChanging = true;
    }
  }
  for (const MachineRegister reg : RegistersIn{reloaded}) liveIn[BlockId(0)].sure[reg] |= preservedBytes;
  return liveIn;
}

void InterproceduralLiveness::summarize() {
  iterateToFixedPoint(summaries_.size(), routines_.calleesFirst, [&](RoutineId id, auto again) {
    Summary& summary = summaries_[id];
    Live reads = solve(id, Goal::Reads)[BlockId(0)];
    for (const MachineRegister reg : RegistersIn{~summary.trustedLiveIn}) reads.sure[reg] = 0;
    const RegisterBytes passes =
        summary.callers.empty() ? summary.passes : solve(id, Goal::Passes)[BlockId(0)].sure;
    if (reads == summary.reads && passes == summary.passes) return;
    summary.reads = reads;
    summary.passes = passes;
    for (const RoutineId caller : summary.callers) again(caller);
  });
}

void InterproceduralLiveness::findLiveOuts() {
  // Code that cannot be followed may rely on anything.
  std::vector<bool> isCalledBlindly(listing_.labels.size());
  const auto note = [&](StatementId id) {
    if (const LabelId target = listing_.statements[id].label) isCalledBlindly[target.index] = true;
  };
  if (!listing_.isFromCompiler) std::ranges::for_each(routines_.deadInstructions, note);
  for (const Routine& routine : routines_.all) {
    if (!routine.obstacle.empty()) std::ranges::for_each(routine.instructions, note);
  }
  for (const RoutineId id : routines_.calleesFirst) {
    if (!isCalledBlindly[routines_.all[id].label.index]) continue;
    const RegisterMask junk = listing_.isFromCompiler ? summaries_[id].changed & ~classes_.results : 0;
    for (const MachineRegister reg : RegistersIn{classes_.tracked & ~junk})
      summaries_[id].liveOut.sure[reg] =
          (maskOf(reg) & classes_.calleeSaved) != 0 ? 0 : classes_.wholeOf(reg);
  }

  const std::vector<RoutineId> callersFirst(routines_.calleesFirst.rbegin(), routines_.calleesFirst.rend());
  iterateToFixedPoint(summaries_.size(), callersFirst, [&](RoutineId id, auto again) {
    const Routine& routine = routines_.all[id];
    const auto rely = [&](RoutineId callee, const Live& live) {
      const Live before = summaries_[callee].liveOut;
      summaries_[callee].liveOut.add(live);
      if (!(before == summaries_[callee].liveOut)) again(callee);
    };
    const IdVector<BlockId, Live> liveIn = solve(id, Goal::Liveness);
    for (BlockId block(0); block.index < routine.blocks.size(); block.index++) {
      const CodeBlock& code = routine.blocks[block];
      if (code.callee)
        rely(code.callee, liveAfterCall(id, block, liveAfter(id, block, Goal::Liveness, liveIn)));
      if (code.tailCallee) rely(code.tailCallee, liveAtReturn(id, block, Goal::Liveness));
    }
  });
}

Boundaries InterproceduralLiveness::boundariesOf(RoutineId id) const {
  const Routine& routine = routines_.all[id];
  const Summary& summary = summaries_[id];
  Boundaries boundaries;
  for (const MachineRegister reg : RegistersIn{classes_.tracked}) {
    const bool isGiven = (maskOf(reg) & (classes_.arguments | classes_.calleeSaved)) != 0;
    const ByteMask given = (maskOf(reg) & classes_.lowByteArguments) != 0 ? 1 : classes_.wholeOf(reg);
    boundaries.arrives[reg] = (isGiven ? given : 0) | summary.reads.sure[reg] | summary.liveOut.sure[reg];
  }
  const IdVector<BlockId, Live> liveIn = solve(id, Goal::Liveness);
  boundaries.blocks.resize(routine.blocks.size());
  for (BlockId block(0); block.index < routine.blocks.size(); block.index++) {
    const CodeBlock& code = routine.blocks[block];
    if (leaves(id, block)) {
      Live live = liveAtExit(id, block, Goal::Liveness);
      const RegisterMask onlyKept = classes_.calleeSaved & ~(code.tailCallee ? readBy(code.tailCallee) : 0);
      for (const MachineRegister reg : RegistersIn{onlyKept}) live.sure[reg] &= ~preservedBytes;
      const bool returns = code.exit != CodeBlock::Exit::None;
      boundaries.blocks[block].exit = {live.sure, live.guessed,
                                       classes_.calleeSaved & ~(returns ? 0 : summary.atEnd[block].released)};
    }
    if (!calls(id, block)) continue;
    const RegisterMask changed = changedAt(*lastOf(id, block), code.callee);
    Live after = liveAfterCall(id, block, liveAfter(id, block, Goal::Liveness, liveIn));
    for (const MachineRegister reg : RegistersIn{changed & classes_.calleeSaved})
      after.sure[reg] |= preservedBytes;
    const RegisterMask survives = registersIn(after.sure) & ~changed;
    for (const MachineRegister reg : RegistersIn{~changed}) after.sure[reg] = 0;
    after.guessed &= code.callee ? changed : changed & classes_.results;
    const RegisterMask defines = registersIn(after.sure) | after.guessed;
    Live live = passedBy(code.callee, changed, after);
    live.add(readsOfCallee(id, block, code.callee, summary.beforeCall[block]));
    // An exception may unwind through the call.
    const RegisterMask keeps = classes_.calleeSaved & ~summary.beforeCall[block].released;
    boundaries.blocks[block].call = {live.sure, live.guessed, keeps, defines, changed & ~defines, survives};
  }
  return boundaries;
}

void InterproceduralLiveness::findExchanges(RoutineId id) {
  const Routine& routine = routines_.all[id];
  const auto note = [&](RegisterMask mask, StatementId at) {
    for (const MachineRegister reg : RegistersIn{mask & ~classes_.arguments & ~classes_.results}) {
      if (!exchangedAt_[reg]) exchangedAt_[reg] = at;
    }
  };
  if (routine.followsConvention) {
    note(readBy(id) | (summaries_[id].changed & classes_.calleeSaved),
         listing_.labels[routine.label].definition);
  }
  const IdVector<BlockId, Live> liveIn = solve(id, Goal::Liveness);
  for (BlockId block(0); block.index < routine.blocks.size(); block.index++) {
    const CodeBlock& code = routine.blocks[block];
    const bool isCall = calls(id, block);
    if (!isCall && (!leaves(id, block) || code.exit == CodeBlock::Exit::Return)) continue;
    const RoutineId callee = isCall ? code.callee : code.tailCallee;
    const Statement& last = *lastOf(id, block);
    Live live = liveAfter(id, block, Goal::Liveness, liveIn);
    if (isCall) live = liveAfterCall(id, block, live);
    if (last.control.callsDescriptor) continue;
    const RegisterMask busy = registersIn(live.sure) | (callee ? readBy(callee) : setForCall(id, block));
    if (mayPassLinker(last, callee)) crossesLinker_ |= busy;
    if (callee) continue;
    const bool hasOtherWays = !isCall && !routine.successorsOf(block).empty();
    const RegisterMask given = hasOtherWays ? registersIn(liveAtExit(id, block, Goal::Liveness).sure) : busy;
    note(given & classes_.scratch, routine.instructionsOf(block).back());
  }
}

}  // namespace usm::assembly
