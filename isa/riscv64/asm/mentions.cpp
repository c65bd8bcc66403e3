#include "isa/riscv64/asm/mentions.h"

#include "isa/riscv64/asm/operands.h"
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
using Kind = OperandRole::Kind;
using Use = Mention::Use;

// Turns the operands into mentions, and then the form's operation into steps and control.
class Reader {
 public:
  Reader(std::string_view text, assembly::InstructionSink& sink)
      : text_(text),
        sink_(sink),
        instruction_(parseInstruction(text, sink.location)),
        form_(*instruction_.form) {}

  void read() {
    for (size_t i = 0; i < form_.operands.size(); i++)
      readOperand(instruction_.operands[i], form_.operands[i]);
    if (form_.cancels && readsOneRegisterTwice()) {
      narrowReads(left_, 0);
      narrowReads(right_, 0);
      addArithmetic({.kind = Step::Kind::Add});
    } else {
      describeOperation();
    }
  }

 private:
  void readOperand(const OperandText& operand, const OperandRole& role) {
    switch (role.kind) {
      case Kind::Register: readRegister(operand.name, role); break;
      case Kind::ShiftCount: mention(operand.name, role, Use::Computed); break;
      case Kind::Temporary: readTemporary(operand.name, role); break;
      case Kind::Link: readLink(operand.name, role); break;
      case Kind::Destination:
      case Kind::DestinationWithOffset:
      case Kind::Memory:
        base_ = mention(operand.name, role, Use::Address);
        if (!operand.offset.empty()) readConstant(operand.offset, role);
        break;
      case Kind::Immediate: readConstant(operand.text, role); break;
      case Kind::Symbol:
        sink_.evaluate(operand.text);
        isInexact_ = true;
        break;
      case Kind::ThreadOffset:
        evaluateImmediate(operand.text, sink_);
        isInexact_ = true;
        break;
      case Kind::Target: readTarget(operand.text); break;
      case Kind::ControlRegister:  // a name or a constant, never a label
      case Kind::RoundingMode:
      case Kind::Ordering: break;
    }
  }

  MentionIndex mention(const RegisterName& name, const OperandRole& role, Use use) {
    if (name.reg == Zero) return noMention;
    Mention made{.reads = lowBytes(role.bytesRead),
                 .writes = role.isWritten ? lowBytes(8) : 0,
                 .offset = static_cast<uint16_t>(name.text.data() - text_.data()),
                 .length = static_cast<uint16_t>(name.text.size()),
                 .reg = name.reg,
                 .bank = name.bank,
                 .view = name.view,
                 .use = use};
    if (role.isStackPointer) {
      made.allowed = maskOf(Sp);
    } else if (form_.isCompact) {
      if (!made.isVirtual() && !isCompact(name.reg)) {
        fail(sink_.location, "'{}' cannot take the register '{}'", instruction_.mnemonic, name.text);
      }
      made.allowed = compactRegisters;
    }
    return sink_.add(made);
  }

  MentionIndex imply(MachineRegister reg, bool isRead, bool isWritten, Use use = Use::Computed) {
    return sink_.add({.allowed = maskOf(reg),
                      .reads = isRead ? lowBytes(8) : 0,
                      .writes = isWritten ? lowBytes(8) : 0,
                      .reg = reg,
                      .use = use});
  }

  void readRegister(const RegisterName& name, const OperandRole& role) {
    const MentionIndex index = mention(name, role, role.bytesRead != 0 ? form_.use : Use::Computed);
    if (role.isWritten) result_ = index;
    if (role.bytesRead == 0) return;
    if (leftName_ == nullptr) {
      leftName_ = &name;
      left_ = index;
    } else if (rightName_ == nullptr) {
      rightName_ = &name;
      right_ = index;
    }
  }

  void readTemporary(const RegisterName& name, const OperandRole& role) {
    const MentionIndex index = mention(name, role, Use::Computed);
    if (index == noMention) fail(sink_.location, "'{}' cannot hold an address", name.text);
    sink_.mentions[index].isEarly = true;
  }

