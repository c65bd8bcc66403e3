// The author's frame moves down as a whole, and every address in it with it. Only the step from there into
// the caller's frame needs correcting: an access whose constant crosses the stack pointer's value on entry,
// or a sum that makes a pointer to the other side. Such a pointer is then right as it is.
#include "assembly/assign/added_frame.h"

#include <algorithm>

#include "assembly/analysis/code_map.h"

namespace usm::assembly {
namespace {

using Exit = CodeBlock::Exit;

constexpr std::string_view ambiguity =
    "this address may be the end of its own frame or the start of its arguments";

bool isAccess(const Step& step) { return step.kind == Step::Kind::Load || step.kind == Step::Kind::Store; }

}  // namespace

StatementId withPrefixes(const Listing& listing, const Routine& routine, uint32_t position) {
  while (position != 0 && listing.statements[routine.instructions[position - 1]].control.isPrefix) position--;
  return routine.instructions[position];
}

AddedFrame::AddedFrame(Listing& listing, const FileAnalysis& analysis, RoutineId id)
    : listing_(listing),
      analysis_(analysis),
      id_(id),
      routine_(analysis.routines.all[id]),
      facts_(analysis.facts[id]),
      syntax_(*listing.syntax),
      regions_(analysis.regions.of(routine_)),
      returnAddressBytes_(syntax_.conventions.returnAddressBytes()) {
  findHead();
  checkControl();
  checkDirectives();
  findArgumentAccesses();
  checkCallees();
}

void AddedFrame::obstruct(StatementId at, std::string why) {
  if (!obstacle_) obstacle_ = {at, std::move(why)};
}

// After all names of the function, `.cfi_startproc` and a landing pad, but before the label of any loop.
void AddedFrame::findHead() {
  head_ = listing_.labels[routine_.label].definition;
  const StatementId first = routine_.instructions.front();
  const uint32_t section = listing_.statements[first].section;
  StatementId start = head_;
  for (StatementId id = first; id.index-- > 0;) {
    const Statement& statement = listing_.statements[id];
    if (statement.section != section) continue;
    if (statement.kind == Statement::Kind::Instruction || statement.kind == Statement::Kind::Data) break;
    if (statement.kind != Statement::Kind::Label) continue;
    const Label& label = listing_.labels[statement.label];
    if (label.isGlobal || label.isFunction) head_ = std::max(head_, id);
    start = std::min(start, id);
  }
  if (!regions_.directives.empty() && regions_.directives[0] < first)
    head_ = std::max(head_, regions_.directives[0]);
  if (listing_.statements[first].control.isLandingPad) head_ = first;
  for (const CodeBlock& block : routine_.blocks) {
    if (block.instructions.count == 0) continue;
    const StatementId last = block.instructions.of(routine_.instructions).back();
    const Statement& transfer = listing_.statements[last];
    const StatementId target = transfer.label ? listing_.labels[transfer.label].definition : StatementId();
    const bool isEntering = isCall(transfer.control.flow) || block.exit != Exit::None;
    if (target && target >= start && target <= head_ && !isEntering)
      obstruct(last, "this jumps back to its entry");
  }
  for (const StatementId call : analysis_.liveness.transfersTo(id_)) {
    const LabelId label = listing_.statements[call].label;
    if (label && listing_.labels[label].definition > head_) obstruct(call, "this enters it by a second name");
  }
}

void AddedFrame::checkControl() {
  const StatementId entry = listing_.labels[routine_.label].definition;
  if (!facts_.isSound) obstruct(entry, "it does not restore the stack pointer or its return address");
  if (routine_.sharesCode) obstruct(entry, "it shares code with another function");
  for (const CodeBlock& block : routine_.blocks) {
    if (block.instructions.count == 0) continue;
    const StatementId last = block.instructions.of(routine_.instructions).back();
    const Statement& statement = listing_.statements[last];
    // A compiler sizes a table's entries to the code as it was.
    if (statement.control.flow == Flow::IndirectJump && block.successors.count != 0 &&
        listing_.isFromCompiler)
      obstruct(last, "it has a compiler's jump table");
    if (block.exit == Exit::None) continue;
    if (block.fallsOut) obstruct(last, "it runs on into the next function");
    if (block.successors.count != 0) obstruct(last, "this may or may not leave it");
    for (const Step& step : listing_.stepsOf(statement)) {
      if (block.exit != Exit::Return && step.left != noMention &&
          listing_.mentionsOf(statement)[step.left].reg == listing_.registers->stackPointer)
        obstruct(last, "it leaves through an address on the stack");
    }
  }
}

void AddedFrame::checkDirectives() {
  if (regions_.regionCount == 0) return;
  if (regions_.regionCount > 1 || !regions_.isExclusive || !regions_.isComplete)
    obstruct(regions_.directives[0], "its code does not match one '.cfi_startproc'");
  for (const StatementId id : regions_.directives) {
    if (FrameDirective(listing_, id).is("escape")) obstruct(id, "'.cfi_escape' cannot be corrected");
  }
}

void AddedFrame::findArgumentAccesses() {
  const RegisterFile& file = *listing_.registers;
  for (const StatementId id : routine_.instructions) {
    const Statement& statement = listing_.statements[id];
    const auto mentions = listing_.mentionsOf(statement);
    for (size_t i = 0; i < mentions.size(); i++) {
      if (mentions[i].writes != 0 && statement.control.flow != Flow::Return)
        authorsWrites_ |= maskOf(mentions[i].reg);
      if (mentions[i].reg != file.stackPointer || statement.control.flow != Flow::Next) continue;
      const auto explains = [&](const Step& step) {
        return step.left == i || step.right == i || step.result == i;
      };
      if (std::ranges::none_of(listing_.stepsOf(statement), explains))
        obstruct(id, "this depends on the stack pointer's value");
    }
  }
  for (size_t position = 0; position < routine_.instructions.size(); position++) {
    const Statement& statement = listing_.statements[routine_.instructions[position]];
    for (const Step& step : listing_.stepsOf(statement)) {
      if (step.kind == Step::Kind::Store && step.right != noMention && facts_.stackOffsets[position] == 0 &&
          listing_.mentionsOf(statement)[step.right].reg == file.stackPointer)
        obstruct(routine_.instructions[position], std::string(ambiguity));
    }
  }
  // As a variadic function does in some conventions, to walk from the arguments in registers on to the
  // others.
  bool extendsArguments = false;
  for (const RoutineFacts::StackStep& known : facts_.stackSteps) {
    const Statement& statement = listing_.statements[known.statement];
    const Step& step = listing_.stepsOf(statement)[known.step];
    if (!isAccess(step) && !step.isInexact) continue;
    const int64_t address = known.offset + step.constant;
    const bool isAbove = address >= 0;
    extendsArguments |= returnAddressBytes_ == 0 && step.kind == Step::Kind::Store && address == -8 &&
                        step.right != noMention && !listing_.mentionsOf(statement)[step.right].isVirtual() &&
                        (maskOf(listing_.mentionsOf(statement)[step.right].reg) &
                         (file.cConvention().preserved | maskOf(syntax_.conventions.link))) == 0;
    if (known.offset > 0 ? !isAbove : !isAbove && isAccess(step) && address + step.size > 0)
      obstruct(known.statement, "this reaches into both its own frame and the caller's");
    if (known.offset <= 0 && isAbove) displaced_.push_back(known.statement);
  }
  for (const RoutineFacts::StackResult& made : facts_.stackResults) {
    const Statement& statement = listing_.statements[made.statement];
    const Step& step = listing_.stepsOf(statement)[made.step];
    const MachineRegister reg = listing_.mentionsOf(statement)[step.result].reg;
    const bool wasAbove = made.source.value_or(0) > 0;
    const bool isPointer = reg != file.stackPointer && reg != file.framePointer;
    const bool isAmbiguous = isPointer && (made.offset == 0 || (made.offset < 0 && extendsArguments));
    const bool isByConstant = made.source && step.right == noMention && reg != file.stackPointer;
    if (isAmbiguous) {
      obstruct(made.statement, std::string(ambiguity));
    } else if (wasAbove != (made.offset > 0)) {
      if (wasAbove || !isByConstant) obstruct(made.statement, "this address cannot be corrected");
      displaced_.push_back(made.statement);
    }
  }
  std::ranges::sort(displaced_);
  displaced_.erase(std::unique(displaced_.begin(), displaced_.end()), displaced_.end());
  // The two halves of a pair have to agree.
  for (const RoutineFacts::StackStep& known : facts_.stackSteps) {
    const Step& step = listing_.stepsOf(listing_.statements[known.statement])[known.step];
    const bool staysBelow = isAccess(step) && known.offset + step.constant < 0;
    if (staysBelow && std::ranges::binary_search(displaced_, known.statement))
      obstruct(known.statement, "this reaches into both its own frame and the caller's");
  }
}

// A helper may look past this routine's frame, at the arguments beyond it.
void AddedFrame::checkCallees() {
  for (const CodeBlock& block : routine_.blocks) {
    if (!block.callee) continue;
    const uint32_t position = block.instructions.first + block.instructions.count - 1;
    const std::optional<int64_t> stack = facts_.stackOffsets[position];
    for (const RoutineFacts::StackStep& known : analysis_.facts[block.callee].stackSteps) {
      const Step& step = listing_.stepsOf(listing_.statements[known.statement])[known.step];
      if (stack && isAccess(step) && *stack - returnAddressBytes_ + known.offset + step.constant >= 0)
        obstruct(known.statement, "this callee reaches past its frame");
    }
  }
}

int64_t AddedFrame::addSlot(unsigned bytes) {
  const auto offset = static_cast<int64_t>(alignUp(size_, std::min(bytes, stackAlignment)));
  size_ = offset + bytes;
  return offset;
}

std::string AddedFrame::required(std::optional<std::string> instruction, StatementId at) const {
  if (!instruction) {
    fail(locationOf(at), "with {} bytes added to the frame of '{}', this offset cannot be encoded", size_,
         listing_.labels[routine_.label].name);
  }
  return *std::move(instruction);
}

void AddedFrame::addSpill(Insertions& lines, uint32_t position, MachineRegister reg, unsigned bytes,
                          int64_t slot, bool isStore) const {
  const StatementId at = routine_.instructions[position];
  const int64_t offset = slot - facts_.stackOffsets[position].value();
  if (isStore) return lines.addAfter(at, required(syntax_.store(reg, bytes, offset), at));
  lines.addBefore(withPrefixes(listing_, routine_, position), required(syntax_.load(reg, bytes, offset), at));
}

// Without the author's directives, ours are the whole truth only if the author has no frame.
bool AddedFrame::canDescribeAlone() const {
  const RegisterMask ofFrame = maskOf(listing_.registers->stackPointer) | maskOf(syntax_.conventions.link) |
                               listing_.registers->cConvention().preserved;
  const auto [first, last] = std::ranges::minmax(routine_.instructions);
  size_t count = 0;
  for (StatementId id = first; id <= last; id.index++) {
    const Statement& statement = listing_.statements[id];
    if (statement.kind == Statement::Kind::Frame) return false;
    if (statement.kind != Statement::Kind::Instruction) continue;
    if (statement.section != listing_.statements[first].section) return false;
    count++;
  }
  return count == routine_.instructions.size() && first == routine_.instructions.front() &&
         (authorsWrites_ & ofFrame) == 0;
}

void AddedFrame::build(Insertions& lines, RegisterMask saved) {
  std::vector<std::pair<MachineRegister, int64_t>> saves;
  for (const MachineRegister reg : RegistersIn{saved}) saves.emplace_back(reg, addSlot(preservedSize));
  size_ = static_cast<int64_t>(alignUp(size_, stackAlignment));
  if (size_ == 0) return;
  for (const StatementId id : displaced_) {
    Statement& statement = listing_.statements[id];
    statement.text = listing_.keep(required(syntax_.displace(statement.text, size_), id));
  }
  for (const StatementId id : regions_.directives) {
    if (id > head_) FrameDirective(listing_, id).lower(size_);
  }

  const bool opensRegion = regions_.regionCount == 0 && canDescribeAlone();
  const bool describes = opensRegion || regions_.regionCount != 0;
  const auto add = [&](StatementId at, bool isAfter, std::string line) {
    if (!describes && line.starts_with(".cfi")) return;
    isAfter ? lines.addAfter(at, std::move(line)) : lines.addBefore(at, std::move(line));
  };
  if (opensRegion) add(head_, head_ != routine_.instructions.front(), ".cfi_startproc");
  add(head_, true, required(syntax_.adjustStack(-size_), head_));
  add(head_, true, fmt::format(".cfi_adjust_cfa_offset {}", size_));
  for (const auto& [reg, slot] : saves) {
    add(head_, true, required(syntax_.store(reg, preservedSize, slot), head_));
    add(head_, true,
        fmt::format(".cfi_offset {}, {}", syntax_.dwarfNumber(reg), slot - size_ - returnAddressBytes_));
  }
  for (const CodeBlock& block : routine_.blocks) {
    if (block.exit == Exit::None) continue;
    const uint32_t position = block.instructions.first + block.instructions.count - 1;
    const StatementId exit = withPrefixes(listing_, routine_, position);
    add(exit, false, ".cfi_remember_state");
    for (const auto& [reg, slot] : saves) {
      add(exit, false, required(syntax_.load(reg, preservedSize, slot), exit));
      add(exit, false, fmt::format(".cfi_restore {}", syntax_.dwarfNumber(reg)));
    }
    add(exit, false, required(syntax_.adjustStack(size_), exit));
    add(exit, false, fmt::format(".cfi_adjust_cfa_offset {}", -size_));
    add(routine_.instructions[position], true, ".cfi_restore_state");
  }
  if (opensRegion) add(std::ranges::max(routine_.instructions), true, ".cfi_endproc");
}

}  // namespace usm::assembly
