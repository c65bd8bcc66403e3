// The steps of instructions.
#include "isa/x86_64/asm/mentions.h"

namespace usm::x86_64 {
namespace {

using assembly::MentionIndex;
using assembly::noMention;
using assembly::Step;
using assembly::wrappingSum;

class StepWriter {
 public:
  StepWriter(const Matched& instruction, std::span<const Described> operands, assembly::InstructionSink& sink)
      : form_(*instruction.form),
        size_(static_cast<uint16_t>(instruction.size)),
        operands_(operands),
        sink_(sink) {}

  void write() {
    switch (form_.action) {
      case Action::Move: return form_.writtenCount == 2 ? move(operands_[0], operands_[1]) : accessMemory();
      case Action::Exchange: move(operands_[0], operands_[1]); return move(operands_[1], operands_[0]);
      case Action::Lea: return loadAddress();
      case Action::Push: return push();
      case Action::Pop: return pop();
      case Action::Enter: return enter();
      case Action::Leave: return leave();
      default:
        accessMemory();
        if (form_.writtenCount != 0 && size_ >= 4) compute(operands_[0], operands_[form_.writtenCount - 1U]);
    }
  }

 private:
  void access(Step::Kind kind, Step step, MentionIndex data = noMention) {
    step.kind = kind;
    step.isInexact |= step.right != noMention;
    step.right = kind == Step::Kind::Store ? data : noMention;
    step.result = kind == Step::Kind::Load ? data : noMention;
    step.needsAligned = form_.isAligned || (step.size == 16 && !form_.isVex && !form_.isUnaligned);
    sink_.steps.push_back(step);
  }

  void accessMemory() {
    for (size_t i = 0; i < operands_.size(); i++) {
      if (!operands_[i].isMemory()) continue;
      if (form_.roles[i].reads) access(Step::Kind::Load, operands_[i].address);
      if (form_.roles[i].writes) access(Step::Kind::Store, operands_[i].address);
    }
  }

  // An operation of 4 bytes takes `$0xffffffff` and `$-1` alike.
  int64_t toSize(int64_t value) const { return size_ == 4 ? static_cast<int32_t>(value) : value; }

  void add(MentionIndex result, MentionIndex left, std::optional<int64_t> constant) {
    sink_.steps.push_back({.constant = toSize(constant.value_or(0)),
                           .size = size_,
                           .kind = Step::Kind::Add,
                           .result = result,
                           .left = left,
                           .isInexact = !constant});
  }

  void addToPointer(MentionIndex result, MentionIndex left, int64_t constant) {
    sink_.steps.push_back({.constant = constant, .kind = Step::Kind::Add, .result = result, .left = left});
  }

  void move(const Described& from, const Described& to) {
    if (from.isMemory()) return access(Step::Kind::Load, from.address, to.mention);
    if (to.isMemory()) return access(Step::Kind::Store, to.address, from.mention);
    if (to.mention == noMention) return;
    if (from.mention != noMention) {
      const auto size = static_cast<uint16_t>(std::popcount(sink_.mentions[from.mention].reads));
      sink_.steps.push_back(
          {.size = size, .kind = Step::Kind::Copy, .result = to.mention, .left = from.mention});
    } else if (from.kind == Kind::Immediate && size_ >= 4) {
      add(to.mention, noMention, from.immediate);
    }
  }

  void loadAddress() {
    if (size_ < 4) return;
    Step step = operands_[0].address;
    step.kind = Step::Kind::Add;
    step.size = size_;
    step.result = operands_[1].mention;
    sink_.steps.push_back(step);
  }

  Step stackSlot(MentionIndex base, int64_t offset) const {
    return {.constant = offset, .size = size_, .left = base};
  }

  void push() {
    const MentionIndex stack = operands_.back().mention;
    accessMemory();
    access(Step::Kind::Store, stackSlot(stack, -size_),
           form_.writtenCount != 0 ? operands_[0].mention : noMention);
    addToPointer(stack, stack, -size_);
  }