  // A callee that returns through another register follows no convention that could be assumed.
  void readLink(const RegisterName& name, const OperandRole& role) {
    if (name.reg != Ra && name.reg != Zero) {
      fail(sink_.location, "a call that links through '{}' is not supported, only through 'ra'", name.text);
    }
    hasLinkOperand_ = true;
    result_ = mention(name, role, Use::Computed);
    if (result_ != noMention) sink_.mentions[result_].allowed = maskOf(Ra);
  }

  void readConstant(std::string_view text, const OperandRole& role) {
    const std::optional<int64_t> value = evaluateImmediate(text, sink_);
    if (value && (*value < role.least || *value > role.most)) {
      fail(sink_.location, "{} is out of range for '{}', which takes {} to {}", *value, instruction_.mnemonic,
           role.least, role.most);
    }
    constant_ = value.value_or(0);
    isInexact_ = !value;
  }

  void readTarget(std::string_view text) {
    hasTarget_ = true;
    if (text.ends_with("@plt")) {
      text.remove_suffix(4);
      sink_.control.isThroughLinker = true;
    }
    sink_.setTarget(text);
  }

  bool readsOneRegisterTwice() const { return rightName_ != nullptr && leftName_->isSameAs(*rightName_); }

  void narrowReads(MentionIndex index, assembly::ByteMask mask) {
    if (index != noMention) sink_.mentions[index].reads &= mask;
  }

  void describeOperation() {
    switch (form_.operation) {
      case Operation::Other: break;
      case Operation::Add:
        if (describeCopy()) break;
        addArithmetic({.constant = constant_,
                       .kind = Step::Kind::Add,
                       .left = left_ != noMention ? left_ : right_,
                       .right = left_ != noMention ? right_ : noMention,
                       .isInexact = isInexact_});
        break;
      case Operation::Subtract:
        addArithmetic({.kind = Step::Kind::Subtract, .left = left_, .right = right_});
        break;
      case Operation::Negate: addArithmetic({.kind = Step::Kind::Subtract, .right = left_}); break;
      case Operation::Or: describeCopy(); break;
      case Operation::And:
      case Operation::ShiftLeft: describeMaskOrShift(); break;
      case Operation::Upper:
        if (isInexact_) break;
        addArithmetic({.constant = static_cast<int32_t>(constant_ << 12), .kind = Step::Kind::Add});
        break;
      case Operation::InjectSign:
        if (readsOneRegisterTwice()) addCopy(left_, right_);
        break;
      case Operation::Load:
      case Operation::Store:
      case Operation::MaybeStore:
      case Operation::Swap:
      case Operation::Update: describeAccess(); break;
      case Operation::Branch: sink_.control.flow = Flow::Branch; break;
      case Operation::BranchIfEqual: describeComparison(Control::Condition::Equal); break;
      case Operation::BranchIfUnequal: describeComparison(Control::Condition::NotEqual); break;
      case Operation::Jump: describeTransfer(false); break;
      case Operation::TailCall:
        imply(T1, false, true);
        describeTransfer(false);
        break;
      case Operation::Call: describeCall(); break;
      case Operation::Return:
        base_ = imply(Ra, true, false, Use::Address);
        describeTransfer(false);
        break;
      case Operation::Stop: sink_.control.flow = Flow::Stop; break;
      case Operation::SystemCall: describeSystemCall(); break;
    }
  }

  void addArithmetic(Step step) {
    if (result_ == noMention) return;
    step.result = result_;
    step.size = form_.size;
    step.extendsSign = form_.size == 4;
    sink_.steps.push_back(step);
  }

  void addCopy(MentionIndex source, MentionIndex sameSource = noMention) {
    for (const MentionIndex index : {source, sameSource}) {
      if (index != noMention) sink_.mentions[index].use = Use::Moved;
    }
    addArithmetic({.kind = Step::Kind::Copy, .left = source});
  }

  // If all sources but one register are zero.
  bool describeCopy() {
    if (isInexact_ || constant_ != 0 || (left_ == noMention) == (right_ == noMention)) return false;
    addCopy(left_ != noMention ? left_ : right_);
    return true;
  }

