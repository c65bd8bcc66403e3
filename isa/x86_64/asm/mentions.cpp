// Turns the operands of an instruction into mentions, as its form directs, and says where control goes.
#include "isa/x86_64/asm/mentions.h"

#include <algorithm>

namespace usm::x86_64 {
namespace {

using assembly::Control;
using assembly::Flow;
using assembly::lowBytes;
using assembly::lowered;
using assembly::MentionIndex;
using assembly::noMention;
using Pick = Role::Pick;
using Use = Mention::Use;

constexpr RegisterMask generalRegisters = 0xFFFF;
constexpr RegisterMask vectorRegisters = RegisterMask{0xFFFF} << Xmm0;
constexpr ByteMask everyByte = ~ByteMask{0};
constexpr ByteMask upperHalf = 0xFFFF0000;

ByteMask bytesOf(Kind kind) { return kind == Kind::High ? 2 : lowBytes(sizeOf(kind)); }

// The condition in a name such as `jnz` or `cmovae`.
struct Condition {
  explicit Condition(std::string_view name) {
    name.remove_prefix(name[0] == 'j' ? 1 : name[0] == 's' ? 3 : name.find('v') + 1);
    const bool isNegated = name[0] == 'n';
    if (isNegated) name.remove_prefix(1);
    const bool hasEqual = name.size() > 1;
    switch (name[0]) {
      case 'o': flags = Overflow; break;
      case 's': flags = Sign; break;
      case 'c': flags = Carry; break;
      case 'p':
      case 'u': flags = Parity; break;
      case 'b': flags = hasEqual ? Carry | Zero : Carry; break;
      case 'a': flags = hasEqual ? Carry : Carry | Zero; break;
      case 'l': flags = hasEqual ? Sign | Overflow | Zero : Sign | Overflow; break;
      case 'g': flags = hasEqual ? Sign | Overflow : Sign | Overflow | Zero; break;
      default: flags = Zero; kind = isNegated ? Control::Condition::NotEqual : Control::Condition::Equal;
    }
  }

  ByteMask flags = 0;
  Control::Condition kind = Control::Condition::Other;
};

class Describer {
 public:
  Describer(const Matched& instruction, assembly::InstructionSink& sink)
      : instruction_(instruction), form_(*instruction.form), sink_(sink) {}

  void run() {
    if (describeControl()) return addFlags();
    for (size_t i = 0; i < form_.roles.size(); i++) {
      if (i < form_.writtenCount) {
        describeWritten(form_.roles[i], instruction_.operands[i], operands_[i]);
      } else {
        describeImplied(form_.roles[i], operands_.at(i));
      }
    }
    if (form_.cancels) cancel();
    if (operands_[0].immediate) applyMask(static_cast<uint64_t>(*operands_[0].immediate));
    if (form_.action == Action::String && instruction_.isRepeated) {
      mention({Kind::Quad, Rcx}, lowBytes(8), lowBytes(8), Use::Computed, true);
    }
    if (hasHighByte_) avoidRex();
    addFlags();
    addSteps(instruction_, std::span(operands_).first(form_.roles.size()), sink_);
    if (form_.isIndirect()) sink_.control.address = operands_[0].mention;
  }

 private:
  MentionIndex mention(const Register& reg, ByteMask reads, ByteMask writes, Use use, bool isFixed) {
    hasHighByte_ |= reg.kind == Kind::High && !reg.text.empty();
    const RegisterMask bank = isVector(reg.kind) ? vectorRegisters : generalRegisters;
    return sink_.add(
        reg.named(),
        {.allowed = isFixed ? maskOf(reg.reg) : bank, .reads = reads, .writes = writes, .use = use});
  }

  // The bytes that the role concerns. Nothing if an immediate that is not known selects them.
  std::optional<ByteMask> partOf(const Role& role, Kind kind) const {
    if (role.pick == Pick::None) {
      const bool isShare = role.divisor > 1 && role.reads;
      return isShare ? lowBytes(instruction_.length / role.divisor) : role.part;
    }
    if (!operands_[0].immediate) return std::nullopt;
    const auto selector = static_cast<uint8_t>(*operands_[0].immediate);
    if (role.pick == Pick::ByBit0 || role.pick == Pick::ByBit4) {
      return (selector & (role.pick == Pick::ByBit0 ? 1 : 16)) != 0 ? 0xFF00FF00 : 0x00FF00FF;
    }
    const ByteMask lane = lowBytes(role.laneSize) << (selector * role.laneSize % sizeOf(kind));
    return role.pick == Pick::Lane ? lane : ~lane;
  }