  bool isStackPointer(MentionIndex mention) const {
    return mention != noMention && sink_.mentions[mention].reg == Rsp;
  }

  void pop() {
    const MentionIndex stack = operands_.back().mention;
    const MentionIndex result = form_.writtenCount != 0 ? operands_[0].mention : noMention;
    access(Step::Kind::Load, stackSlot(stack, 0), result);
    if (operands_[0].isMemory()) {
      // The address is computed after the stack pointer has moved.
      Step address = operands_[0].address;
      if (isStackPointer(address.left)) address.constant = wrappingSum(address.constant, size_);
      access(Step::Kind::Store, address);
    }
    if (isStackPointer(result)) {
      sink_.mentions[stack].writes = 0;
    } else {
      addToPointer(stack, stack, size_);
    }
  }

  void enter() {
    const std::optional<int64_t> room = operands_[0].immediate;
    if (!room || operands_[1].immediate != 0)
      fail(sink_.location, "'enter' needs a constant size and level 0");
    const MentionIndex frame = operands_[2].mention;
    const MentionIndex stack = operands_[3].mention;
    access(Step::Kind::Store, stackSlot(stack, -8), frame);
    addToPointer(frame, stack, -8);
    addToPointer(stack, stack, -8 - (*room & 0xFFFF));
  }

  void leave() {
    const MentionIndex frame = operands_[0].mention;
    access(Step::Kind::Load, stackSlot(frame, 0), frame);
    addToPointer(operands_[1].mention, frame, 8);
  }

  void compute(const Described& source, const Described& target) {
    const MentionIndex reg = target.mention;
    if (reg == noMention) return;
    const bool readsNothing = sink_.mentions[reg].reads == 0;
    Step step{.size = size_, .result = reg, .left = reg, .right = source.mention};
    switch (form_.action) {
      case Action::Increment: return add(reg, reg, 1);
      case Action::Decrement: return add(reg, reg, -1);
      case Action::Or:
      case Action::Xor:
        if (readsNothing) add(reg, noMention, form_.action == Action::Or ? -1 : 0);
        return;
      case Action::Add:
        if (source.kind == Kind::Immediate) return add(reg, reg, source.immediate);
        step.kind = Step::Kind::Add;
        break;
      case Action::Subtract:
        if (readsNothing) return add(reg, noMention, 0);
        if (source.immediate) return add(reg, reg, wrappingSum(~*source.immediate, 1));
        if (source.kind == Kind::Immediate) return add(reg, reg, std::nullopt);
        step.kind = Step::Kind::Subtract;
        break;
      case Action::Compare:
        step.kind = Step::Kind::Compare;
        step.result = noMention;
        break;
      case Action::And:
        if (readsNothing) return add(reg, noMention, 0);
        if (source.immediate) withConstant(Step::Kind::And, reg, toSize(*source.immediate));
        return;
      case Action::ShiftLeft:
        if (form_.writtenCount == 1) withConstant(Step::Kind::ShiftLeft, reg, 1);
        if (source.immediate) withConstant(Step::Kind::ShiftLeft, reg, *source.immediate & (8 * size_ - 1));
        return;
      default: return;
    }
    if (source.mention != noMention) sink_.steps.push_back(step);
  }

  void withConstant(Step::Kind kind, MentionIndex reg, int64_t constant) {
    sink_.steps.push_back({.constant = constant, .size = size_, .kind = kind, .result = reg, .left = reg});
  }

  const AssemblyForm& form_;
  uint16_t size_;
  std::span<const Described> operands_;
  assembly::InstructionSink& sink_;
};

}  // namespace

void addSteps(const Matched& instruction, std::span<const Described> operands,
              assembly::InstructionSink& sink) {
  StepWriter(instruction, operands, sink).write();
}

}  // namespace usm::x86_64
