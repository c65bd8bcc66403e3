#include "isa/aarch64/asm/operands.h"

#include <algorithm>

#include "engine/support/characters.h"

namespace usm::aarch64 {
namespace {

using assembly::isLetter;
using assembly::lowered;
using assembly::lowerOf;
using assembly::registerNumberIn;
using assembly::trim;

// clang-format off
constexpr assembly::Words<assembly::ByteMask> conditions{
    {"eq", FlagZ}, {"ne", FlagZ}, {"cs", FlagC}, {"hs", FlagC}, {"cc", FlagC}, {"lo", FlagC},
    {"mi", FlagN}, {"pl", FlagN}, {"vs", FlagV}, {"vc", FlagV}, {"hi", FlagC | FlagZ}, {"ls", FlagC | FlagZ},
    {"ge", FlagN | FlagV}, {"lt", FlagN | FlagV}, {"gt", FlagN | FlagZ | FlagV}, {"le", FlagN | FlagZ | FlagV},
    {"al", 0}, {"nv", 0}};
// clang-format on

size_t wordLength(std::string_view text) {
  size_t length = 0;
  while (length < text.size() && text[length] != '.' && isNameCharacter(text[length])) length++;
  return length;
}

uint8_t sizeOfLetter(char letter) {
  switch (lowerOf(letter)) {
    case 'b': return 1;
    case 'h': return 2;
    case 's':
    case 'w': return 4;
    case 'd':
    case 'x': return 8;
    case 'q': return 16;
    default: return 0;
  }
}

// `shape` follows the dot: `4s`, or just `s` for a lane.
bool parseShape(std::string_view shape, bool isLane, TextOperand& operand) {
  if (shape.empty() || lowerOf(shape.back()) > 's') return false;
  const unsigned element = sizeOfLetter(shape.back());
  shape.remove_suffix(1);
  const unsigned size = element * (shape.empty() ? 0 : registerNumberIn(shape));
  const bool isWhole = size == 4 || size == 8 || size == 16;
  if (element == 0 || !(isWhole || (isLane && shape.empty()))) return false;
  operand.kind = isLane ? TextOperand::Lane : TextOperand::Vector;
  // The lanes of a dot product, `4b` and `2h`, are words.
  operand.elementSize = isLane && size == 4 ? 4 : element;
  operand.size = isLane ? operand.elementSize : size;
  return true;
}

// Takes a final `[index]` off the text, and gives the index.
std::optional<std::string_view> takeLaneIndex(std::string_view& text) {
  const size_t open = text.ends_with(']') ? text.find('[') : std::string_view::npos;
  if (open == std::string_view::npos) return std::nullopt;
  const std::string_view index = text.substr(open + 1, text.size() - open - 2);
  text = trim(text.substr(0, open));
  return index;
}

TextOperand parseListItem(std::string_view text, std::optional<std::string_view> lane, Location location) {
  const std::optional<NamedRegister> name = matchRegister(text);
  TextOperand item{.text = text, .laneIndex = lane.value_or("")};
  if (!name || name->view != ViewV || !text.substr(name->text.size()).starts_with('.') ||
      !parseShape(text.substr(name->text.size() + 1), lane.has_value(), item)) {
    fail(location, "expected a vector register such as v0.4s in the list, not '{}'", text);
  }
  item.name = *name;
  return item;
}

}  // namespace

std::optional<NamedRegister> matchRegister(std::string_view text) {
  if (text.size() < 2) return std::nullopt;
  const size_t letter = viewLetters.find(lowerOf(text[0]));
  const auto view = static_cast<uint8_t>(letter);
  const Bank bank = view <= ViewW ? Bank::Integer : Bank::Float;
  const std::string_view word = text.substr(0, wordLength(text));
  if (letter != std::string_view::npos && text[1] == '<') {
    const size_t length = assembly::matchVirtualName(text.substr(1));
    if (length == 0) return std::nullopt;
    return NamedRegister{text.substr(0, length + 1), noMachineRegister, bank, view};
  }
  if (letter != std::string_view::npos && isDigit(text[1])) {
    const unsigned number = registerNumberIn(word.substr(1));
    if (number > (view <= ViewW ? 30 : 31)) return std::nullopt;
    return NamedRegister{word, static_cast<MachineRegister>(view <= ViewW ? number : V0 + number), bank,
                         view};
  }
  if (word.size() < 2 || word.size() > 3) return std::nullopt;
  static constexpr NamedRegister others[] = {{"sp", Sp},
                                             {"xzr", Zero},
                                             {"wzr", Zero, Bank::Integer, ViewW},
                                             {"fp", FramePointer},
                                             {"lr", Link},
                                             {"ip0", Scratch},
                                             {"ip1", X17},
                                             {"wsp", Sp, Bank::Integer, ViewW}};
  const auto name = lowered(word);
  for (const NamedRegister& other : others) {
    if (name == other.text) return NamedRegister{word, other.reg, other.bank, other.view};
  }
  return std::nullopt;
}

TextOperand parseOperand(std::string_view text) {
  TextOperand operand{.text = text};
  if (text.starts_with('[')) {
    operand.kind = TextOperand::Memory;
  } else if (text.starts_with('{')) {
    operand.kind = text.ends_with('}') ? TextOperand::List : TextOperand::LaneList;
  } else if (const std::optional<NamedRegister> name = matchRegister(text)) {
    operand.name = *name;
    std::string_view rest = text.substr(name->text.size());
    if (name->view != ViewV && rest.empty()) {
      operand.kind = name->bank == Bank::Integer ? TextOperand::General : TextOperand::Scalar;
      operand.size = operand.elementSize = sizeOfLetter(viewLetters[name->view]);
    } else if (name->view == ViewV && rest.starts_with('.')) {
      const std::optional<std::string_view> lane = takeLaneIndex(rest);
      operand.laneIndex = lane.value_or("");
      parseShape(rest.substr(1), lane.has_value(), operand);
    }
  }
  return operand;
}

RegisterList parseList(std::string_view text, Location location) {
  std::string_view braced = text;
  const std::optional<std::string_view> lane = takeLaneIndex(braced);
  if (!braced.ends_with('}')) fail(location, "malformed list of registers '{}'", text);
  RegisterList list;
  const auto append = [&](const TextOperand& item) {
    if (list.size() == list.capacity()) fail(location, "the list '{}' has more than four registers", text);
    if (!list.empty() && (item.size != list[0].size || item.elementSize != list[0].elementSize)) {
      fail(location, "the registers of '{}' differ in shape", text);
    }
    list.push_back(item);
  };
  for (const std::string_view piece :
       assembly::splitOperands(braced.substr(1, braced.size() - 2), location)) {
    const size_t dash = piece.find('-');
    TextOperand item = parseListItem(trim(piece.substr(0, dash)), lane, location);
    append(item);
    if (dash == std::string_view::npos) continue;
    const TextOperand last = parseListItem(trim(piece.substr(dash + 1)), lane, location);
    if (item.name.reg == noMachineRegister || last.name.reg == noMachineRegister) {
      fail(location, "the range '{}' has a virtual register: name each register of the list", piece);
    }
    if (last.name.reg <= item.name.reg) fail(location, "the range '{}' does not ascend", piece);
    item.name.text = item.name.text.substr(0, 0);
    while (++item.name.reg < last.name.reg) append(item);
    append(last);
  }
  if (list.empty()) fail(location, "the list of registers is empty");
  return list;
}

TextAddress parseAddress(std::string_view text, Location location) {
  TextAddress address{.isPreIndexed = text.ends_with('!')};
  const std::string_view bracketed = trim(text.substr(0, text.size() - address.isPreIndexed));
  if (!bracketed.ends_with(']')) fail(location, "malformed address '{}'", text);
  const auto parts = assembly::splitOperands(bracketed.substr(1, bracketed.size() - 2), location);
  if (!parts.empty()) address.base = parseOperand(parts[0]);
  if (address.base.kind != TextOperand::General || address.base.size != 8 || address.base.name.reg == Zero) {
    fail(location, "the base of '{}' is not a 64-bit register", text);
  }
  if (parts.size() == 1) return address;
  address.offset = parseOperand(parts[1]);
  const bool isValid =
      address.offset.kind == TextOperand::General
          ? !address.isPreIndexed && (parts.size() == 2 || (parts.size() == 3 && parseShift(parts[2])))
          : address.offset.kind == TextOperand::Expression && parts.size() == 2 && !parts[1].empty();
  if (!isValid) fail(location, "malformed address '{}'", text);
  return address;
}

std::optional<TextShift> parseShift(std::string_view text) {
  const size_t length = std::ranges::find_if_not(text, isLetter) - text.begin();
  const auto name = lowered(text.substr(0, length));
  const std::string_view word = name;
  TextShift shift{.amount = trim(text.substr(length))};
  if (length == 4 && (word.starts_with("uxt") || word.starts_with("sxt"))) {
    shift.kind = TextShift::Kind::Extend;
    shift.extendedBytes = sizeOfLetter(word[3]);
    if (std::string_view("bhwx").find(word[3]) == std::string_view::npos) return std::nullopt;
    return shift;
  }
  if (word == "lsr" || word == "asr") {
    shift.kind = TextShift::Kind::Right;
  } else if (word == "ror" || word == "msl") {
    shift.kind = TextShift::Kind::Other;
  } else if (word != "lsl") {
    return std::nullopt;
  }
  if (shift.amount.empty()) return std::nullopt;
  return shift;
}

Immediate parseImmediate(std::string_view text) {
  text = trim(text);
  if (text.starts_with('#')) text = trim(text.substr(1));
  const size_t colon = text.starts_with(':') ? text.find(':', 1) : std::string_view::npos;
  if (colon == std::string_view::npos) return {.expression = text};
  return {text.substr(1, colon - 1), trim(text.substr(colon + 1))};
}

std::optional<assembly::ByteMask> flagsOfCondition(std::string_view name) {
  return assembly::meaningOf(name, conditions);
}

bool isScalable(std::string_view operand) {
  if (operand.starts_with('{')) operand = trim(operand.substr(1));
  const auto name = lowered(operand.substr(0, wordLength(operand)));
  const std::string_view word = name;
  if (word == "za" || (word.starts_with("za") && word.size() <= 5 && isDigit(word[2]))) return true;
  return (word.starts_with('z') || word.starts_with('p')) && registerNumberIn(word.substr(1)) < 32;
}

}  // namespace usm::aarch64
