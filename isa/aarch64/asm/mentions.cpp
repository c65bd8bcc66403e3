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

std::optional<int64_t> evaluate(Reading& reading, std::string_view text) {
  const auto [relocation, expression] = parseImmediate(text);
  if (relocation.empty()) {
    if (const std::optional<int64_t> number = parseNumber(expression)) return number;
    return reading.sink.evaluate(expression);
  }
  reading.relocation = relocation;
  reading.sink.evaluate(expression);
  return std::nullopt;
}

MentionIndex addMention(Reading& reading, const RegisterName& name, Mention mention) {
  if (name.reg == Zero) return noMention;
  mention.allowed &= name.reg == Sp ? maskOf(Sp) : name.isGeneral() ? generalRegisters : floatRegisters;
  mention.offset = static_cast<uint16_t>(name.text.data() - reading.text.data());
  mention.length = static_cast<uint16_t>(name.text.size());
  mention.reg = name.reg;
  mention.bank = name.isGeneral() ? Bank::Integer : Bank::Float;
  mention.view = name.view;
  return reading.sink.add(mention);
}

// The first `count` bytes of every `period`, in a vector.
ByteMask repeated(unsigned count, unsigned period) {
  ByteMask bytes = 0;
  for (unsigned first = 0; first < 16; first += period) bytes |= lowBytes(count) << first;
  return bytes;
}

ByteMask bytesOfVector(Part part, unsigned size, unsigned element) {
  const ByteMask whole = lowBytes(size);
  switch (part) {
    case Part::Lower: return lowBytes(size / 2);
    case Part::Upper: return whole & ~lowBytes(size / 2);
    case Part::Next: return (whole << size) & lowBytes(16);
    case Part::Even: return whole & repeated(element, 2 * element);
    case Part::Odd: return whole & ~repeated(element, 2 * element);
    case Part::Narrow: return whole & repeated(element / 2, element);
    case Part::Top: return whole & ~(whole >> element);
    default: return whole;
  }
}

uint8_t sizeOfPart(const Reading& reading, Part part, const TextOperand& operand) {
  switch (part) {
    case Part::Byte: return 1;
    case Part::Half: return 2;
    case Part::Word: return 4;
    case Part::Fit: return std::min(operand.size, reading.operands[0].elementSize);
    case Part::Complex: return operand.kind == TextOperand::Lane ? 2 * operand.size : operand.size;
    default: return operand.size;
  }
}

void readRegister(Reading& reading, const Slot& slot, const TextOperand& operand,
                  Reading::Argument& argument) {
  argument.size = sizeOfPart(reading, slot.part, operand);
  argument.elementSize = operand.elementSize;
  ByteMask bytes = lowBytes(argument.size);
  ByteMask written = lowBytes(operand.name.isGeneral() ? 8 : 16);
  Mention mention{.use = slot.role.use};
  if (operand.kind == TextOperand::Lane) {
    const int64_t lane = evaluate(reading, operand.laneIndex).value_or(-1);
    if (lane < 0 || lane >= 16 / argument.size) {
      fail(reading.sink.location, "the lane of '{}' is not a constant within the register", operand.text);
    }
    argument.firstByte = static_cast<uint8_t>(lane * argument.size);
    written = bytes <<= argument.firstByte;
    // Arithmetic by a 16-bit element has four bits for the register.
    if (argument.size == 2 && slot.role.reads && slot.role.use == Mention::Use::Computed) {
      mention.allowed = lowVectors;
      if ((maskOf(operand.name.reg) & ~lowVectors) != 0) {
        fail(reading.sink.location, "'{}' must be an element of v0 to v15", operand.text);
      }
    }
  } else if (operand.kind == TextOperand::Vector) {
    bytes = bytesOfVector(slot.part, operand.size, operand.elementSize);
    if (slot.part == Part::Upper) written = bytes;
  }
  mention.reads = slot.role.reads ? bytes : 0;
  mention.writes = slot.role.writes ? written : 0;
  mention.followsPrevious = argument.count != 0;
  const MentionIndex index = addMention(reading, operand.name, mention);
  if (argument.count++ == 0) argument.mention = index;
}

