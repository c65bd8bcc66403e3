#include "passes/module/inlining/call_splicer.h"

#include <algorithm>
#include <utility>

#include "engine/ir/source_map.h"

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
  return !caller.callSiteOf(call).isVariadic() &&
         std::ranges::equal(caller.uses(call).subspan(1), signature.parameters, isSame) &&
         (ignoresResult || std::ranges::equal(caller.defs(call), signature.results, isSame));
}

void CallSplicer::start(Function& caller) {
  caller_ = &caller;
  nextInLayout_.assign(caller.blockCount());
  for (size_t i = 1; i < caller.layout().size(); i++)
    nextInLayout_[caller.layout()[i - 1]] = caller.layout()[i];
  isSplit_.assign(caller.blockCount());
  rerouted_.clear();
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

// The callee's slots ended with its frame. Those of its entry block dominate the place where that was.
void CallSplicer::markLifetimes(BlockId entry, size_t firstCopied, const Inserter& afterCall) {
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
    afterCall.add(LifetimeEnd, {}, {slot});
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
  const BlockId rest = caller.splitAfter(block, call);
  caller.remove(block, call);
  if (std::exchange(isSplit_[block], 1) == 0) {
    for (const Operand& successor : caller.uses(caller[rest].last)) {
      if (successor.isBlock()) rerouted_.push_back({successor.block(), block, rest});
    }
  }
  const size_t firstCopied = caller.instructionCount();
  copier_.copyBlocks(callee, caller);
  if (SourceMap* const map = caller.module().sourceMap) {
    for (InstructionId id(firstCopied); id.index < caller.instructionCount(); id.index++)
      caller[id].location = map->inlined(caller[id].location, callee.symbol().name, caller[call].location);
  }
  const Inserter at{&caller, block, {}, caller[call].location};
  for (size_t i = 0; i < arguments.size(); i++) {
    const Type type = arguments[i].type;
    const Operand value = arguments[i].withType(registerTypeOf(type)).withDetail(Operand::noDetail);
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
  markLifetimes(copier_.copyOf(callee.entry()), firstCopied, afterCall);
  if (!stack.isNone()) afterCall.add(StackRestore, {}, {stack});
  nextInLayout_.resize(caller.blockCount());
  isSplit_.resize(caller.blockCount());
  const auto placeAfterCall = [&](BlockId added) {
    nextInLayout_[added] = std::exchange(nextInLayout_[block], added);
  };
  placeAfterCall(rest);
  for (auto it = callee.layout().rbegin(); it != callee.layout().rend(); ++it) placeAfterCall(copyOf(*it));
}

void CallSplicer::finish() {
  std::vector<BlockId> layout;
  for (BlockId block = caller_->entry(); block; block = nextInLayout_[block]) layout.push_back(block);
  caller_->editLayout() = std::move(layout);
  relabelPhis(*caller_, rerouted_);
}

}  // namespace usm::passes