  // Bytes that are masked away or shifted out are not read.
  void describeMaskOrShift() {
    if (isInexact_) return;
    const bool isShift = form_.operation == Operation::ShiftLeft;
    if (isShift) {
      narrowReads(left_, lowBytes(form_.size - static_cast<unsigned>(constant_ / 8)));
    } else if (constant_ > 0) {
      narrowReads(left_, lowBytes(constant_ < 0x100 ? 1 : 2));
    }
    addArithmetic(
        {.constant = constant_, .kind = isShift ? Step::Kind::ShiftLeft : Step::Kind::And, .left = left_});
  }

  void describeAccess() {
    const Operation operation = form_.operation;
    Step access{.constant = constant_, .size = form_.size, .left = base_, .isInexact = isInexact_};
    if (operation != Operation::Store && operation != Operation::MaybeStore) {
      access.kind = Step::Kind::Load;
      access.result = result_;
      sink_.steps.push_back(access);
    }
    if (operation != Operation::Load) {
      access.kind = Step::Kind::Store;
      access.result = noMention;
      access.right = operation == Operation::Store || operation == Operation::Swap ? left_ : noMention;
      sink_.steps.push_back(access);
    }
  }

  void describeComparison(Control::Condition condition) {
    sink_.control.flow = Flow::Branch;
    sink_.control.condition = condition;
    sink_.steps.push_back({.kind = Step::Kind::Compare, .left = left_, .right = right_});
  }

  void describeCall() {
    if (!hasLinkOperand_) result_ = imply(Ra, false, true);
    // Unlike `call f`, `call ra, f` builds the address in t1.
    if (hasLinkOperand_ && assembly::lowered(instruction_.mnemonic) == "call") imply(T1, false, true);
    describeTransfer(result_ != noMention);
  }

  void describeTransfer(bool links) {
    Control& control = sink_.control;
    if (hasTarget_) {
      control.flow = links ? Flow::Call : Flow::Jump;
      return;
    }
    control.flow = links ? Flow::IndirectCall : Flow::IndirectJump;
    if (base_ == noMention) return;
    Mention& base = sink_.mentions[base_];
    if (constant_ != 0 && !links && base.reg == Ra) {
      fail(sink_.location, "a return to {} bytes past 'ra' is not supported", constant_);
    }
    if (constant_ == 0 && !isInexact_) {
      control.address = base_;
      if (!links && base.reg == Ra) control.flow = Flow::Return;
    }
    // The hardware tells these apart: through ra or t0 it predicts a return, and through t2 it asks for no
    // landing pad.
    constexpr RegisterMask special = maskOf(Ra) | maskOf(T0) | maskOf(T2);
    const bool mustStay = base.reg == T2 || (base.reg == Ra && !links);
    base.allowed = mustStay ? maskOf(base.reg) : ~special | maskOf(base.reg);
  }

  // As on Linux. How many arguments the call has is not known, so they are passed on but not used.
  void describeSystemCall() {
    imply(A7, true, false);
    for (MachineRegister reg = A0; reg < A7; reg++) imply(reg, true, false, Use::Moved);
    imply(A0, false, true);
  }

  std::string_view text_;
  assembly::InstructionSink& sink_;
  const InstructionText instruction_;
  const Form& form_;

  // None for the zero register too.
  MentionIndex result_ = noMention;
  MentionIndex left_ = noMention;
  MentionIndex right_ = noMention;
  MentionIndex base_ = noMention;
  const RegisterName* leftName_ = nullptr;
  const RegisterName* rightName_ = nullptr;
  int64_t constant_ = 0;  // the immediate or the offset
  bool isInexact_ = false;
  bool hasTarget_ = false;
  bool hasLinkOperand_ = false;
};

}  // namespace

void readInstruction(std::string_view text, assembly::InstructionSink& sink) {
  if (text.size() > UINT16_MAX) fail(sink.location, "an instruction has at most {} characters", UINT16_MAX);
  Reader(text, sink).read();
}

}  // namespace usm::riscv64