void readList(Reading& reading, const Slot& slot, std::string_view text, Reading::Argument& argument) {
  const RegisterList list = parseList(text, reading.sink.location);
  bool wraps = false;
  for (size_t i = 0; i < list.size(); i++) {
    readRegister(reading, slot, list[i], argument);
    if (i == 0 || list[i].name.reg == noMachineRegister || list[i - 1].name.reg == noMachineRegister)
      continue;
    if (list[i].name.reg != V0 + (list[i - 1].name.reg + 1) % 32) {
      fail(reading.sink.location, "the registers of '{}' are not consecutive", text);
    }
    wraps |= list[i].name.reg == V0;
  }
  if (!wraps) return;
  // v0 follows v31 in a list alone, so such a list stays where it is.
  for (Mention& mention : std::span(reading.sink.mentions).last(list.size())) {
    if (mention.isVirtual())
      fail(reading.sink.location, "'{}' wraps around and has a virtual register", text);
    mention.followsPrevious = false;
    mention.allowed = maskOf(mention.reg);
  }
}

bool isAllowed(Addressing addressing, const Reading::Address& address, bool isByRegister) {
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

void readAddress(Reading& reading, const Slot& slot, std::span<const TextOperand> operands) {
  const Location location = reading.sink.location;
  TextAddress written = parseAddress(operands[0].text, location);
  Reading::Address& address = reading.address;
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
      reading, written.base.name,
      {.reads = 0xFF,
       .writes = writesBack ? 0xFFU : 0,
       .use = Mention::Use::Address,
       .isEarly = writesBack && !(isByRegister && written.offset.name.isSameAs(written.base.name))});
  if (isByRegister) {
    address.offset.reset();
    address.index = addMention(reading, written.offset.name,
                               {.reads = lowBytes(written.offset.size), .use = Mention::Use::Address});
  } else if (!written.offset.text.empty()) {
    address.offset = evaluate(reading, written.offset.text);
  }
  if (!isAllowed(slot.addressing, address, isByRegister)) {
    fail(location, "'{}' does not have this way of addressing", reading.mnemonic);
  }
}

void readShift(Reading& reading, std::string_view text) {
  reading.shift = *parseShift(text);
  if (!reading.shift.amount.empty()) reading.shiftAmount = evaluate(reading, reading.shift.amount);
  const size_t index = reading.last;
  if (reading.arguments[index].mention == noMention) return;
  Mention& mention = reading.sink.mentions[reading.arguments[index].mention];
  const int64_t bits = 8 * reading.arguments[index].size;
  const int64_t amount = reading.shiftAmount.value_or(0) & 63;
  switch (reading.shift.kind) {
    case Shift::Kind::Left: return reading.readOnlyBits(index, 0, bits - amount);
    case Shift::Kind::Extend:
      // The extension counts, not the name: `w4, uxtx` is all of x4.
      mention.reads = lowBytes(std::min(reading.shift.extendedBytes, reading.arguments[0].size));
      return;
    case Shift::Kind::Right: reading.readOnlyBits(index, amount, bits); [[fallthrough]];
    case Shift::Kind::Other: mention.use = Mention::Use::Computed;
  }
}

void readOperand(Reading& reading, size_t index) {
  const Slot& slot = reading.form.slots[index];
  const TextOperand& operand = reading.operands[index];
  Reading::Argument& argument = reading.arguments[index];
  switch (slot.type) {
    case Slot::Type::Value:
      reading.last = index;
      if (operand.kind == TextOperand::Expression) {
        argument.value = evaluate(reading, operand.text);
      } else if (operand.kind == TextOperand::List || operand.kind == TextOperand::LaneList) {
        readList(reading, slot, operand.text, argument);
      } else {
        readRegister(reading, slot, operand, argument);
      }
      return;
    case Slot::Type::Address:
      argument.value = evaluate(reading, operand.text.substr(operand.text.starts_with('=')));
      return;
    case Slot::Type::Target: return reading.sink.setTarget(parseImmediate(operand.text).expression);
    case Slot::Type::Shift: return readShift(reading, operand.text);
    case Slot::Type::Memory: return readAddress(reading, slot, reading.operands.subspan(index));
    case Slot::Type::Condition:
      if (const ByteMask flags = *flagsOfCondition(lowered(operand.text))) {
        reading.sink.add(impliedMention(Flags, flags, 0));
      }
      return;
    case Slot::Type::Float:
    case Slot::Type::Keyword:
    case Slot::Type::Prefetch: return;
  }
}

