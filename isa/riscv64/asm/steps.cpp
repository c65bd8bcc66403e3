// The steps and control flow of instructions, and the roles that depend on their immediates.
#include "isa/riscv64/asm/mentions.h"
#include "isa/riscv64/registers.h"

namespace usm::riscv64 {
namespace {

using assembly::Control;
using assembly::Flow;
using assembly::lowBytes;
using assembly::Mention;
using assembly::MentionIndex;
using assembly::noMention;
using assembly::Step;

class StepWriter : private Described {
 public:
  StepWriter(const AssemblyForm& form, const Described& operands, assembly::InstructionSink& sink)
      : Described(operands), form_(form), sink_(sink) {}

  void write() {
    if (form_.cancels && readsOneRegisterTwice) {
      narrowReads(left, 0);
      narrowReads(right, 0);
      return compute({.kind = Step::Kind::Add});
    }
    transferControl();
    switch (form_.action) {
      case Action::None: break;
      case Action::Add:
        if (copyLoneSource()) break;
        compute({.constant = constant,
                 .kind = Step::Kind::Add,
                 .left = left != noMention ? left : right,
                 .right = left != noMention ? right : noMention,
                 .isInexact = isInexact});
        break;
      case Action::Subtract: compute({.kind = Step::Kind::Subtract, .left = left, .right = right}); break;
      case Action::Negate: compute({.kind = Step::Kind::Subtract, .right = left}); break;
      case Action::Or: copyLoneSource(); break;
      case Action::And:
      case Action::ShiftLeft: maskOrShift(); break;
      case Action::Upper:
        if (!isInexact) compute({.constant = static_cast<int32_t>(constant << 12), .kind = Step::Kind::Add});
        break;
      case Action::InjectSign:
        if (readsOneRegisterTwice) copy(left, right);
        break;
      case Action::Load:
      case Action::Store:
      case Action::MaybeStore:
      case Action::Swap:
      case Action::Update: accessMemory(); break;
      case Action::IfEqual: compare(Control::Condition::Equal); break;
      case Action::IfUnequal: compare(Control::Condition::NotEqual); break;
    }
  }

 private:
  void narrowReads(MentionIndex index, assembly::ByteMask mask) {
    if (index != noMention) sink_.mentions[index].reads &= mask;
  }

  // Adds a step that computes the result, at the form's size.
  void compute(Step step) {
    if (result == noMention) return;
    step.result = result;
    step.size = form_.size;
    step.extendsSign = form_.size == 4;
    sink_.steps.push_back(step);
  }

  void copy(MentionIndex source, MentionIndex sameSource = noMention) {
    for (const MentionIndex index : {source, sameSource}) {
      if (index != noMention) sink_.mentions[index].use = Mention::Use::Moved;
    }
    compute({.kind = Step::Kind::Copy, .left = source});
  }

  // False unless all sources but one register are zero.
  bool copyLoneSource() {
    if (isInexact || constant != 0 || (left == noMention) == (right == noMention)) return false;
    copy(left != noMention ? left : right);
    return true;
  }

  // Bytes that are masked away or shifted out are not read.
  void maskOrShift() {
    if (isInexact) return;
    const bool isShift = form_.action == Action::ShiftLeft;
    if (isShift) {
      narrowReads(left, lowBytes(form_.size - static_cast<unsigned>(constant / 8)));
    } else if (constant > 0) {
      narrowReads(left, lowBytes(constant < 0x100 ? 1 : 2));
    }
    compute({.constant = constant, .kind = isShift ? Step::Kind::ShiftLeft : Step::Kind::And, .left = left});
  }

  void accessMemory() {
    const Action action = form_.action;
    Step access{.constant = constant, .size = form_.size, .left = base, .isInexact = isInexact};
    if (action != Action::Store && action != Action::MaybeStore) {
      access.kind = Step::Kind::Load;
      access.result = result;
      sink_.steps.push_back(access);
    }
    if (action != Action::Load) {
      access.kind = Step::Kind::Store;
      access.result = noMention;
      access.right = action == Action::Store || action == Action::Swap ? left : noMention;
      sink_.steps.push_back(access);
    }
  }

  void compare(Control::Condition condition) {
    sink_.control.condition = condition;
    sink_.steps.push_back({.kind = Step::Kind::Compare, .left = left, .right = right});
  }

  void transferControl() {
    Flow& flow = sink_.control.flow = form_.flow;
    // A call that links through the zero register is a jump.
    if (result == noMention && flow == Flow::Call) flow = Flow::Jump;
    if (result == noMention && flow == Flow::IndirectCall) flow = Flow::IndirectJump;
    if (base != noMention && (form_.isIndirect() || flow == Flow::Return)) goThroughBase();
  }

  void goThroughBase() {
    Mention& target = sink_.mentions[base];
    const bool returns = target.reg == Ra && sink_.control.flow != Flow::IndirectCall;
    if (returns && constant != 0)
      fail(sink_.location, "a return to {} bytes past 'ra' is not supported", constant);
    if (constant == 0 && !isInexact) {
      sink_.control.address = base;
      if (returns) sink_.control.flow = Flow::Return;
    }
    // The hardware tells these apart: through ra or t0 it predicts a return, and through t2 it asks for no
    // landing pad.
    constexpr RegisterMask special = maskOf(Ra) | maskOf(T0) | maskOf(T2);
    target.allowed = returns || target.reg == T2 ? maskOf(target.reg) : ~special | maskOf(target.reg);
  }

  const AssemblyForm& form_;
  assembly::InstructionSink& sink_;
};

}  // namespace

void addSteps(const AssemblyForm& form, const Described& operands, assembly::InstructionSink& sink) {
  StepWriter(form, operands, sink).write();
}

}  // namespace usm::riscv64