  MentionIndex describeRegister(const Role& role, const Register& reg) {
    const ByteMask whole = bytesOf(reg.kind);
    const std::optional<ByteMask> part = partOf(role, reg.kind);
    const ByteMask concerned = reg.kind == Kind::High ? whole : whole & part.value_or(everyByte);
    ByteMask writes = 0;
    if (role.writes && isGeneral(reg.kind)) {
      writes = reg.kind == Kind::Long ? lowBytes(8) : whole;
    } else if (role.writes) {
      const bool isWhole = role.split == Role::Split::Dest ||
                           (role.split == Role::Split::None && !role.reads && !role.isEveryVector);
      writes = (isWhole ? whole : concerned) | (form_.isVex ? upperHalf : 0);
    }
    ByteMask reads = role.reads ? concerned : 0;
    if (role.mayKeep || !part) reads |= writes & (role.mayKeep ? everyByte : whole);
    const MentionIndex index =
        mention(reg, reads, writes, role.use, role.isImplied || role.fixed != noMachineRegister);
    sink_.mentions[index].isEarly = role.isEarly;
    return reg.kind == Kind::High ? noMention : index;
  }

  uint16_t memorySize(const Role& role) const {
    if (role.memorySize != 0) return role.memorySize;
    if (instruction_.size != 0) return static_cast<uint16_t>(instruction_.size);
    return static_cast<uint16_t>(instruction_.length / std::max<unsigned>(role.divisor, 1));
  }

  MentionIndex describeAddressPart(const Role& role, const Register& reg, bool isFixed) {
    ByteMask reads = role.isIgnored ? 0 : bytesOf(reg.kind);
    if (form_.action == Action::Lea) reads &= lowBytes(instruction_.size);
    if (isVector(reg.kind)) reads = lowBytes(instruction_.length / role.indexDivisor);
    const ByteMask writes = form_.action == Action::String ? reads : 0;
    return mention(reg, reads, writes, form_.action == Action::Lea ? Use::LowToHigh : Use::Address, isFixed);
  }

  void describeMemory(const Role& role, const WrittenOperand& operand, assembly::Step& address) {
    const std::optional<int64_t> displacement = evaluate(operand.expression, sink_);
    address.constant = displacement.value_or(0);
    address.size = memorySize(role);
    // A `rep` may stand on a line of its own, so no string instruction is known to stop at one element.
    bool isFixed = role.fixed != noMachineRegister;
    address.isInexact = !displacement || isFixed || operand.isRipRelative() || operand.hasSegment ||
                        instruction_.hasSegment || instruction_.hasShortAddress ||
                        (form_.action == Action::BitString && operands_[0].kind != Kind::Immediate);
    const bool isShortEnough = form_.action == Action::Lea && instruction_.size <= 4;
    if (operand.base && !operand.isRipRelative()) {
      sink_.control.callsDescriptor =
          form_.calls() && lowered(splitRelocation(operand.expression).name) == "tlscall";
      isFixed |= sink_.control.callsDescriptor;
      address.left = describeAddressPart(role, *operand.base, isFixed);
      address.isInexact |= operand.base->kind == Kind::Long && !isShortEnough;
    }
    if (operand.index) {
      const MentionIndex index = describeAddressPart(role, *operand.index, false);
      sink_.mentions[index].allowed &= ~maskOf(Rsp);
      if (operand.isScaled || (operand.index->kind != Kind::Quad && !isShortEnough)) {
        address.isInexact = true;
      } else {
        address.right = index;
      }
    }
  }

  void describeWritten(const Role& role, const WrittenOperand& operand, Described& described) {
    described.kind = operand.kind;
    if (operand.kind == Kind::Immediate) {
      described.immediate = evaluate(operand.expression, sink_);
    } else if (role.isLabel) {
      described.kind = Kind::Immediate;
      setTarget(operand.expression);
    } else if (operand.kind == Kind::Memory) {
      describeMemory(role, operand, described.address);
    } else if (isMentioned(operand.kind)) {
      described.mention = describeRegister(role, operand.value);
    }
  }