void addImplied(Reading& reading) {
  std::vector<Mention>& mentions = reading.sink.mentions;
  for (const Mention& mention : reading.form.implied) {
    // A conditional comparison has mentioned the flags already.
    if (!mentions.empty() && mention.reg == Flags && mentions.back().reg == Flags) {
      mentions.back().writes = mention.writes;
    } else {
      mentions.push_back(mention);
    }
  }
}

void cancel(Reading& reading) {
  const TextOperand& left = reading.operands[reading.last - 1];
  const TextOperand& right = reading.operands[reading.last];
  reading.isCancelled = reading.last + 1 == reading.operands.size() && reading.isRegister(reading.last) &&
                        left.size == right.size && left.name.isSameAs(right.name) && left.name.reg != Zero;
  if (!reading.isCancelled) return;
  reading.sink.mentions[reading.arguments[reading.last - 1].mention].reads = 0;
  reading.sink.mentions[reading.arguments[reading.last].mention].reads = 0;
}

// The linker rewrites the sequences that reach thread-local data, and takes their registers for granted.
void constrainTls(Reading& reading) {
  const auto name = lowered(reading.relocation);
  const std::string_view relocation = name;
  std::vector<Mention>& mentions = reading.sink.mentions;
  if (relocation.starts_with("tlsdesc") || relocation.starts_with("tlsgd") ||
      relocation.starts_with("tlsld")) {
    for (Mention& mention : mentions) {
      if (mention.isVirtual())
        fail(reading.sink.location, "the registers of a TLS sequence cannot be virtual");
      mention.allowed = maskOf(mention.reg);
    }
  } else if (relocation == "gottprel_lo12" && reading.address.base == 1 &&
             mentions[0].reg == mentions[1].reg) {
    // The load may become a `movk`, which needs what the `adrp` left in its destination.
    mentions[0].reads = mentions[1].reads;
    mentions[0].use = Mention::Use::Moved;
  }
}

}  // namespace

void Reading::readOnlyBytes(size_t index, ByteMask bytes) {
  if (arguments[index].mention == noMention) return;
  ByteMask& reads = sink.mentions[arguments[index].mention].reads;
  if ((reads & bytes) != 0) reads &= bytes;
}

void Reading::readOnlyBits(size_t index, int64_t first, int64_t end) {
  if (first >= 0 && first < end && end <= 128)
    readOnlyBytes(index, lowBytes((end + 7) / 8) & ~lowBytes(first / 8));
}

const RoleForm& readInstruction(std::string_view text, assembly::InstructionSink& sink) {
  if (text.size() > UINT16_MAX) fail(sink.location, "an instruction has at most {} characters", UINT16_MAX);
  const auto [written, rest] = assembly::splitMnemonic(text);
  const auto mnemonic = lowered(written);
  boost::container::static_vector<TextOperand, assembly::OperandList::capacity> list;
  for (const std::string_view operand : assembly::splitOperands(rest, sink.location)) {
    list.push_back(parseOperand(operand));
  }
  const std::span<const TextOperand> operands(list.data(), list.size());
  const RoleForm& form = findForm(mnemonic, operands, sink.location);
  Reading reading{.sink = sink, .text = text, .mnemonic = mnemonic, .operands = operands, .form = form};
  for (size_t i = 0; i < std::min(operands.size(), form.slots.size()); i++) readOperand(reading, i);
  addImplied(reading);
  if (form.cancels) cancel(reading);
  sink.control.isLandingPad = form.isLandingPad;
  applyAction(reading);
  if (!reading.relocation.empty()) constrainTls(reading);
  return form;
}

}  // namespace usm::aarch64
