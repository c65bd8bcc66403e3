// Undefined bytes spread as in Valgrind's Memcheck (Seward and Nethercote, 2005): copying them is no fault,
// and the result of using them is undefined in turn. Otherwise a sum that starts undefined would seem sound
// from its loop's second round on, and so to be undefined on only some paths.
#include "assembly/analysis/abstract_machine.h"

#include <algorithm>
#include <unordered_map>

namespace usm::assembly {
namespace {

using Kind = Step::Kind;
using Use = Mention::Use;

// Later virtual registers share the last place, whose value is never known.
constexpr size_t unfollowedSlot = 255;

template <class Operation>
Residues combine(Residues left, Residues right, Operation operation) {
  Residues result = 0;
  for (unsigned a = left; a != 0 && result != anyResidue; a &= a - 1) {
    for (unsigned b = right; b != 0; b &= b - 1) {
      result |= static_cast<Residues>(
          1U << (operation(std::countr_zero(a), std::countr_zero(b)) & (stackAlignment - 1)));
    }
  }
  return result;
}

Value sumOf(const Value& left, const Value& right, int sign) {
  if (right.base == Value::Constant) return left.plus(int64_t{sign} * right.offset);
  if (left.base == Value::Constant && sign > 0) return right.plus(left.offset);
  if (sign < 0 && left.base != Value::Unknown && left.base == right.base) {
    return Value::constant(int64_t{left.offset} - right.offset);
  }
  if (left.residues == anyResidue || right.residues == anyResidue) return {};
  return {.residues = combine(left.residues, right.residues, [&](int a, int b) { return a + sign * b; }),
          .followsEntryAlignment = left.followsEntryAlignment || right.followsEntryAlignment};
}

template <class Operation>
Value applyBitwise(const Value& operand, Operation operation) {
  if (operand.base == Value::Constant)
    return Value::constant(static_cast<int64_t>(operation(operand.offset)));
  return {.residues = combine(operand.residues, 1, [&](int a, int) { return operation(a); })};
}

Undefined spread(Undefined undefined) {
  undefined.must = undefined.must != 0 ? ~ByteMask{0} : 0;
  undefined.may = undefined.may != 0 ? ~ByteMask{0} : 0;
  return undefined;
}

}  // namespace

AbstractMachine::AbstractMachine(const Listing& listing)
    : listing_(listing),
      file_(*listing.registers),
      conventions_(listing.syntax->conventions),
      entryStack_(Value::entryOf(file_.stackPointer)),
      arguments_(file_.cConvention().argumentMask() | conventions_.hiddenArguments) {
  slots_.reserve(listing.mentions.size());
  for (const Mention& mention : listing.mentions) slots_.push_back(mention.reg);
}

ByteMask AbstractMachine::allBytesOf(size_t reg) const {
  if (reg == conventions_.flags) return conventions_.allFlags;
  return lowBytes(file_.bankOf(static_cast<MachineRegister>(reg)) == Bank::Float ? conventions_.vectorBytes
                                                                                 : generalSize);
}

MachineState AbstractMachine::start(const Routine& routine) {
  MachineState state;
  const RegisterMask defined =
      arguments_ | conventions_.alwaysDefined | maskOf(file_.stackPointer) | maskOf(conventions_.link);
  for (size_t i = 0; i < file_.registers.size(); i++) {
    const auto reg = static_cast<MachineRegister>(i);
    ByteMask bytes = (maskOf(reg) & defined) != 0 ? 0 : allBytesOf(reg);
    if ((maskOf(reg) & conventions_.lowByteArguments) != 0) bytes = allBytesOf(reg) & ~1U;
    state.registers.push_back(Value::entryOf(reg));
    state.registers.back().undefined = {bytes, bytes, {}, reg};
  }
  // The kernel starts a process with an aligned stack and no return address.
  const int pushed = listing_.labels[routine.label].name == "_start" ? 0 : returnAddressBytes();
  state.registers[file_.stackPointer].residues = static_cast<Residues>(1U << pushed);
  state.registers[file_.stackPointer].followsEntryAlignment = true;
  if (pushed != 0) state.cells.push_back({entryStack_.base, 0, 8, {Value::ReturnAddress}});

  std::unordered_map<std::string_view, uint8_t> virtuals;
  for (const StatementId id : routine.instructions) {
    const Statement& statement = listing_.statements[id];
    for (size_t i = statement.mentions.first; i < statement.mentions.first + statement.mentions.count; i++) {
      const Mention& mention = listing_.mentions[i];
      if (!mention.isVirtual()) continue;
      const size_t slot = std::min(state.registers.size(), unfollowedSlot);
      slots_[i] = virtuals.try_emplace(mention.virtualName(statement.text), slot).first->second;
      if (slots_[i] != state.registers.size()) continue;
      const ByteMask bytes = slot == unfollowedSlot ? 0 : ~ByteMask{0};
      state.registers.push_back({.undefined = {bytes, bytes}});
    }
  }
  touched = 0;
  touchesFlags = false;
  return state;
}

Value AbstractMachine::valueOf(const Statement& statement, MentionIndex index,
                               const MachineState& state) const {
  return index == noMention ? Value::constant(0) : state.registers[slotOf(statement, index)];
}

// Gives what the use does to the instruction's results.
Undefined AbstractMachine::noteUse(StatementId id, const Mention& mention, Value& value,
                                   const Undefined& undefined) {
  // Byte arithmetic is often done on 32 bits, whose upper ones nobody looks at.
  const bool hasSoundLowPart = (undefined.must & mention.reads & -mention.reads) == 0;
  if (mention.use == Use::LowToHigh && mention.reads <= lowBytes(4) && hasSoundLowPart && !value.isEntry() &&
      ((undefined.may & 1) == 0 || listing_.isFromCompiler)) {
    Undefined upper = undefined;
    upper.must |= -upper.must;
    upper.may |= -upper.may;
    upper.isComputed = true;
    return upper;
  }
  // Compilers also compute in lanes that they will not look at.
  if (mention.bank == Bank::Float && listing_.isFromCompiler && undefined.may != mention.reads) return {};
  if (listener != nullptr && !undefined.isReported) listener->onUndefinedUse(id, mention, undefined, {});
  value.undefined.isReported = true;
  Undefined result = mention.use == Use::Address ? Undefined() : spread(undefined);
  result.isReported = true;
  return result;
}

// Gives the undefined bytes of the results that no step describes.
Undefined AbstractMachine::readInputs(StatementId id, MachineState& state) {
  const Statement& statement = listing_.statements[id];
  const auto mentions = listing_.mentionsOf(statement);
  const auto steps = listing_.stepsOf(statement);
  Undefined used;
  Undefined moved;
  ByteMask allMust = ~ByteMask{0};
  bool hasSoundInput = false;
  for (size_t i = 0; i < mentions.size(); i++) {
    const Mention& mention = mentions[i];
    if (mention.reads == 0) continue;
    Value& value = state.registers[slotOf(statement, i)];
    if ((value.undefined.may & mention.reads) == 0) {
      hasSoundInput = true;
      continue;
    }
    Undefined undefined = value.undefined.within(mention.reads);
    if (!steps.empty() && steps[0].kind == Kind::And && steps[0].left == i) {
      undefined = undefined.within(bytesKeptBy(steps[0].constant));
    }
    if (mention.use == Use::Moved) {
      hasSoundInput |= undefined.may != mention.reads;
      if (undefined.must != mention.reads) allMust = 0;
      moved.include(undefined);
    } else if (undefined.may != 0 &&
               (statement.control.flow != Flow::Return || statement.control.address != i)) {
      used.include(noteUse(id, mention, value, undefined));
    }
  }
  if (moved.may == 0 || hasSoundInput || std::ranges::count(steps, Kind::Load, &Step::kind) != 0) return used;
  moved.must = allMust;
  moved.may = ~ByteMask{0};
  used.include(moved);
  return used;
}

Value AbstractMachine::compute(StatementId id, const Step& step, const MachineState& state) const {
  const Statement& statement = listing_.statements[id];
  const Value left = valueOf(statement, step.left, state);
  const auto constant = static_cast<uint64_t>(step.constant);
  Value result;
  switch (step.kind) {
    case Kind::Load: return step.isInexact ? Value() : state.load(left.plus(step.constant), step.size);
    case Kind::Copy: result = left; break;
    case Kind::Add:
      if (!step.isInexact) result = sumOf(left, valueOf(statement, step.right, state), 1).plus(step.constant);
      break;
    case Kind::Subtract: result = sumOf(left, valueOf(statement, step.right, state), -1); break;
    case Kind::And: result = applyBitwise(left, [&](uint64_t a) { return a & constant; }); break;
    case Kind::ShiftLeft:
      result = applyBitwise(left, [&](uint64_t a) { return a << (constant & 63); });
      break;
    case Kind::Insert16:
      result = applyBitwise(left, [&](uint64_t a) {
        return (a & ~(uint64_t{0xFFFF} << step.shift)) | (constant & 0xFFFF) << step.shift;
      });
      break;
    case Kind::Compare:
    case Kind::Store: break;
  }
  const bool fits =
      step.size == 4 && result.base == Value::Constant && (result.offset >= 0 || step.extendsSign);
  if (step.size < 8 && !fits) result = {.residues = result.residues};
  if (result.base == Value::Unknown && step.size == 8 && isOnStack(left) &&
      (step.kind == Kind::And || step.kind == Kind::Subtract)) {
    result.base = Value::anchorAt(id, false);
  }
  result.undefined = step.kind == Kind::Copy ? left.undefined.within(lowBytes(step.size)) : Undefined();
  return result;
}

// A variable whose address is about may be changed by any store or call. A saved register is not.
void AbstractMachine::forgetExposedCells(MachineState& state) const {
  if (!state.isFrameExposed) return;
  std::erase_if(state.cells, [&](const MachineState::Cell& cell) {
    const Value& value = cell.value;
    if (value.base == Value::ReturnAddress || isOnStack(value)) return false;
    return !value.isEntry() ||
           (maskOf(value.entryRegister()) & (preserved() | maskOf(conventions_.link))) == 0;
  });
  for (MachineState::Cell& cell : state.cells) cell.value.undefined = {};
}

void AbstractMachine::store(StatementId id, const Step& step, MachineState& state) {
  const Statement& statement = listing_.statements[id];
  const Value address = valueOf(statement, step.left, state).plus(step.constant);
  Value data = step.right == noMention ? Value() : valueOf(statement, step.right, state);
  data.undefined = data.undefined.within(lowBytes(step.size));
  state.isFrameExposed |= isOnStack(data) || (step.isInexact && isOnStack(address));
  if (step.isInexact || !isOnStack(address)) {
    if (listener != nullptr && data.undefined.may != 0 && data.undefined.isComputed &&
        !data.undefined.isReported && !listing_.isFromCompiler) {
      listener->onUndefinedUse(id, listing_.mentionsOf(statement)[step.right], data.undefined, {});
    }
    return forgetExposedCells(state);
  }
  state.forget(address, step.size);
  const bool hasIdentity = step.size >= 8 && data.base > Value::Constant;
  if (listener != nullptr) {
    if (hasIdentity && data.isEntry() && data.offset == 0) listener->onSave(data.entryRegister());
    listener->onStackWrite(address, step.size);
  }
  const size_t room = hasIdentity && data.offset == 0 ? MachineState::cellLimit : MachineState::cellLimit / 2;
  if ((hasIdentity || data.undefined.may != 0) && state.cells.size() < room) {
    state.cells.push_back({address.base, address.offset, step.size, data});
  }
}

void AbstractMachine::write(StatementId id, size_t index, Value value, MachineState& state) {
  const Statement& statement = listing_.statements[id];
  const Mention& mention = listing_.mentionsOf(statement)[index];
  const size_t slot = slotOf(statement, index);
  if (slot == unfollowedSlot) return;
  Value& reg = state.registers[slot];
  Undefined undefined = value.undefined.within(mention.writes);
  undefined.include(reg.undefined.within(~mention.writes));
  value.origin = id;
  if (mention.bank != Bank::Special && (mention.writes & wholeGeneral) == 0) {
    value = reg;
  } else if ((mention.writes & wholeGeneral) != wholeGeneral) {
    value = {.origin = id};
  }
  if (slot == file_.stackPointer) {
    undefined = {};
    if (value.base == Value::Unknown || value.base == Value::Constant) {
      value.base = Value::anchorAt(id, false);
      value.offset = 0;
    }
  } else if (slot != file_.framePointer) {
    state.isFrameExposed |= isOnStack(value);
  }
  value.undefined = undefined;
  reg = value;
  touched |= maskOf(mention.reg);
  touchesFlags |= mention.bank == Bank::Special;
}

void AbstractMachine::execute(StatementId id, MachineState& state) {
  const Statement& statement = listing_.statements[id];
  const auto mentions = listing_.mentionsOf(statement);
  const auto steps = listing_.stepsOf(statement);
  const Undefined undefined = readInputs(id, state);
  results_.assign(mentions.size(), {.undefined = undefined});
  for (const Step& step : steps) {
    if (step.result != noMention && step.kind != Kind::Store && step.kind != Kind::Compare) {
      Value& result = results_[step.result] = compute(id, step, state);
      if (step.kind != Kind::Copy && step.kind != Kind::Load && step.kind != Kind::Insert16) {
        result.undefined = undefined;
        // Only the bytes of the operation's own size come from its inputs.
        if (undefined.isComputed) result.undefined = undefined.within(lowBytes(step.size));
      }
    }
    if (step.left == noMention || (!step.isInexact && !step.needsAligned && step.size >= 8)) continue;
    const Value address = valueOf(statement, step.left, state).plus(step.constant);
    state.isFrameExposed |= step.kind != Kind::Load && step.kind != Kind::Store && isOnStack(address);
    if (listener != nullptr && step.needsAligned && !step.isInexact && isOnStack(address)) {
      listener->onAlignmentNeeded(id, address, {});
    }
  }
  for (const Step& step : steps) {
    if (step.kind == Kind::Store) store(id, step, state);
  }
  for (size_t i = 0; i < mentions.size(); i++) {
    if (mentions[i].writes != 0) continue;
    const bool isFollowed = !steps.empty() || mentions[i].reads == 0 || statement.control.flow != Flow::Next;
    state.isFrameExposed |= !isFollowed && isOnStack(state.registers[slotOf(statement, i)]);
  }
  for (size_t i = 0; i < mentions.size(); i++) {
    if (mentions[i].writes != 0) write(id, i, results_[i], state);
  }
}

void AbstractMachine::assumeEqual(StatementId comparison, MachineState& state) const {
  const Statement& statement = listing_.statements[comparison];
  for (const Step& step : listing_.stepsOf(statement)) {
    if (step.kind != Kind::Compare || step.size != 8 || step.left == noMention || step.right == noMention)
      continue;
    // As at the end of a loop that probes a large frame page by page.
    for (const auto& [one, other] : {std::pair(step.left, step.right), {step.right, step.left}}) {
      const Value known = valueOf(statement, other, state);
      if (slotOf(statement, one) == file_.stackPointer && isOnStack(known)) {
        state.registers[file_.stackPointer] = known;
      }
    }
  }
}

void AbstractMachine::callByConvention(StatementId id, RegisterMask unclobbered, MachineState& state) {
  const RegisterMask results = file_.cConvention().resultMask();
  for (size_t i = 0; i < file_.registers.size(); i++) {
    const auto reg = static_cast<MachineRegister>(i);
    if (reg == file_.stackPointer || (maskOf(reg) & unclobbered) != 0) continue;
    const bool isPreserved = (maskOf(reg) & preserved()) != 0;
    const ByteMask lost = isPreserved ? allBytesOf(reg) & ~lowBytes(preservedSize) : allBytesOf(reg);
    if (lost == 0) continue;
    touched |= maskOf(reg);
    Value& value = state.registers[reg];
    if (!isPreserved) value = {.origin = id};
    if ((maskOf(reg) & results) == 0) value.undefined.include({lost, lost, id, reg});
  }
  touchesFlags = true;
}

void AbstractMachine::callBySummary(StatementId id, const Summary& callee, const Value& calleeStack,
                                    MachineState& state) {
  for (const Summary::Span span : callee.stackWrites) {
    state.forget(calleeStack.plus(span.offset), span.size);
    if (listener != nullptr) listener->onStackWrite(calleeStack.plus(span.offset), span.size);
  }
  results_.assign(state.registers.data(), state.registers.data() + callee.registers.size());
  for (MachineRegister reg = 0, count = static_cast<MachineRegister>(results_.size()); reg < count; reg++) {
    const bool isTouched =
        reg == conventions_.flags ? callee.touchesFlags : (maskOf(reg) & callee.touched) != 0;
    if (!isTouched || reg == file_.stackPointer) continue;
    const Value& left = callee.registers[reg];
    if (!left.isEntry() && (left.undefined.since || left.undefined.may == 0)) {
      const Undefined lost = left.undefined.within(left.undefined.isReported ? 0 : ~ByteMask{0});
      state.registers[reg] = {.origin = id, .undefined = {lost.must, lost.may, id, reg}};
      continue;
    }
    Value value;
    if (left.isEntry()) {
      const bool isStack = left.entryRegister() == file_.stackPointer;
      value = (isStack ? calleeStack : results_[left.entryRegister()]).plus(left.offset);
    }
    if (!left.is(Value::entryOf(reg))) value.origin = id;
    value.undefined = left.isEntry() ? value.undefined.within(wholeGeneral) : Undefined();
    Undefined undefined = left.undefined;
    if (undefined.since) {
      undefined.since = id;
      undefined.reg = reg;
    } else if (undefined.may != 0 && undefined.reg != noMachineRegister) {
      undefined = results_[undefined.reg].undefined.within(undefined.may);
      undefined.must &= left.undefined.must;
    }
    if (!left.undefined.isReported) value.undefined.include(undefined);
    state.registers[reg] = value;
  }
  touched |= callee.touched;
  touchesFlags |= callee.touchesFlags;
}

bool AbstractMachine::call(StatementId id, const Summary* callee, MachineState& state, bool isTail) {
  const Value stack = state.registers[file_.stackPointer].plus(isTail ? returnAddressBytes() : 0);
  if (listing_.statements[id].control.callsDescriptor) {
    state.registers[file_.cConvention().results[0][0]] = {.origin = id};
    touched |= maskOf(file_.cConvention().results[0][0]);
    return true;
  }
  std::erase_if(state.cells, [&](const MachineState::Cell& cell) {
    return cell.base == stack.base && cell.offset < stack.offset;
  });
  forgetExposedCells(state);
  if (callee == nullptr || !callee->isKnown) {
    const RegisterMask unclobbered = callee == nullptr ? 0 : callee->unclobbered;
    if (listener != nullptr && unclobbered == 0) listener->onAlignmentNeeded(id, stack, {});
    callByConvention(id, unclobbered, state);
    return true;
  }
  for (const Summary::Input& input : callee->inputs) {
    Undefined undefined = state.registers[input.reg].undefined.within(input.bytes);
    if (!input.isAlwaysUndefined) undefined.must = 0;
    if (listener != nullptr && undefined.may != 0 && !undefined.isReported) {
      listener->onUndefinedUse(id, {.reads = input.bytes, .reg = input.reg}, undefined, input.use);
    }
  }
  if (listener != nullptr && callee->alignedAt) {
    listener->onAlignmentNeeded(id, stack.plus(callee->misalignment), callee->alignedAt);
  }
  callBySummary(id, *callee, stack.plus(-returnAddressBytes()), state);
  return !callee->registers.empty();
}

}  // namespace usm::assembly