  void describeImplied(const Role& role, Described& described) {
    described.kind =
        role.isSized ? generalOfSize(instruction_.size) : static_cast<Kind>(std::countr_zero(role.kinds));
    if (described.isMemory()) {
      describeMemory(role, {.base = Register{Kind::Quad, role.fixed}}, described.address);
    } else if (role.isEveryVector) {
      for (unsigned number = 0; number < 16; number++) describeRegister(role, {described.kind, xmm(number)});
    } else {
      described.mention = describeRegister(role, {described.kind, role.fixed});
    }
  }

  void cancel() {
    const WrittenOperand& first = instruction_.operands[0];
    const WrittenOperand& second = instruction_.operands[1];
    if (!isMentioned(first.kind) || !isMentioned(second.kind) || !first.value.isSameAs(second.value)) return;
    sink_.mentions[0].reads = 0;
    sink_.mentions[1].reads = 0;
  }

  // A byte of the immediate that decides its byte of the result hides that byte of the register.
  void applyMask(uint64_t mask) {
    const bool isMasked =
        form_.action == Action::And || form_.action == Action::Test || form_.action == Action::Or;
    if (!isMasked || operands_[1].mention == noMention) return;
    if (form_.action == Action::Or) mask = ~mask;
    sink_.mentions[operands_[1].mention].reads &= assembly::bytesKeptBy(mask);
  }

  // With a REX prefix, the encodings of %ah to %bh would mean %spl to %dil.
  void avoidRex() {
    for (Mention& each : sink_.mentions)
      each.allowed &= static_cast<Kind>(each.view) <= Kind::High ? 0x0F : 0xFF;
  }

  bool mayShiftByZero() const {
    if ((form_.action != Action::Shift && form_.action != Action::ShiftLeft) || form_.roles.size() == 1)
      return false;
    return (operands_[0].immediate.value_or(0) & (instruction_.size == 8 ? 63 : 31)) == 0;
  }

  void addFlags() {
    ByteMask tested = form_.flagsTested;
    if (form_.isConditional) {
      const Condition condition(lowered(instruction_.mnemonic));
      tested = condition.flags;
      if (form_.flow == Flow::Branch) sink_.control.condition = condition.kind;
    }
    sink_.addFlags(Flags, tested, mayShiftByZero() ? form_.flagsSet : form_.flagsCopied, form_.flagsSet);
  }

  void setTarget(std::string_view expression) {
    const Relocated target = splitRelocation(expression);
    if (!target.name.empty() && (lowered(target.name) != "plt" || !target.after.empty())) {
      fail(sink_.location, "the target '{}' is not supported", expression);
    }
    sink_.control.isThroughLinker = !target.name.empty();
    sink_.setTarget(target.before);
  }

  // `*name@GOTPCREL(%rip)`, which is as good as direct.
  bool setTargetInGot(const WrittenOperand& operand) {
    const Relocated target = splitRelocation(operand.expression);
    if (!operand.isRipRelative() || lowered(target.name) != "gotpcrel" || !target.after.empty()) return false;
    sink_.control.isThroughLinker = true;
    sink_.setTarget(target.before);
    return true;
  }

  // Whether that deals with the operands too.
  bool describeControl() {
    sink_.control.flow = form_.flow;
    sink_.control.isLandingPad = form_.isLandingPad;
    if (!form_.isIndirect() || !setTargetInGot(instruction_.operands[0])) return false;
    sink_.control.flow = form_.calls() ? Flow::Call : Flow::Jump;
    return true;
  }

  const Matched& instruction_;
  const AssemblyForm& form_;
  assembly::InstructionSink& sink_;
  std::array<Described, AssemblyForm::mostRoles> operands_;
  bool hasHighByte_ = false;
};

}  // namespace

void describeInstruction(const Matched& instruction, assembly::InstructionSink& sink) {
  if (instruction.form != nullptr) return Describer(instruction, sink).run();
  if (instruction.hasSegment)
    fail(sink.location, "'{}' must be on the line of its instruction", sink.instructionText);
  sink.control.isPrefix = true;
  // What follows may be a string instruction, which counts %rcx down, or a `ret`, which leaves it alone.
  if (instruction.isRepeated) {
    sink.add({.allowed = maskOf(Rcx),
              .reads = lowBytes(8),
              .writes = lowBytes(8),
              .reg = Rcx,
              .view = static_cast<uint8_t>(Kind::Quad),
              .use = Use::Moved});
  }
}

}  // namespace usm::x86_64
