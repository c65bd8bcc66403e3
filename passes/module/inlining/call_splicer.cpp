#include "passes/module/inlining/call_splicer.h"

#include <algorithm>
#include <utility>

#include "engine/ir/exceptions.h"
#include "engine/ir/source_map.h"
#include "isa/portable/builder.h"
#include "isa/portable/tail_calls.h"

namespace usm::passes {

using namespace portable;

bool matchesSignature(const Function& caller, InstructionId call, const Signature& signature) {
  const auto isSame = [](const Operand& operand, const Parameter& parameter) {
    const auto roleOf = [](Passing it) {
      return it == Passing::Environment || it == Passing::ResultAddress ? it : Passing::Plain;
    };
    return operand.type == parameter.type && roleOf(operand.passing()) == roleOf(parameter.passing);
  };
  const bool ignoresResult =
      caller.defs(call).empty() && signature.results.size() == 1 && !isAggregate(signature.results[0].type);
  const CallSite site = caller.callSiteOf(call);
  const auto arguments = caller.uses(call).subspan(1);
  const auto fixed = arguments.first(std::min<size_t>(site.fixedCount, arguments.size()));
  return site.isVariadic() == signature.isVariadic &&
         std::ranges::equal(fixed, signature.parameters, isSame) &&
         (ignoresResult || std::ranges::equal(caller.defs(call), signature.results, isSame));
}

void CallSplicer::start(Function& caller) {
  caller_ = &caller;
  nextInLayout_.assign(caller.blockCount());
  for (size_t i = 1; i < caller.layout().size(); i++)
    nextInLayout_[caller.layout()[i - 1]] = caller.layout()[i];
  labels_.assign(caller.blockCount());
}

void CallSplicer::place(BlockId added, BlockId after) {
  nextInLayout_.resize(caller_->blockCount());
  labels_.resize(caller_->blockCount());
  nextInLayout_[added] = std::exchange(nextInLayout_[after], added);
}

BlockId CallSplicer::splitAfter(BlockId block, InstructionId id) {
  const BlockId rest = caller_->splitAfter(block, id);
  place(rest, block);
  const BlockId label = std::exchange(labels_[block], {});
  labels_[rest] = label ? label : block;
  return rest;
}

Operand CallSplicer::copyToNewSlot(const Inserter& at, const Operand& address, Type type) {
  const Aggregate& aggregate = caller_->module().types[type];
  const auto number = [](uint64_t value) {
    return Operand::immediate(Type::I64, static_cast<int64_t>(value));
  };
  const Operand slot = caller_->addTemporary(Type::I64);
  at.add(StackSlot, {slot}, {number(alignUp(aggregate.size, 8)), number(std::max(aggregate.alignment, 8U))});
  if (!address.isUndefined()) at.add(Blit, {}, {slot, address, number(aggregate.size)});
  return slot;
}

// The callee's slots ended with its frame. Those at the top of its entry block dominate each exit.
void CallSplicer::markLifetimes(BlockId entry, size_t firstCopied, std::span<const Inserter> exits) {
  Function& caller = *caller_;
  markedSlots_.clear();
  for (InstructionId id(firstCopied); id.index < caller.instructionCount(); id.index++) {
    if (caller[id].opcode == LifetimeStart) markedSlots_.push_back(caller.uses(id)[0].reg());
  }
  std::ranges::sort(markedSlots_);
  for (const InstructionId id : caller.instructionsOf(entry)) {
    if (caller[id].opcode != StackSlot) continue;
    const Operand slot = caller.defs(id)[0];
    if (std::ranges::binary_search(markedSlots_, slot.reg())) continue;
    Inserter{&caller, entry, caller[id].next, caller[id].location}.add(LifetimeStart, {}, {slot});
    if (exits.size() > 1) {
      caller.remove(entry, id);
      caller.insertBefore(entry, caller[entry].first, id);
    }
    for (const Inserter& exit : exits) exit.add(LifetimeEnd, {}, {slot});
  }
}

// The copy returns to the rest of its caller. Its calls take no more of the stack than the callee's frame
// did.
void CallSplicer::undoTailCalls(const Function& callee, size_t firstCopied) {
  Function& caller = *caller_;
  for (const BlockId block : callee.layout()) {
    if (callee[callee[block].last].opcode == TailCall)
      expandTailCall(caller, copier_.copyOf(block), callee.signature().results);
  }
  for (InstructionId id(firstCopied); id.index < caller.instructionCount(); id.index++) {
    if (caller[id].opcode != Call) continue;
    CallSite site = caller.callSiteOf(id);
    if (site.tail != TailPolicy::Allowed && !callee.symbol().options.avoidsTailCalls) continue;
    site.tail = callee.symbol().options.avoidsTailCalls ? TailPolicy::Never : TailPolicy::Default;
    caller.setRecord(id, site);
  }
}

void CallSplicer::bindResults(const Inserter& at, const std::vector<Operand>& targets,
                              const Function& callee) {
  Function& caller = *caller_;
  const BlockId rest = at.block;
  std::vector<InstructionId> phis;
  for (const Operand& target : targets) {
    const Operand result = caller.addTemporary(registerTypeOf(target.type));
    phis.push_back(caller.addPhi(rest, result, 1));
    at.add(core::Copy, {caller.operandFor(target.reg())},
           {isAggregate(target.type) ? copyToNewSlot(at, result, target.type) : result});
  }
  for (const BlockId original : callee.layout()) {
    const BlockId block = copier_.copyOf(original);
    const InstructionId last = caller[block].last;
    if (caller[last].opcode != Ret) continue;
    for (size_t i = 0; i < phis.size(); i++) caller.addPhiInput(phis[i], block, caller.uses(last)[i]);
    caller.remove(block, last);
    caller.appendJump(block, rest, caller[last].location);
  }
}

void CallSplicer::splice(BlockId block, InstructionId call, const Function& callee) {
  Function& caller = *caller_;
  const std::vector<Operand> targets(caller.defs(call).begin(), caller.defs(call).end());
  const std::vector<Operand> arguments(caller.uses(call).begin() + 1, caller.uses(call).end());
  const BlockId pad = caller.callSiteOf(call).isInvoke ? landingPadOf(caller, block) : BlockId();
  if (pad) dropUnwindEdge(caller, block);
  const BlockId rest = splitAfter(block, call);
  caller.remove(block, call);
  const size_t firstCopied = caller.instructionCount();
  const size_t firstNote = caller.variables.size();
  const size_t firstHome = caller.variables.homes.size();
  copier_.copyBlocks(callee, caller);
  undoTailCalls(callee, firstCopied);
  if (SourceMap* const map = caller.module().sourceMap) {
    const auto relocate = [&](Location& location) {
      location = map->inlined(location, caller[call].location);
    };
    // One that lies too deep to have a location of its own would be taken for the caller's, if it recurses.
    const auto relocateNote = [&](VariableNote& note) {
      relocate(note.location);
      if (note.location.offset == caller[call].location.offset) note.location = {};
    };
    for (InstructionId id(firstCopied); id.index < caller.instructionCount(); id.index++)
      relocate(caller[id].location);
    for (VariableNotes::NoteId id(firstNote); id.index < caller.variables.size(); id.index++)
      relocateNote(caller.variables[id]);
    std::ranges::for_each(std::span(caller.variables.homes).subspan(firstHome), relocateNote);
  }
  const Inserter at{&caller, block, {}, caller[call].location};
  for (size_t i = 0; i < callee.parameters.size(); i++) {
    const Type type = arguments[i].type;
    const Operand value = plain(arguments[i]);
    const Operand parameter = caller.operandFor(copier_.copyOf(callee.parameters[i]).reg());
    at.add(core::Copy, {parameter}, {isAggregate(type) ? copyToNewSlot(at, value, type) : value});
  }
  Operand stack;  // what the callee's return would have restored
  for (InstructionId id(firstCopied); stack.isNone() && id.index < caller.instructionCount(); id.index++) {
    if (movesStack(caller[id].opcode)) at.add(StackSave, {stack = caller.addTemporary(Type::I64)}, {});
  }
  caller.appendJump(block, copier_.copyOf(callee.entry()), at.location);
  const Inserter afterCall{&caller, rest, caller[rest].first, caller[caller[rest].first].location};
  bindResults(afterCall, targets, callee);
  const InstructionId landing = pad ? caller[pad].first : InstructionId();
  const std::array<Inserter, 2> both{afterCall, pad ? Builder::justAfter(caller, pad, landing) : afterCall};
  const auto exits = std::span(both).first(pad ? 2 : 1);
  markLifetimes(copier_.copyOf(callee.entry()), firstCopied, exits);
  for (const Inserter& exit : exits) {
    if (!stack.isNone()) exit.add(StackRestore, {}, {stack});
  }
  copied_.clear();
  for (const BlockId original : callee.layout()) {
    place(copier_.copyOf(original), copied_.empty() ? block : copied_.back());
    copied_.push_back(copier_.copyOf(original));
  }
  if (pad) routeExceptions(pad, landing);
}

void CallSplicer::finish() {
  std::vector<BlockId> layout;
  std::vector<ReroutedEdge> rerouted;
  for (BlockId block = caller_->entry(); block; block = nextInLayout_[block]) {
    layout.push_back(block);
    if (!labels_[block]) continue;
    for (const Operand& successor : caller_->uses((*caller_)[block].last)) {
      if (successor.isBlock()) rerouted.push_back({successor.block(), labels_[block], block});
    }
  }
  caller_->editLayout() = std::move(layout);
  relabelPhis(*caller_, rerouted);
}

}  // namespace usm::passes
