// The steps and control flow of instructions, and the roles that depend on their immediates.
#include "isa/aarch64/asm/mentions.h"

namespace usm::aarch64 {
namespace {

using assembly::ByteMask;
using assembly::Control;
using assembly::Flow;
using assembly::lowBytes;
using assembly::Mention;
using assembly::MentionIndex;
using assembly::noMention;
using assembly::Step;
using Argument = Reading::Argument;

// Adds a step that computes the first operand, at its size.
void compute(Reading& reading, Step step) {
  step.result = reading.arguments[0].mention;
  step.size = reading.arguments[0].size;
  if (step.result != noMention) reading.sink.steps.push_back(step);
}

void setConstant(Reading& reading, uint64_t value) {
  if (reading.arguments[0].size == 4) value = static_cast<uint32_t>(value);
  compute(reading, {.constant = static_cast<int64_t>(value), .kind = Step::Kind::Add});
}

// The last operand, if it is a constant, shifted.
std::optional<uint64_t> immediateOf(const Reading& reading) {
  const std::optional<int64_t> value = reading.arguments[reading.last].value;
  if (!value || !reading.shiftAmount || reading.shift.kind != Shift::Kind::Left) return std::nullopt;
  return static_cast<uint64_t>(*value) << (*reading.shiftAmount & 63);
}

// Whether the last operand is a register that is used as it is.
bool isPlain(const Reading& reading) {
  const uint8_t size = reading.arguments[0].size;
  const Shift& shift = reading.shift;
  return reading.isRegister(reading.last) && reading.arguments[reading.last].size == size &&
         reading.shiftAmount == 0 && (shift.kind != Shift::Kind::Extend || shift.extendedBytes >= size);
}

void copy(Reading& reading, size_t index) {
  const Argument& to = reading.arguments[0];
  const Argument& from = reading.arguments[index];
  if (to.mention == noMention || to.firstByte != 0 || from.firstByte != 0) return;
  if (from.mention != noMention) {
    reading.sink.mentions[from.mention].use = Mention::Use::Moved;
    reading.sink.steps.push_back(
        {.size = std::min(to.size, from.size), .result = to.mention, .left = from.mention});
  } else if (reading.operands[0].kind == TextOperand::General) {
    setConstant(reading, 0);
  }
}

void addOrSubtract(Reading& reading, bool subtracts) {
  const MentionIndex left = reading.arguments[1].mention;
  if (reading.isCancelled) return setConstant(reading, 0);
  if (const std::optional<uint64_t> value = immediateOf(reading)) {
    const auto constant = static_cast<int64_t>(subtracts ? -*value : *value);
    return compute(reading, {.constant = constant, .kind = Step::Kind::Add, .left = left});
  }
  if (!isPlain(reading)) return compute(reading, {.kind = Step::Kind::Add, .left = left, .isInexact = true});
  compute(reading, {.kind = subtracts ? Step::Kind::Subtract : Step::Kind::Add,
                    .left = left,
                    .right = reading.arguments[2].mention});
}

void compare(Reading& reading) {
  if (reading.isCancelled || !(isPlain(reading) || immediateOf(reading) == 0U)) return;
  reading.sink.steps.push_back({.size = reading.arguments[0].size,
                                .kind = Step::Kind::Compare,
                                .left = reading.arguments[0].mention,
                                .right = reading.arguments[1].mention});
}

void mask(Reading& reading, bool inverts) {
  const std::optional<uint64_t> immediate = immediateOf(reading);
  if (!immediate) return;
  const uint64_t value = inverts ? ~*immediate : *immediate;
  ByteMask bytes = 0;
  for (unsigned i = 0; i < 8; i++) bytes |= ByteMask{static_cast<uint8_t>(value >> (8 * i)) != 0} << i;
  reading.readOnlyBytes(reading.last - 1, bytes);
  if (!reading.form.slots[0].role.writes) return;
  compute(reading, {.constant = static_cast<int64_t>(value),
                    .kind = Step::Kind::And,
                    .left = reading.arguments[1].mention});
}

// The spellings of `mov` that it stands for.
void bitwiseOr(Reading& reading) {
  const RegisterName& left = reading.operands[1].name;
  if (isPlain(reading) && (left.reg == Zero || left.isSameAs(reading.operands[2].name))) {
    if (left.reg != Zero) reading.sink.mentions[reading.arguments[1].mention].use = Mention::Use::Moved;
    return copy(reading, 2);
  }
  if (const auto value = immediateOf(reading); value && left.reg == Zero) setConstant(reading, *value);
}

void insert16(Reading& reading) {
  std::optional<int64_t> shift = reading.shiftAmount;
  // A relocation such as `abs_g1_nc` names the 16 bits itself.
  const auto relocation = assembly::lowered(reading.relocation);
  if (const size_t group = relocation.view().find("_g");
      group != std::string_view::npos && group + 2 < relocation.view().size()) {
    shift = 16 * (relocation.view()[group + 2] - '0');
  }
  const Argument& to = reading.arguments[0];
  if (!shift || *shift < 0 || *shift % 16 != 0 || *shift >= 8 * to.size) {
    fail(reading.sink.location, "the shift of 'movk' is not a constant multiple of 16 within the register");
  }
  if (to.mention == noMention) return;
  reading.sink.mentions[to.mention].writes = (3U << (*shift / 8)) | (0xFF & ~lowBytes(to.size));
  if (const std::optional<int64_t> value = reading.arguments[1].value) {
    compute(reading, {.constant = *value & 0xFFFF,
                      .kind = Step::Kind::Insert16,
                      .left = to.mention,
                      .shift = static_cast<uint8_t>(*shift)});
  }
}

// Shifts and bit fields read only the bytes that reach the result.
void selectBits(Reading& reading) {
  const Action action = reading.form.action;
  const int64_t bits = 8 * reading.arguments[1].size;
  const std::optional<int64_t> last = reading.arguments[reading.last].value;
  const std::optional<int64_t> first = action == Action::Extract ? last : reading.arguments[2].value;
  if (!first || !last || *first < 0 || *first > 64 || *last < 0 || *last > 64) return;
  switch (action) {
    case Action::ShiftLeft:
      compute(reading,
              {.constant = *last, .kind = Step::Kind::ShiftLeft, .left = reading.arguments[1].mention});
      return reading.readOnlyBits(1, 0, bits - *last);
    case Action::ShiftRight: return reading.readOnlyBits(1, *last, bits);
    case Action::FromField: return reading.readOnlyBits(1, *first, *first + *last);
    case Action::ToField: return reading.readOnlyBits(1, 0, *last);
    case Action::Bitfield: return reading.readOnlyBits(1, *last >= *first ? *first : 0, *last + 1);
    default: {
      // `ext` counts bytes and has the low source first; `extr` counts bits and has it second.
      const bool isVector = reading.operands[0].kind == TextOperand::Vector;
      const int64_t cut = isVector ? 8 * *last : *last;
      reading.readOnlyBits(isVector ? 1 : 2, cut, bits);
      reading.readOnlyBits(isVector ? 2 : 1, 0, cut);
    }
  }
}

void insertFlags(Reading& reading) {
  const std::optional<int64_t> flags = reading.arguments[2].value;
  if (!flags) fail(reading.sink.location, "the mask of 'rmif' is not a constant");
  reading.sink.add(impliedMention(Flags, 0, *flags & AllFlags));
}

// The step for `size` bytes that lie `skip` bytes past the address.
Step& access(Reading& reading, Step::Kind kind, unsigned size, unsigned skip = 0) {
  const Reading::Address& address = reading.address;
  const uint64_t offset = address.isPostIndexed ? 0 : address.offset.value_or(0);
  return reading.sink.steps.emplace_back(Step{.constant = static_cast<int64_t>(offset + skip),
                                              .size = static_cast<uint16_t>(size),
                                              .kind = kind,
                                              .left = address.base,
                                              .isInexact = !address.isPostIndexed && !address.offset});
}

void writeBack(Reading& reading) {
  const Reading::Address& address = reading.address;
  if (!address.isPreIndexed && !address.isPostIndexed) return;
  reading.sink.steps.push_back({.constant = address.offset.value_or(0),
                                .kind = Step::Kind::Add,
                                .result = address.base,
                                .left = address.base,
                                .right = address.index,
                                .isInexact = !address.offset && address.index == noMention});
}

// A step for each register, in the order in which they lie in memory.
void transfer(Reading& reading, Step::Kind kind, bool isLowBytes) {
  unsigned skip = 0;
  for (const Argument& data : std::span(reading.arguments).first(reading.last + 1)) {
    for (unsigned i = 0; i < data.count; i++, skip += data.size) {
      Step& step = access(reading, kind, data.size, skip);
      if (!isLowBytes || data.mention == noMention || data.firstByte != 0) continue;
      (kind == Step::Kind::Load ? step.result : step.right) = static_cast<MentionIndex>(data.mention + i);
    }
  }
  writeBack(reading);
}

void transferWhole(Reading& reading, Step::Kind kind, unsigned sizeOfEach) {
  access(reading, kind, reading.arguments[0].count * sizeOfEach);
  writeBack(reading);
}

void loadLiteral(Reading& reading) {
  const Argument& to = reading.arguments[0];
  const bool isInteger = reading.operands[0].kind == TextOperand::General;
  const bool isLowBytes = to.size == reading.operands[0].size;
  if (reading.operands[1].text.starts_with('=') && reading.arguments[1].value && isInteger && isLowBytes) {
    return setConstant(reading, *reading.arguments[1].value);
  }
  reading.address.offset.reset();
  access(reading, Step::Kind::Load, to.size).result = isLowBytes ? to.mention : noMention;
}

void storeExclusive(Reading& reading) {
  if (const MentionIndex status = reading.arguments[0].mention; status != noMention) {
    reading.sink.mentions[status].isEarly = true;
  }
  // It may fail, so what memory then holds is not known.
  access(reading, Step::Kind::Store, reading.last * reading.arguments[1].size);
}

void readModifyWrite(Reading& reading, unsigned size) {
  access(reading, Step::Kind::Load, size);
  access(reading, Step::Kind::Store, size);
}

void constrainPair(Reading& reading, size_t index) {
  constexpr RegisterMask evenRegisters = 0x1555'5555;
  const MachineRegister first = reading.operands[index].name.reg;
  const MachineRegister second = reading.operands[index + 1].name.reg;
  std::vector<Mention>& mentions = reading.sink.mentions;
  if (first == Link && second == Zero) {
    mentions[reading.arguments[index].mention].allowed = maskOf(Link);
    return;
  }
  const auto isOutside = [](MachineRegister reg, RegisterMask allowed) {
    return reg != noMachineRegister && (maskOf(reg) & allowed) == 0;
  };
  if (isOutside(first, evenRegisters) ||
      isOutside(second, first == noMachineRegister ? evenRegisters << 1 : maskOf(first) << 1)) {
    fail(reading.sink.location, "a pair of '{}' is an even register and the next", reading.mnemonic);
  }
  mentions[reading.arguments[index].mention].allowed = evenRegisters;
  mentions[reading.arguments[index + 1].mention].allowed = evenRegisters << 1;
  mentions[reading.arguments[index + 1].mention].followsPrevious = true;
}

void zeroBlock(Reading& reading) {
  reading.address.base = reading.arguments[1].mention;
  if (reading.address.base != noMention)
    reading.sink.mentions[reading.address.base].use = Mention::Use::Address;
  // The block is aligned, and its size is the processor's choice.
  reading.address.offset.reset();
  access(reading, Step::Kind::Store, 64);
}

void branchIf(Reading& reading) {
  const std::string_view condition = reading.mnemonic.substr(reading.mnemonic.size() - 2);
  reading.sink.add(impliedMention(Flags, *flagsOfCondition(condition), 0));
  reading.sink.control.flow = Flow::Branch;
  if (condition == "eq") reading.sink.control.condition = Control::Condition::Equal;
  if (condition == "ne") reading.sink.control.condition = Control::Condition::NotEqual;
}

void branchOnBit(Reading& reading) {
  if (const std::optional<int64_t> bit = reading.arguments[1].value) {
    reading.readOnlyBits(0, *bit & 63, (*bit & 63) + 1);
  }
  reading.sink.control.flow = Flow::Branch;
}

void goThroughRegister(Reading& reading, Flow flow) {
  if (!reading.operands.empty() && (reading.operands[0].name.reg == Zero || reading.operands[0].size != 8)) {
    fail(reading.sink.location, "'{}' needs a 64-bit register to go to", reading.mnemonic);
  }
  Mention& target = reading.sink.mentions[0];
  if (flow == Flow::IndirectJump) {
    // A function's landing pad admits a jump only through these two.
    constexpr RegisterMask veneerRegisters = maskOf(Scratch) | maskOf(X17);
    target.allowed &= target.reg == Link                            ? maskOf(Link)
                      : (maskOf(target.reg) & veneerRegisters) != 0 ? veneerRegisters
                                                                    : ~maskOf(Link);
    if (target.reg == Link) flow = Flow::Return;
  }
  reading.sink.control.flow = flow;
  reading.sink.control.address = 0;
}

// Linux takes the number in w8 and up to six arguments, of which any may be unused.
void systemCall(Reading& reading) {
  for (MachineRegister reg = X0; reg < 6; reg++) {
    Mention argument = impliedMention(reg, 0xFF, reg == X0 ? 0xFF : 0);
    argument.use = Mention::Use::Moved;
    reading.sink.add(argument);
  }
  reading.sink.add(impliedMention(8, 0xF, 0));
}

void hint(Reading& reading) {
  // clang-format off
  static constexpr std::array<std::string_view, 39> names{
      "nop", "yield", "wfe", "wfi", "sev", "sevl", "dgh", "xpaclri",
      "pacia1716", "", "pacib1716", "", "autia1716", "", "autib1716", "",
      "esb", "psb csync", "tsb csync", "", "csdb", "", "", "",
      "paciaz", "paciasp", "pacibz", "pacibsp", "autiaz", "autiasp", "autibz", "autibsp",
      "bti", "", "bti c", "", "bti j", "", "bti jc"};
  // clang-format on
  const uint64_t number = reading.arguments[0].value.value_or(-1);
  if (number >= names.size() || names[number].empty()) {
    fail(reading.sink.location, "unknown hint '{}'", reading.operands[0].text);
  }
  readInstruction(names[number], reading.sink);
}

}  // namespace

void applyAction(Reading& reading) {
  const Argument& first = reading.arguments[0];
  Control& control = reading.sink.control;
  switch (const Action action = reading.form.action) {
    case Action::None: return;
    case Action::Copy: return copy(reading, 1);
    case Action::Sign: return reading.sink.steps.push_back({.result = 0, .left = 0});
    case Action::Constant:
    case Action::Complement:
      if (const auto value = immediateOf(reading))
        setConstant(reading, action == Action::Constant ? *value : ~*value);
      return;
    case Action::Insert16: return insert16(reading);
    case Action::Add:
    case Action::Subtract: return addOrSubtract(reading, action == Action::Subtract);
    case Action::Compare: return compare(reading);
    case Action::And:
    case Action::AndNot: return mask(reading, action == Action::AndNot);
    case Action::Or: return bitwiseOr(reading);
    case Action::ShiftLeft:
    case Action::ShiftRight:
    case Action::Extract:
    case Action::FromField:
    case Action::ToField:
    case Action::Bitfield: return selectBits(reading);
    case Action::InsertFlags: return insertFlags(reading);

    case Action::Load:
    case Action::LoadSigned: return transfer(reading, Step::Kind::Load, action == Action::Load);
    case Action::LoadInterleaved: return transferWhole(reading, Step::Kind::Load, first.size);
    case Action::LoadReplicated: return transferWhole(reading, Step::Kind::Load, first.elementSize);
    case Action::LoadLiteral: return loadLiteral(reading);
    case Action::Store: return transfer(reading, Step::Kind::Store, true);
    case Action::StoreInterleaved: return transferWhole(reading, Step::Kind::Store, first.size);
    case Action::StoreExclusive: return storeExclusive(reading);
    case Action::Atomic: return readModifyWrite(reading, first.size);
    case Action::AtomicPair:
      constrainPair(reading, 0);
      constrainPair(reading, 2);
      return readModifyWrite(reading, 2 * first.size);
    case Action::ZeroBlock: return zeroBlock(reading);

    case Action::Jump: control.flow = Flow::Jump; return;
    case Action::Branch: control.flow = Flow::Branch; return;
    case Action::BranchIf: return branchIf(reading);
    case Action::BranchOnBit: return branchOnBit(reading);
    case Action::Call: control.flow = Flow::Call; return;
    case Action::IndirectJump: return goThroughRegister(reading, Flow::IndirectJump);
    case Action::IndirectCall: return goThroughRegister(reading, Flow::IndirectCall);
    case Action::Return: return goThroughRegister(reading, Flow::Return);
    case Action::Stop: control.flow = Flow::Stop; return;
    case Action::Syscall: return systemCall(reading);
    case Action::Hint: return hint(reading);
  }
}

}  // namespace usm::aarch64
