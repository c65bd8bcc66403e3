// Turns the operands of an instruction into mentions, as its form directs.
#include "isa/riscv64/asm/mentions.h"

#include <utility>

#include "isa/riscv64/registers.h"

namespace usm::riscv64 {
namespace {

using assembly::Mention;
using assembly::MentionIndex;
using assembly::noMention;
using assembly::wholeGeneral;
using Kind = Role::Kind;

class Describer {
 public:
  Describer(const Matched& instruction, assembly::InstructionSink& sink)
      : instruction_(instruction), form_(*instruction.form), sink_(sink) {}

  Described run() {
    for (size_t i = 0; i < instruction_.operands.size(); i++)
      describeWritten(instruction_.operands[i], form_.roles[i]);
    for (const Role& role : form_.implied()) place(sink_.addImplied(role), role, nullptr);
    return described_;
  }

 private:
  void describeWritten(const OperandText& operand, const Role& role) {
    switch (role.kind) {
      case Kind::Register: describeRegister(operand.name, role); break;
      case Kind::Link: describeLink(operand.name, role); break;
      case Kind::Memory:
        describeRegister(operand.name, role);
        if (!operand.offset.empty()) describeConstant(operand.offset, role.range);
        break;
      case Kind::Immediate: describeConstant(operand.text, role.range); break;
      case Kind::Symbol:
        sink_.evaluate(operand.text);
        described_.isInexact = true;
        break;
      case Kind::ThreadOffset:
        evaluateImmediate(operand.text, sink_);
        described_.isInexact = true;
        break;
      case Kind::Label: setTarget(operand.text); break;
      case Kind::ControlRegister:  // a name or a constant, never a label
      case Kind::Keyword:
      case Kind::RoundingMode:
      case Kind::Ordering: break;
    }
  }

  void describeRegister(const NamedRegister& name, const Role& role) {
    if (name.reg == Zero) {
      // A pseudo-instruction builds its address in an early register.
      if (role.isEarly) fail(sink_.location, "'{}' cannot hold an address", name.text);
      return place(noMention, role, &name);
    }
    Mention mention{.reads = role.reads ? role.part & wholeGeneral : 0,
                    .writes = role.writes ? wholeGeneral : 0,
                    .use = role.use,
                    .isEarly = role.isEarly};
    if (role.fixed != noMachineRegister) {
      mention.allowed = maskOf(role.fixed);
    } else if (form_.isCompact) {
      if (name.reg != noMachineRegister && !isCompact(name.reg)) {
        fail(sink_.location, "'{}' cannot take the register '{}'", instruction_.mnemonic, name.text);
      }
      mention.allowed = compactRegisters;
    }
    place(sink_.add(name, mention), role, &name);
  }

  // Notes which part the register plays. `name` is null if it is implied.
  void place(MentionIndex index, const Role& role, const NamedRegister* name) {
    if (role.writes && !role.isEarly && !std::exchange(hasResult_, true)) described_.result = index;
    if (!role.reads) return;
    if (role.use == Mention::Use::Address) {
      described_.base = index;
    } else if (name != nullptr && ++sourceCount_ == 1) {
      firstSource_ = name;
      described_.left = index;
    } else if (name != nullptr && sourceCount_ == 2) {
      described_.right = index;
      described_.readsOneRegisterTwice = firstSource_->isSameAs(*name);
    }
  }

  // A callee that returns through another register follows no convention that could be assumed.
  void describeLink(const NamedRegister& name, const Role& role) {
    if (name.reg != Ra && name.reg != Zero) {
      fail(sink_.location, "a call that links through '{}' is not supported, only through 'ra'", name.text);
    }
    describeRegister(name, role);
    if (name.reg == Ra) sink_.mentions.back().allowed = maskOf(Ra);
  }

  void describeConstant(std::string_view text, ImmediateRange range) {
    const std::optional<int64_t> value = evaluateImmediate(text, sink_);
    if (value && (*value < range.least || *value > range.most)) {
      fail(sink_.location, "{} is out of range for '{}', which takes {} to {}", *value, instruction_.mnemonic,
           range.least, range.most);
    }
    described_.constant = value.value_or(0);
    described_.isInexact = !value;
  }

  void setTarget(std::string_view text) {
    if (text.ends_with("@plt")) {
      text.remove_suffix(4);
      sink_.control.isThroughLinker = true;
    }
    sink_.setTarget(text);
  }

  const Matched& instruction_;
  const AssemblyForm& form_;
  assembly::InstructionSink& sink_;
  Described described_;
  const NamedRegister* firstSource_ = nullptr;
  unsigned sourceCount_ = 0;
  bool hasResult_ = false;
};

}  // namespace

void describeInstruction(const Matched& instruction, assembly::InstructionSink& sink) {
  addSteps(*instruction.form, Describer(instruction, sink).run(), sink);
}

}  // namespace usm::riscv64
