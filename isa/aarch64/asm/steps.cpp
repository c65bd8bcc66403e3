// The steps and control flow of instructions, and the roles that depend on their immediates.
#include "isa/aarch64/asm/mentions.h"

namespace usm::aarch64 {
namespace {

using assembly::Flow;
using assembly::lowBytes;
using assembly::Mention;
using assembly::MentionIndex;
using assembly::noMention;
using assembly::Step;
using Argument = Described::Argument;

// Adds a step that computes the first operand, at its size.
void compute(Described& described, Step step) {
  step.result = described.arguments[0].mention;
  step.size = described.arguments[0].size;
  if (step.result != noMention) described.sink.steps.push_back(step);
}

void setConstant(Described& described, uint64_t value) {
  if (described.arguments[0].size == 4) value = static_cast<uint32_t>(value);
  compute(described, {.constant = static_cast<int64_t>(value), .kind = Step::Kind::Add});
}

// The last operand, if it is a constant, shifted.
std::optional<uint64_t> immediateOf(const Described& described) {
  const std::optional<int64_t> value = described.arguments[described.last].value;
  if (!value || !described.shiftAmount || described.shift.kind != TextShift::Kind::Left) return std::nullopt;
  return static_cast<uint64_t>(*value) << (*described.shiftAmount & 63);
}

// Whether the last operand is a register that is used as it is.
bool isPlain(const Described& described) {
  const uint8_t size = described.arguments[0].size;
  const TextShift& shift = described.shift;
  return described.isRegister(described.last) && described.arguments[described.last].size == size &&
         described.shiftAmount == 0 && (shift.kind != TextShift::Kind::Extend || shift.extendedBytes >= size);
}

void copy(Described& described, size_t index) {
  const Argument& to = described.arguments[0];
  const Argument& from = described.arguments[index];
  if (to.mention == noMention || to.firstByte != 0 || from.firstByte != 0) return;
  if (from.mention != noMention) {
    described.sink.mentions[from.mention].use = Mention::Use::Moved;
    described.sink.steps.push_back(
        {.size = std::min(to.size, from.size), .result = to.mention, .left = from.mention});
  } else if (described.operands[0].kind == TextOperand::General) {
    setConstant(described, 0);
  }
}

void addOrSubtract(Described& described, bool subtracts) {
  const MentionIndex left = described.arguments[1].mention;
  if (described.isCancelled) return setConstant(described, 0);
  if (const std::optional<uint64_t> value = immediateOf(described)) {
    const auto constant = static_cast<int64_t>(subtracts ? -*value : *value);
    return compute(described, {.constant = constant, .kind = Step::Kind::Add, .left = left});
  }
  if (!isPlain(described))
    return compute(described, {.kind = Step::Kind::Add, .left = left, .isInexact = true});
  compute(described, {.kind = subtracts ? Step::Kind::Subtract : Step::Kind::Add,
                      .left = left,
                      .right = described.arguments[2].mention});
}

void compare(Described& described) {
  if (described.isCancelled || !(isPlain(described) || immediateOf(described) == 0U)) return;
  described.sink.steps.push_back({.size = described.arguments[0].size,
                                  .kind = Step::Kind::Compare,
                                  .left = described.arguments[0].mention,
                                  .right = described.arguments[1].mention});
}

void mask(Described& described, bool inverts) {
  const std::optional<uint64_t> immediate = immediateOf(described);
  if (!immediate) return;
  const uint64_t value = inverts ? ~*immediate : *immediate;
  described.readOnlyBytes(described.last - 1, assembly::bytesKeptBy(value));
  if (!described.form.roles[0].writes) return;
  compute(described, {.constant = static_cast<int64_t>(value),
                      .kind = Step::Kind::And,
                      .left = described.arguments[1].mention});
}

// The spellings of `mov` that it stands for.
void bitwiseOr(Described& described) {
  const NamedRegister& left = described.operands[1].name;
  if (isPlain(described) && (left.reg == Zero || left.isSameAs(described.operands[2].name))) {
    if (left.reg != Zero) described.sink.mentions[described.arguments[1].mention].use = Mention::Use::Moved;
    return copy(described, 2);
  }
  if (const auto value = immediateOf(described); value && left.reg == Zero) setConstant(described, *value);
}

void insert16(Described& described) {
  std::optional<int64_t> shift = described.shiftAmount;
  // A relocation such as `abs_g1_nc` names the 16 bits itself.
  const auto relocation = assembly::lowered(described.relocation);
  if (const size_t group = relocation.view().find("_g");
      group != std::string_view::npos && group + 2 < relocation.view().size()) {
    shift = 16 * (relocation.view()[group + 2] - '0');
  }
  const Argument& to = described.arguments[0];
  if (!shift || *shift < 0 || *shift % 16 != 0 || *shift >= 8 * to.size) {
    fail(described.sink.location, "the shift of 'movk' is not a constant multiple of 16 within the register");
  }
  if (to.mention == noMention) return;
  described.sink.mentions[to.mention].writes = (3U << (*shift / 8)) | (0xFF & ~lowBytes(to.size));
  if (const std::optional<int64_t> value = described.arguments[1].value) {
    compute(described, {.constant = *value & 0xFFFF,
                        .kind = Step::Kind::Insert16,
                        .left = to.mention,
                        .shift = static_cast<uint8_t>(*shift)});
  }
}

// Shifts and bit fields read only the bytes that reach the result.
void selectBits(Described& described) {
  const Action action = described.form.action;
  const int64_t bits = 8 * described.arguments[1].size;
  const std::optional<int64_t> last = described.arguments[described.last].value;
  const std::optional<int64_t> first = action == Action::Extract ? last : described.arguments[2].value;
  if (!first || !last || *first < 0 || *first > 64 || *last < 0 || *last > 64) return;
  switch (action) {
    case Action::ShiftLeft:
      compute(described,
              {.constant = *last, .kind = Step::Kind::ShiftLeft, .left = described.arguments[1].mention});
      return described.readOnlyBits(1, 0, bits - *last);
    case Action::ShiftRight: return described.readOnlyBits(1, *last, bits);
    case Action::FromField: return described.readOnlyBits(1, *first, *first + *last);
    case Action::ToField: return described.readOnlyBits(1, 0, *last);
    case Action::Bitfield: return described.readOnlyBits(1, *last >= *first ? *first : 0, *last + 1);
    default: {
      // `ext` counts bytes and has the low source first; `extr` counts bits and has it second.
      const bool isVector = described.operands[0].kind == TextOperand::Vector;
      const int64_t cut = isVector ? 8 * *last : *last;
      described.readOnlyBits(isVector ? 1 : 2, cut, bits);
      described.readOnlyBits(isVector ? 2 : 1, 0, cut);
    }
  }
}

void insertFlags(Described& described) {
  const std::optional<int64_t> flags = described.arguments[2].value;
  if (!flags) fail(described.sink.location, "the mask of 'rmif' is not a constant");
  described.sink.addFlags(Flags, 0, 0, *flags & AllFlags);
}

// The step for `size` bytes that lie `skip` bytes past the address.
Step& access(Described& described, Step::Kind kind, unsigned size, unsigned skip = 0) {
  const Described::Address& address = described.address;
  const uint64_t offset = address.isPostIndexed ? 0 : address.offset.value_or(0);
  return described.sink.steps.emplace_back(Step{.constant = static_cast<int64_t>(offset + skip),
                                                .size = static_cast<uint16_t>(size),
                                                .kind = kind,
                                                .left = address.base,
                                                .isInexact = !address.isPostIndexed && !address.offset});
}

void writeBack(Described& described) {
  const Described::Address& address = described.address;
  if (!address.isPreIndexed && !address.isPostIndexed) return;
  described.sink.steps.push_back({.constant = address.offset.value_or(0),
                                  .kind = Step::Kind::Add,
                                  .result = address.base,
                                  .left = address.base,
                                  .right = address.index,
                                  .isInexact = !address.offset && address.index == noMention});
}

// A step for each register, in the order in which they lie in memory.
void transfer(Described& described, Step::Kind kind, bool isLowBytes) {
  unsigned skip = 0;
  for (const Argument& data : std::span(described.arguments).first(described.last + 1)) {
    for (unsigned i = 0; i < data.count; i++, skip += data.size) {
      Step& step = access(described, kind, data.size, skip);
      if (!isLowBytes || data.mention == noMention || data.firstByte != 0) continue;
      (kind == Step::Kind::Load ? step.result : step.right) = static_cast<MentionIndex>(data.mention + i);
    }
  }
  writeBack(described);
}

void transferWhole(Described& described, Step::Kind kind, unsigned sizeOfEach) {
  access(described, kind, described.arguments[0].count * sizeOfEach);
  writeBack(described);
}

void loadLiteral(Described& described) {
  const Argument& to = described.arguments[0];
  const bool isInteger = described.operands[0].kind == TextOperand::General;
  const bool isLowBytes = to.size == described.operands[0].size;
  if (described.operands[1].text.starts_with('=') && described.arguments[1].value && isInteger &&
      isLowBytes) {
    return setConstant(described, *described.arguments[1].value);
  }
  described.address.offset.reset();
  access(described, Step::Kind::Load, to.size).result = isLowBytes ? to.mention : noMention;
}

void storeExclusive(Described& described) {
  // It may fail, so what memory then holds is not known.
  access(described, Step::Kind::Store, described.last * described.arguments[1].size);
}

void readModifyWrite(Described& described, unsigned size) {
  access(described, Step::Kind::Load, size);
  access(described, Step::Kind::Store, size);
}

void constrainPair(Described& described, size_t index) {
  constexpr RegisterMask evenRegisters = 0x1555'5555;
  const MachineRegister first = described.operands[index].name.reg;
  const MachineRegister second = described.operands[index + 1].name.reg;
  std::vector<Mention>& mentions = described.sink.mentions;
  if (first == Link && second == Zero) {
    mentions[described.arguments[index].mention].allowed = maskOf(Link);
    return;
  }
  const auto isOutside = [](MachineRegister reg, RegisterMask allowed) {
    return reg != noMachineRegister && (maskOf(reg) & allowed) == 0;
  };
  if (isOutside(first, evenRegisters) ||
      isOutside(second, first == noMachineRegister ? evenRegisters << 1 : maskOf(first) << 1)) {
    fail(described.sink.location, "a pair of '{}' is an even register and the next", described.mnemonic);
  }
  mentions[described.arguments[index].mention].allowed = evenRegisters;
  mentions[described.arguments[index + 1].mention].allowed = evenRegisters << 1;
  mentions[described.arguments[index + 1].mention].followsPrevious = true;
}

void zeroBlock(Described& described) {
  described.address.base = described.arguments[1].mention;
  if (described.address.base != noMention)
    described.sink.mentions[described.address.base].use = Mention::Use::Address;
  // The block is aligned, and its size is the processor's choice.
  described.address.offset.reset();
  access(described, Step::Kind::Store, 64);
}

void testBit(Described& described) {
  if (const std::optional<int64_t> bit = described.arguments[1].value) {
    described.readOnlyBits(0, *bit & 63, (*bit & 63) + 1);
  }
}

void goThroughRegister(Described& described) {
  if (!described.operands.empty() &&
      (described.operands[0].name.reg == Zero || described.operands[0].size != 8)) {
    fail(described.sink.location, "'{}' needs a 64-bit register to go to", described.mnemonic);
  }
  Mention& target = described.sink.mentions[0];
  if (described.form.flow == Flow::IndirectJump) {
    // A function's landing pad admits a jump only through these two.
    constexpr RegisterMask veneerRegisters = maskOf(Scratch) | maskOf(X17);
    target.allowed &= target.reg == Link                            ? maskOf(Link)
                      : (maskOf(target.reg) & veneerRegisters) != 0 ? veneerRegisters
                                                                    : ~maskOf(Link);
    if (target.reg == Link) described.sink.control.flow = Flow::Return;
  }
  described.sink.control.address = 0;
}

void hint(Described& described) {
  // clang-format off
  static constexpr std::array<std::string_view, 39> names{
      "nop", "yield", "wfe", "wfi", "sev", "sevl", "dgh", "xpaclri",
      "pacia1716", "", "pacib1716", "", "autia1716", "", "autib1716", "",
      "esb", "psb csync", "tsb csync", "", "csdb", "", "", "",
      "paciaz", "paciasp", "pacibz", "pacibsp", "autiaz", "autiasp", "autibz", "autibsp",
      "bti", "", "bti c", "", "bti j", "", "bti jc"};
  // clang-format on
  const uint64_t number = described.arguments[0].value.value_or(-1);
  if (number >= names.size() || names[number].empty()) {
    fail(described.sink.location, "unknown hint '{}'", described.operands[0].text);
  }
  describeInstruction(matchInstruction(names[number], described.sink.location), described.sink);
}

}  // namespace

void addSteps(Described& described) {
  const Argument& first = described.arguments[0];
  described.sink.control.flow = described.form.flow;
  described.sink.control.isLandingPad = described.form.isLandingPad;
  if (described.form.isIndirect() || described.form.flow == Flow::Return) goThroughRegister(described);
  switch (const Action action = described.form.action) {
    case Action::None: return;
    case Action::Copy: return copy(described, 1);
    case Action::Sign: return described.sink.steps.push_back({.result = 0, .left = 0});
    case Action::Constant:
    case Action::Complement:
      if (const auto value = immediateOf(described))
        setConstant(described, action == Action::Constant ? *value : ~*value);
      return;
    case Action::Insert16: return insert16(described);
    case Action::Add:
    case Action::Subtract: return addOrSubtract(described, action == Action::Subtract);
    case Action::Compare: return compare(described);
    case Action::And:
    case Action::AndNot: return mask(described, action == Action::AndNot);
    case Action::Or: return bitwiseOr(described);
    case Action::ShiftLeft:
    case Action::ShiftRight:
    case Action::Extract:
    case Action::FromField:
    case Action::ToField:
    case Action::Bitfield: return selectBits(described);
    case Action::InsertFlags: return insertFlags(described);
    case Action::TestBit: return testBit(described);

    case Action::Load:
    case Action::LoadSigned: return transfer(described, Step::Kind::Load, action == Action::Load);
    case Action::LoadInterleaved: return transferWhole(described, Step::Kind::Load, first.size);
    case Action::LoadReplicated: return transferWhole(described, Step::Kind::Load, first.elementSize);
    case Action::LoadLiteral: return loadLiteral(described);
    case Action::Store: return transfer(described, Step::Kind::Store, true);
    case Action::StoreInterleaved: return transferWhole(described, Step::Kind::Store, first.size);
    case Action::StoreExclusive: return storeExclusive(described);
    case Action::Atomic: return readModifyWrite(described, first.size);
    case Action::AtomicPair:
      constrainPair(described, 0);
      constrainPair(described, 2);
      return readModifyWrite(described, 2 * first.size);
    case Action::ZeroBlock: return zeroBlock(described);

    case Action::Hint: return hint(described);
  }
}

}  // namespace usm::aarch64
