// Turns the operands of an instruction into mentions, as its form directs.
#include "isa/aarch64/asm/mentions.h"

namespace usm::aarch64 {
namespace {

using assembly::ByteMask;
using assembly::lowBytes;
using assembly::lowered;
using assembly::Mention;
using assembly::MentionIndex;
using assembly::noMention;

constexpr RegisterMask generalRegisters = maskOf(Sp) - 1;
constexpr RegisterMask lowVectors = RegisterMask{0xFFFF} << V0;

std::optional<int64_t> evaluate(Described& described, std::string_view text) {
  const auto [relocation, expression] = parseImmediate(text);
  if (relocation.empty()) {
    if (const std::optional<int64_t> number = assembly::literalIn(expression)) return number;
    return described.sink.evaluate(expression);
  }
  described.relocation = relocation;
  described.sink.evaluate(expression);
  return std::nullopt;
}

MentionIndex addMention(Described& described, const NamedRegister& name, Mention mention) {
  if (name.reg == Zero) return noMention;
  mention.allowed &= name.reg == Sp               ? maskOf(Sp)
                     : name.bank == Bank::Integer ? generalRegisters
                                                  : floatRegisters;
  return described.sink.add(name, mention);
}

// The first `count` bytes of every `period`, in a vector.
ByteMask repeated(unsigned count, unsigned period) {
  ByteMask bytes = 0;
  for (unsigned first = 0; first < 16; first += period) bytes |= lowBytes(count) << first;
  return bytes;
}

ByteMask bytesOfVector(Elements elements, unsigned size, unsigned element) {
  const ByteMask whole = lowBytes(size);
  switch (elements) {
    case Elements::Lower: return lowBytes(size / 2);
    case Elements::Upper: return whole & ~lowBytes(size / 2);
    case Elements::Next: return (whole << size) & lowBytes(16);
    case Elements::Even: return whole & repeated(element, 2 * element);
    case Elements::Odd: return whole & ~repeated(element, 2 * element);
    case Elements::Narrow: return whole & repeated(element / 2, element);
    case Elements::Top: return whole & ~(whole >> element);
    default: return whole;
  }
}

uint8_t sizeOfPart(const Described& described, const Role& role, const TextOperand& operand) {
  switch (role.elements) {
    case Elements::Fit: return std::min(operand.size, described.operands[0].elementSize);
    case Elements::Complex: return operand.kind == TextOperand::Lane ? 2 * operand.size : operand.size;
    default: return static_cast<uint8_t>(role.bytesWithin(operand.size));
  }
}

void readRegister(Described& described, const Role& role, const TextOperand& operand,
                  Described::Argument& argument) {
  argument.size = sizeOfPart(described, role, operand);
  argument.elementSize = operand.elementSize;
  ByteMask bytes = lowBytes(argument.size);
  ByteMask written = lowBytes(operand.name.bank == Bank::Integer ? 8 : 16);
  Mention mention{.use = role.use, .isEarly = role.isEarly};
  if (operand.kind == TextOperand::Lane) {
    const int64_t lane = evaluate(described, operand.laneIndex).value_or(-1);
    if (lane < 0 || lane >= 16 / argument.size) {
      fail(described.sink.location, "the lane of '{}' is not a constant within the register", operand.text);
    }
    argument.firstByte = static_cast<uint8_t>(lane * argument.size);
    written = bytes <<= argument.firstByte;
    // Arithmetic by a 16-bit element has four bits for the register.
    if (argument.size == 2 && role.reads && role.use == Mention::Use::Computed) {
      mention.allowed = lowVectors;
      if ((maskOf(operand.name.reg) & ~lowVectors) != 0) {
        fail(described.sink.location, "'{}' must be an element of v0 to v15", operand.text);
      }
    }
  } else if (operand.kind == TextOperand::Vector) {
    bytes = bytesOfVector(role.elements, operand.size, operand.elementSize);
    if (role.elements == Elements::Upper) written = bytes;
  }
  mention.reads = role.reads ? bytes : 0;
  mention.writes = role.writes ? written : 0;
  mention.followsPrevious = argument.count != 0;
  const MentionIndex index = addMention(described, operand.name, mention);
  if (argument.count++ == 0) argument.mention = index;
}

void readList(Described& described, const Role& role, std::string_view text, Described::Argument& argument) {
  const RegisterList list = parseList(text, described.sink.location);
  bool wraps = false;
  for (size_t i = 0; i < list.size(); i++) {
    readRegister(described, role, list[i], argument);
    if (i == 0 || list[i].name.reg == noMachineRegister || list[i - 1].name.reg == noMachineRegister)
      continue;
    if (list[i].name.reg != V0 + (list[i - 1].name.reg + 1) % 32) {
      fail(described.sink.location, "the registers of '{}' are not consecutive", text);
    }
    wraps |= list[i].name.reg == V0;
  }
  if (!wraps) return;
  // v0 follows v31 in a list alone, so such a list stays where it is.
  for (Mention& mention : std::span(described.sink.mentions).last(list.size())) {
    if (mention.isVirtual())
      fail(described.sink.location, "'{}' wraps around and has a virtual register", text);
    mention.followsPrevious = false;
    mention.allowed = maskOf(mention.reg);
  }
}

bool isAllowed(Addressing addressing, const Described::Address& address, bool isByRegister) {
  const bool writesBack = address.isPreIndexed || address.isPostIndexed;
  switch (addressing) {
    case Addressing::Any: return !(isByRegister && writesBack);
    case Addressing::Pair: return !isByRegister;
    case Addressing::Signed: return !isByRegister && !address.isPostIndexed;
    case Addressing::Unscaled: return !isByRegister && !writesBack;
    case Addressing::List: return address.isPostIndexed || (!writesBack && address.offset == 0);
    case Addressing::Base: return !writesBack && address.offset == 0;
  }
  return false;
}

void readAddress(Described& described, const Role& role, std::span<const TextOperand> operands) {
  const Location location = described.sink.location;
  TextAddress written = parseAddress(operands[0].text, location);
  Described::Address& address = described.address;
  address.isPreIndexed = written.isPreIndexed;
  address.isPostIndexed = operands.size() > 1;
  if (address.isPostIndexed) {
    if (written.isPreIndexed || !written.offset.text.empty()) {
      fail(location, "the address '{}' cannot have a post-index too", operands[0].text);
    }
    written.offset = operands[1];
  }
  const bool isByRegister = written.offset.kind == TextOperand::General;
  const bool writesBack = address.isPreIndexed || address.isPostIndexed;
  address.base = addMention(
      described, written.base.name,
      {.reads = 0xFF,
       .writes = writesBack ? 0xFFU : 0,
       .use = Mention::Use::Address,
       .isEarly = writesBack && !(isByRegister && written.offset.name.isSameAs(written.base.name))});
  if (isByRegister) {
    address.offset.reset();
    address.index = addMention(described, written.offset.name,
                               {.reads = lowBytes(written.offset.size), .use = Mention::Use::Address});
  } else if (!written.offset.text.empty()) {
    address.offset = evaluate(described, written.offset.text);
  }
  if (!isAllowed(role.addressing, address, isByRegister)) {
    fail(location, "'{}' does not have this way of addressing", described.mnemonic);
  }
}

void readShift(Described& described, std::string_view text) {
  described.shift = *parseShift(text);
  if (!described.shift.amount.empty()) described.shiftAmount = evaluate(described, described.shift.amount);
  const size_t index = described.last;
  if (described.arguments[index].mention == noMention) return;
  Mention& mention = described.sink.mentions[described.arguments[index].mention];
  const int64_t bits = 8 * described.arguments[index].size;
  const int64_t amount = described.shiftAmount.value_or(0) & 63;
  switch (described.shift.kind) {
    case TextShift::Kind::Left: return described.readOnlyBits(index, 0, bits - amount);
    case TextShift::Kind::Extend:
      // The extension counts, not the name: `w4, uxtx` is all of x4.
      mention.reads = lowBytes(std::min(described.shift.extendedBytes, described.arguments[0].size));
      return;
    case TextShift::Kind::Right: described.readOnlyBits(index, amount, bits); [[fallthrough]];
    case TextShift::Kind::Other: mention.use = Mention::Use::Computed;
  }
}

void readOperand(Described& described, size_t index) {
  const Role& role = described.form.roles[index];
  const TextOperand& operand = described.operands[index];
  Described::Argument& argument = described.arguments.at(index);
  switch (role.type) {
    case Role::Type::Value:
      described.last = index;
      if (operand.kind == TextOperand::Expression) {
        argument.value = evaluate(described, operand.text);
      } else if (operand.kind == TextOperand::List || operand.kind == TextOperand::LaneList) {
        readList(described, role, operand.text, argument);
      } else {
        readRegister(described, role, operand, argument);
      }
      return;
    case Role::Type::Symbol:
      argument.value = evaluate(described, operand.text.substr(operand.text.starts_with('=')));
      return;
    case Role::Type::Label: return described.sink.setTarget(parseImmediate(operand.text).expression);
    case Role::Type::Shift: return readShift(described, operand.text);
    case Role::Type::Memory: return readAddress(described, role, described.operands.subspan(index));
    case Role::Type::Condition: described.testedFlags |= *flagsOfCondition(lowered(operand.text)); return;
    case Role::Type::Float:
    case Role::Type::Keyword:
    case Role::Type::Prefetch: return;
  }
}

void addImplied(Described& described) {
  const AssemblyForm& form = described.form;
  for (const Role& role : form.implied()) described.sink.addImplied(role);
  if (form.isConditional) {
    const std::string_view condition = described.mnemonic.substr(described.mnemonic.size() - 2);
    described.testedFlags |= *flagsOfCondition(condition);
    if (condition == "eq") described.sink.control.condition = assembly::Control::Condition::Equal;
    if (condition == "ne") described.sink.control.condition = assembly::Control::Condition::NotEqual;
  }
  described.sink.addFlags(Flags, described.testedFlags | form.flagsTested, form.flagsCopied, form.flagsSet);
}

void cancel(Described& described) {
  const TextOperand& left = described.operands[described.last - 1];
  const TextOperand& right = described.operands[described.last];
  described.isCancelled = described.last + 1 == described.operands.size() &&
                          described.isRegister(described.last) && left.size == right.size &&
                          left.name.isSameAs(right.name) && left.name.reg != Zero;
  if (!described.isCancelled) return;
  described.sink.mentions[described.arguments[described.last - 1].mention].reads = 0;
  described.sink.mentions[described.arguments[described.last].mention].reads = 0;
}

// The linker rewrites the sequences that reach thread-local data, and takes their registers for granted.
void constrainTls(Described& described) {
  const auto name = lowered(described.relocation);
  const std::string_view relocation = name;
  std::vector<Mention>& mentions = described.sink.mentions;
  if (relocation.starts_with("tlsdesc") || relocation.starts_with("tlsgd") ||
      relocation.starts_with("tlsld")) {
    for (Mention& mention : mentions) {
      if (mention.isVirtual())
        fail(described.sink.location, "the registers of a TLS sequence cannot be virtual");
      mention.allowed = maskOf(mention.reg);
    }
  } else if (relocation == "gottprel_lo12" && described.address.base == 1 &&
             mentions[0].reg == mentions[1].reg) {
    // The load may become a `movk`, which needs what the `adrp` left in its destination.
    mentions[0].reads = mentions[1].reads;
    mentions[0].use = Mention::Use::Moved;
  }
}

}  // namespace

void Described::readOnlyBytes(size_t index, ByteMask bytes) {
  if (arguments[index].mention == noMention) return;
  ByteMask& reads = sink.mentions[arguments[index].mention].reads;
  if ((reads & bytes) != 0) reads &= bytes;
}

void Described::readOnlyBits(size_t index, int64_t first, int64_t end) {
  if (first >= 0 && first < end && end <= 128)
    readOnlyBytes(index, lowBytes((end + 7) / 8) & ~lowBytes(first / 8));
}

void describeInstruction(const Matched& instruction, assembly::InstructionSink& sink) {
  const AssemblyForm& form = *instruction.form;
  const std::span<const TextOperand> operands(instruction.operands.data(), instruction.operands.size());
  Described described{.sink = sink, .mnemonic = instruction.mnemonic, .operands = operands, .form = form};
  for (size_t i = 0; i < std::min(operands.size(), form.writtenCount); i++) readOperand(described, i);
  addImplied(described);
  if (form.cancels) cancel(described);
  addSteps(described);
  if (!described.relocation.empty()) constrainTls(described);
}

}  // namespace usm::aarch64
