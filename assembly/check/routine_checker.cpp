// A routine that only this file can call may have a convention of its own. What would be a fault in another
// routine goes into its summary, and is a fault only in a caller that does not allow for it.
#include "assembly/check/routine_checker.h"

#include <algorithm>

namespace usm::assembly {
namespace {

// Each costs a search for its path.
constexpr size_t findingLimit = 50;
// Each is applied at every call. A helper that writes more places has the rest ignored.
constexpr size_t stackWriteLimit = 32;
// A long path is shown by this many stops at each end, so that the message stays readable.
constexpr size_t pathEndLength = 6;

}  // namespace

RoutineChecker::RoutineChecker(const Listing& listing, const Summaries& summaries, bool wantsStackFacts)
    : listing_(listing),
      file_(*listing.registers),
      summaries_(summaries),
      wantsStackFacts_(wantsStackFacts),
      machine_(listing),
      flow_(listing, machine_, summaries) {}

std::string RoutineChecker::nameOf(MachineRegister reg) const {
  return reg == listing_.syntax->conventions.flags ? "the flags register" : listing_.syntax->nameOf(reg);
}

// The places at which a path from the entry, by way of the cause, starts, jumps and ends.
std::string RoutineChecker::describePath(StatementId at, StatementId cause,
                                         const StatePredicate& suits) const {
  BlockId middle(0);
  for (size_t i = 0; cause && i < routine_->blocks.size(); i++) {
    if (routine_->blocks[BlockId(i)].start == cause ||
        std::ranges::count(routine_->instructionsOf(BlockId(i)), cause))
      middle = BlockId(i);
  }
  std::vector<BlockId> path = flow_.findPath(BlockId(0), middle, [](const MachineState&) { return true; });
  const std::vector<BlockId> rest = flow_.findPath(middle, block_, suits);
  path.insert(path.end(), rest.begin() + 1, rest.end());

  const auto lineOf = [&](StatementId id) {
    PlaceId place = listing_.statements[id].place;
    while (listing_.places[place].caller) place = listing_.places[place].caller;
    return listing_.places[place].line;
  };
  std::vector<std::string> stops{
      fmt::format("{} (line {})", routineName(), lineOf(listing_.labels[routine_->label].definition))};
  for (size_t i = 1; i < path.size(); i++) {
    const CodeBlock& block = routine_->blocks[path[i]];
    const Statement& start = listing_.statements[block.start];
    if (start.kind == Statement::Kind::Label) {
      stops.push_back(
          fmt::format("{} (line {})", start.text.substr(0, start.text.size() - 1), lineOf(block.start)));
    } else if (routine_->successorsOf(path[i - 1]).size() > 1) {
      stops.push_back(fmt::format("line {}", lineOf(block.start)));
    }
  }
  if (std::string last = fmt::format("line {}", lineOf(at)); last != stops.back())
    stops.push_back(std::move(last));
  if (stops.size() > 2 * pathEndLength + 1) {
    *stops.erase(stops.begin() + pathEndLength, stops.end() - pathEndLength - 1) = "...";
  }
  std::string text;
  for (const std::string& stop : stops) text += (text.empty() ? "" : " -> ") + stop;
  return text;
}

Finding* RoutineChecker::report(bool isError, StatementId at, std::string text, StatementId cause,
                                const StatePredicate& suits) {
  std::vector<Finding>& findings = verdict_.findings;
  if (findings.size() >= (isError ? findingLimit : findingLimit / 2)) return nullptr;
  text += "; path: " + describePath(at, cause, suits);
  return &findings.emplace_back(Finding{isError, at, std::move(text)});
}

void RoutineChecker::onUndefinedUse(StatementId at, const Mention& mention, const Undefined& undefined,
                                    StatementId callee) {
  const bool isCertain = undefined.must != 0;
  // A compiler leaves a register undefined on a path that it knows will not lead to the use.
  if (!isCertain && listing_.isFromCompiler) return;
  if (!routine_->followsConvention && !undefined.since && undefined.reg != noMachineRegister) {
    std::vector<Summary::Input>& inputs = verdict_.summary.inputs;
    const auto known = std::ranges::find(inputs, undefined.reg, &Summary::Input::reg);
    const Summary::Input input{undefined.reg, undefined.may, isCertain, callee ? callee : at};
    if (known == inputs.end()) return inputs.push_back(input);
    if (isCertain == known->isAlwaysUndefined) known->bytes |= input.bytes;
    if (isCertain && !known->isAlwaysUndefined) *known = input;
    return;
  }
  const std::string name =
      mention.isVirtual() ? std::string(listing_.statements[at].text.substr(mention.offset, mention.length))
                          : nameOf(mention.reg);
  const bool isPart = mention.bank != Bank::Special && undefined.may != mention.reads;
  const bool isCopy = undefined.reg != mention.reg && undefined.reg != noMachineRegister;
  const std::string why =
      undefined.since ? fmt::format("a call may overwrite {}", isCopy ? nameOf(undefined.reg) : "it")
                      : fmt::format("{} holds nothing on entry", isCopy ? nameOf(undefined.reg) : "it");
  Finding* finding = report(
      isCertain, at,
      fmt::format("{}{} {} undefined when {} uses it{}: {}", isPart ? "part of " : "", name,
                  isCertain ? "is" : "may be", callee ? "the callee" : fmt::format("'{}'", routineName()),
                  mention.use == Mention::Use::Address ? " as an address" : "", why),
      undefined.since, [&](const MachineState& state) {
        return std::ranges::any_of(state.registers, [&](const Value& value) {
          return value.undefined.may != 0 && value.undefined.reg == undefined.reg &&
                 value.undefined.since == undefined.since;
        });
      });
  if (finding != nullptr && undefined.since) finding->notes.push_back({undefined.since, "this is the call"});
  if (finding != nullptr && callee) finding->notes.push_back({callee, "the callee uses it here"});
}

void RoutineChecker::onAlignmentNeeded(StatementId at, const Value& address, StatementId callee) {
  alignmentNeeds_.push_back({block_, at, callee, address.residues, address.followsEntryAlignment});
}

void RoutineChecker::onStackWrite(const Value& address, int32_t size) {
  if (address.base != Value::entryOf(file_.stackPointer).base ||
      address.offset < machine_.returnAddressBytes())
    return;
  std::vector<Summary::Span>& spans = verdict_.summary.stackWrites;
  const Summary::Span span{address.offset, size};
  if (spans.size() < stackWriteLimit && std::ranges::count(spans, span) == 0) spans.push_back(span);
}

bool RoutineChecker::checkStackPointer(StatementId at, int32_t expected) {
  const MachineRegister reg = file_.stackPointer;
  const Value stack = state_.registers[reg];
  const Value entry = Value::entryOf(reg);
  if (stack.is(entry.plus(expected))) return true;
  verdict_.facts.isSound = false;
  const std::string subject =
      fmt::format("the stack is unbalanced when '{}' ends: {}", routineName(), nameOf(reg));
  const auto anyState = [](const MachineState&) { return true; };
  if (stack.base == entry.base) {
    const int64_t excess = int64_t{stack.offset} - expected;
    report(true, at,
           fmt::format("{} is {} bytes {} its value on entry", subject, std::abs(excess),
                       excess < 0 ? "below" : "above"),
           {}, anyState);
    return false;
  }
  const StatementId cause = stack.isAnchor() ? stack.anchorStatement() : stack.origin;
  Finding* finding = report(
      true, at,
      subject + (stack.isMeeting() ? " depends on the path" : " is not known to have its value on entry"),
      cause, anyState);
  if (finding != nullptr && cause) {
    finding->notes.push_back({cause, stack.isMeeting()
                                         ? "paths meet here with different stack pointers"
                                         : "from here on, its distance from that value is unknown"});
  }
  return false;
}

void RoutineChecker::checkReturnAddress(StatementId at, const Value& address) {
  const MachineRegister link = listing_.syntax->conventions.link;
  const Value expected = link == noMachineRegister ? Value{Value::ReturnAddress} : Value::entryOf(link);
  if (address.is(expected)) return;
  verdict_.facts.isSound = false;
  const std::string where = link == noMachineRegister ? "on the stack" : "in " + nameOf(link);
  Finding* finding = report(
      true, at, fmt::format("the return address {} is not restored when '{}' ends", where, routineName()),
      address.origin, [&](const MachineState& state) {
        return link == noMachineRegister || !state.registers[link].is(expected);
      });
  if (finding != nullptr && address.origin)
    finding->notes.push_back({address.origin, "it is overwritten here"});
}

// `target` is the address that an indirect jump or a return goes to.
void RoutineChecker::leave(StatementId at, const Value& target) {
  const CodeBlock& block = routine_->blocks[block_];
  const MachineRegister link = listing_.syntax->conventions.link;
  const bool isPopped = target.base == Value::ReturnAddress;
  const bool isReturn = block.exit == CodeBlock::Exit::Return || isPopped ||
                        (link != noMachineRegister && target.is(Value::entryOf(link)));
  const bool isBalanced = checkStackPointer(at, isPopped ? machine_.returnAddressBytes() : 0);
  const Value stack = state_.registers[file_.stackPointer];
  if (link == noMachineRegister) {
    if (isBalanced && !isPopped) checkReturnAddress(at, state_.load(stack, 8));
  } else if (!stack.isAnchor()) {
    checkReturnAddress(at, isReturn ? target : state_.registers[link]);
  }
  if (!isReturn) {
    const size_t needCount = alignmentNeeds_.size();
    const bool returns =
        machine_.call(at, block.tailCallee ? &summaries_[block.tailCallee] : nullptr, state_, true);
    if (!isBalanced) alignmentNeeds_.resize(needCount);
    if (!returns) return;
  }
  for (const MachineRegister reg : RegistersIn{machine_.preserved()}) {
    const Value& value = state_.registers[reg];
    if (!value.is(Value::entryOf(reg)) && !stack.isAnchor())
      clobbers_.push_back({block_, at, reg, value, !isReturn});
  }
  std::vector<Value>& registers = verdict_.summary.registers;
  if (registers.empty())
    registers.assign(state_.registers.data(), state_.registers.data() + file_.registers.size());
  for (size_t i = 0; i < registers.size(); i++) mergeInto(registers[i], state_.registers[i]);
}

void RoutineChecker::noteStackFacts(StatementId id, size_t position) {
  const Statement& statement = listing_.statements[id];
  const uint32_t entry = Value::entryOf(file_.stackPointer).base;
  if (const Value& stack = state_.registers[file_.stackPointer]; stack.base == entry) {
    verdict_.facts.stackOffsets[position] = stack.offset;
  }
  const auto steps = listing_.stepsOf(statement);
  for (uint32_t i = 0; i < steps.size(); i++) {
    const Value left = machine_.valueOf(statement, steps[i].left, state_);
    if (left.base == entry) verdict_.facts.stackSteps.push_back({id, i, left.offset});
    if (steps[i].result == noMention || steps[i].kind > Step::Kind::Subtract) continue;
    if (const Value result = machine_.compute(id, steps[i], state_); result.base == entry) {
      verdict_.facts.stackResults.push_back(
          {id, i, result.offset, left.base == entry ? std::optional<int64_t>(left.offset) : std::nullopt});
    }
  }
}

void RoutineChecker::replay(BlockId id) {
  block_ = id;
  const CodeBlock& block = routine_->blocks[id];
  const auto instructions = routine_->instructionsOf(id);
  state_ = flow_.stateAt(id);
  Value target;
  for (size_t i = 0; i < instructions.size(); i++) {
    if (wantsStackFacts_) noteStackFacts(instructions[i], block.instructions.first + i);
    const Statement& statement = listing_.statements[instructions[i]];
    if (statement.control.address != noMention && statement.control.flow != Flow::IndirectCall) {
      target = machine_.valueOf(statement, statement.control.address, state_);
    }
    machine_.execute(instructions[i], state_);
  }
  if (flow_.finish(id, state_) && (block.exit == CodeBlock::Exit::Return || flow_.leaves(block, state_))) {
    leave(instructions.back(), target);
  }
}

// A private routine owes its callers a register only if it saves it and has no use for its value.
void RoutineChecker::checkCalleeSaved() {
  Summary& summary = verdict_.summary;
  RegisterMask owed = machine_.preserved();
  if (!routine_->followsConvention && !listing_.isFromCompiler) {
    owed &= saved_;
    for (const Summary::Input& input : summary.inputs) owed &= ~maskOf(input.reg);
  }
  for (const Clobber& clobber : clobbers_) {
    if ((maskOf(clobber.reg) & owed) == 0) continue;
    block_ = clobber.block;
    const Value entry = Value::entryOf(clobber.reg);
    std::string text = fmt::format("callee-saved {} is not restored when '{}' {}", nameOf(clobber.reg),
                                   routineName(), clobber.isTailCall ? "ends with a tail call" : "returns");
    if (clobber.value.isEntry() && clobber.value.offset == 0) {
      text += fmt::format(": it gets the value of {}", nameOf(clobber.value.entryRegister()));
    }
    Finding* finding =
        report(true, clobber.at, std::move(text), clobber.value.origin,
               [&](const MachineState& state) { return !state.registers[clobber.reg].is(entry); });
    if (finding != nullptr && clobber.value.origin)
      finding->notes.push_back({clobber.value.origin, "it is last written here"});
    // Its callers are not to blame.
    summary.registers[clobber.reg] = entry;
  }
}

void RoutineChecker::checkAlignment() {
  Summary& summary = verdict_.summary;
  const auto isInherited = [](const AlignmentNeed& it) {
    return it.followsEntry && std::has_single_bit(it.residues);
  };
  const auto isMet = [&](const AlignmentNeed& it) { return isInherited(it) && it.residues == 1; };
  auto model = std::ranges::find_if(alignmentNeeds_, isMet);
  if (model == alignmentNeeds_.end()) model = std::ranges::find_if(alignmentNeeds_, isInherited);
  // A private routine may expect any alignment, but only one.
  Residues expected = 1;
  if (model != alignmentNeeds_.end()) {
    if (!routine_->followsConvention) expected = model->residues;
    summary.alignedAt = model->callee ? model->callee : model->at;
    summary.misalignment = static_cast<uint8_t>(std::countr_zero(expected));
  }
  for (const AlignmentNeed& need : alignmentNeeds_) {
    const Residues residues =
        need.followsEntry ? std::rotr(need.residues, std::countr_zero(expected)) : need.residues;
    const bool isUnknown = residues == anyResidue;
    if (residues == 1 || (listing_.isFromCompiler && std::popcount(residues) > 2)) continue;
    block_ = need.block;
    const bool isCall = listing_.statements[need.at].control.flow != Flow::Next;
    const std::string_view place = need.callee ? "for this callee"
                                   : isCall    ? "at this call"
                                               : "for this access";
    const std::string stack = nameOf(file_.stackPointer);
    std::string text =
        isUnknown ? fmt::format("the stack may be misaligned {} in '{}': the low bits of {} are unknown",
                                place, routineName(), stack)
                  : fmt::format("the stack is misaligned {} in '{}': {} is {} bytes off a {}-byte boundary{}",
                                place, routineName(), isCall ? stack : "the address",
                                std::countr_zero(residues & ~1U), stackAlignment,
                                (residues & 1) != 0 ? " on some path" : "");
    Finding* finding =
        report(!isUnknown, need.at, std::move(text), {}, [](const MachineState&) { return true; });
    if (finding != nullptr && need.callee)
      finding->notes.push_back({need.callee, "it has to be aligned here"});
  }
}

RoutineChecker::Verdict RoutineChecker::check(const Routine& routine) {
  routine_ = &routine;
  verdict_ = {.facts = {.isSound = !routine.obstacleAt, .changed = ~RegisterMask{0}}};
  if (wantsStackFacts_) verdict_.facts.stackOffsets.resize(routine.instructions.size());
  if (routine.obstacleAt) {
    verdict_.findings.push_back(
        {true, routine.obstacleAt,
         fmt::format("'{}' cannot be analysed: {}", routineName(), routine.obstacle)});
    return std::move(verdict_);
  }
  saved_ = 0;
  alignmentNeeds_.clear();
  clobbers_.clear();
  machine_.listener = nullptr;
  flow_.solve(routine);
  machine_.listener = this;
  for (size_t i = 0; i < routine.blocks.size(); i++) {
    if (flow_.isReached(BlockId(i))) replay(BlockId(i));
  }

  Summary& summary = verdict_.summary;
  summary.isKnown = true;
  summary.touched = verdict_.facts.changed = machine_.touched;
  summary.touchesFlags = machine_.touchesFlags;
  for (const MachineRegister reg : RegistersIn{summary.registers.empty() ? 0 : summary.touched}) {
    const bool isRestored =
        machine_.allBytesOf(reg) == lowBytes(preservedSize) && summary.registers[reg].is(Value::entryOf(reg));
    if (isRestored) verdict_.facts.changed &= ~maskOf(reg);
  }
  checkCalleeSaved();
  checkAlignment();
  // Nothing can be learnt from a routine that does not return properly.
  if (!verdict_.facts.isSound && routine.followsConvention) summary = {};
  return std::move(verdict_);
}

}  // namespace usm::assembly
