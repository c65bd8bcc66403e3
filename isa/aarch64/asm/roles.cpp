// A pattern of roles_table.h has a word for each operand, in order, and then says what else happens.
//
//   ROLE(KIND|...).PART  A register. ROLE is one of
//                          write       it is only written
//                          read, move, low   it is only read: Computed, Moved or LowToHigh
//                          update, merge, accumulate   both, with those uses
//                        KIND is gpr (x0), fp (d0), vec (v0.4s), lane (v0.s[1]), list, lanes or imm.
//                        PART narrows the bytes that are meant:
//                          byte, half, word   the low ones; fit: no more than an element of the first operand
//                          lower, upper, even, odd, top   those elements of a vector
//                          narrow: each element's low half; next: as many bytes again, just above
//                          complex: a lane that is a pair of elements
//   imm, float, address, target, shift, condition, prefetch, 'keyword|...'   A trailing `?` makes it
//   optional. [MODES]              An address, with any post-index that follows it. ROLE=NAME            An
//   implied register, or flags. Capitalised          An Action; Cancels, if the result does not depend on two
//   last registers that are the
//                        same; or LandingPad.
//
// A write zeroes the rest of its register, unless it is to a lane or to the upper half.
#include "isa/aarch64/asm/roles.h"

#include <algorithm>

#include "assembly/syntax/role_table.h"
#include "isa/aarch64/asm/roles_table.h"

namespace usm::aarch64 {
namespace {

using assembly::ByteMask;
using assembly::lowered;
using Use = assembly::Mention::Use;

template <class T>
using Words = std::pair<std::string_view, T>[];

// clang-format off
constexpr Words<Role> roleWords{
    {"write", {false, true}},
    {"read", {true, false}}, {"move", {true, false, Use::Moved}}, {"low", {true, false, Use::LowToHigh}},
    {"update", {true, true}}, {"merge", {true, true, Use::Moved}}, {"accumulate", {true, true, Use::LowToHigh}}};
constexpr Words<uint8_t> kindWords{
    {"gpr", TextOperand::General}, {"fp", TextOperand::Scalar}, {"vec", TextOperand::Vector},
    {"lane", TextOperand::Lane}, {"list", TextOperand::List}, {"lanes", TextOperand::LaneList},
    {"imm", TextOperand::Expression}};
constexpr Words<Part> partWords{
    {"", Part::Whole}, {".byte", Part::Byte}, {".half", Part::Half}, {".word", Part::Word}, {".fit", Part::Fit},
    {".lower", Part::Lower}, {".upper", Part::Upper}, {".next", Part::Next}, {".even", Part::Even},
    {".odd", Part::Odd}, {".narrow", Part::Narrow}, {".top", Part::Top}, {".complex", Part::Complex}};
constexpr Words<Slot::Type> typeWords{
    {"imm", Slot::Type::Value}, {"float", Slot::Type::Float}, {"address", Slot::Type::Address}, {"target", Slot::Type::Target},
    {"shift", Slot::Type::Shift}, {"condition", Slot::Type::Condition}, {"prefetch", Slot::Type::Prefetch}};
constexpr Words<Addressing> addressingWords{
    {"[any]", Addressing::Any}, {"[unscaled]", Addressing::Unscaled}, {"[pair]", Addressing::Pair},
    {"[signed]", Addressing::Signed}, {"[list]", Addressing::List}, {"[base]", Addressing::Base}};
constexpr Words<ByteMask> flagWords{{"nzcv", AllFlags}, {"nzv", FlagN | FlagZ | FlagV}, {"c", FlagC}};
constexpr Words<Action> actionWords{
    {"Copy", Action::Copy}, {"Sign", Action::Sign}, {"Constant", Action::Constant},
    {"Complement", Action::Complement}, {"Insert16", Action::Insert16}, {"Add", Action::Add},
    {"Subtract", Action::Subtract}, {"Compare", Action::Compare}, {"And", Action::And},
    {"AndNot", Action::AndNot}, {"Or", Action::Or}, {"ShiftLeft", Action::ShiftLeft},
    {"ShiftRight", Action::ShiftRight}, {"Extract", Action::Extract}, {"FromField", Action::FromField},
    {"ToField", Action::ToField}, {"Bitfield", Action::Bitfield}, {"InsertFlags", Action::InsertFlags},
    {"Load", Action::Load}, {"LoadSigned", Action::LoadSigned}, {"LoadInterleaved", Action::LoadInterleaved},
    {"LoadReplicated", Action::LoadReplicated}, {"LoadLiteral", Action::LoadLiteral}, {"Store", Action::Store},
    {"StoreInterleaved", Action::StoreInterleaved}, {"StoreExclusive", Action::StoreExclusive},
    {"Atomic", Action::Atomic}, {"AtomicPair", Action::AtomicPair}, {"ZeroBlock", Action::ZeroBlock},
    {"Jump", Action::Jump}, {"Branch", Action::Branch}, {"BranchIf", Action::BranchIf},
    {"BranchOnBit", Action::BranchOnBit}, {"Call", Action::Call}, {"IndirectJump", Action::IndirectJump},
    {"IndirectCall", Action::IndirectCall}, {"Return", Action::Return}, {"Stop", Action::Stop},
    {"Syscall", Action::Syscall}, {"Hint", Action::Hint}};
constexpr Words<ByteMask> conditionWords{
    {"eq", FlagZ}, {"ne", FlagZ}, {"cs", FlagC}, {"hs", FlagC}, {"cc", FlagC}, {"lo", FlagC},
    {"mi", FlagN}, {"pl", FlagN}, {"vs", FlagV}, {"vc", FlagV}, {"hi", FlagC | FlagZ}, {"ls", FlagC | FlagZ},
    {"ge", FlagN | FlagV}, {"lt", FlagN | FlagV}, {"gt", FlagN | FlagZ | FlagV}, {"le", FlagN | FlagZ | FlagV},
    {"al", 0}, {"nv", 0}};
// clang-format on

// Those of SVE and SME that name none of their registers.
constexpr std::string_view scalableMnemonics =
    "addvl|addpl|rdvl|addsvl|addspl|rdsvl|smstart|smstop|setffr|ctermeq|ctermne|cntb|cnth|cntw|cntd|"
    "incb|inch|incw|incd|decb|dech|decw|decd";

template <class T, size_t count>
std::optional<T> findWord(const std::pair<std::string_view, T> (&words)[count], std::string_view word) {
  for (const auto& [name, value] : words) {
    if (name == word) return value;
  }
  return std::nullopt;
}

// Takes the text up to the next separator.
std::string_view takeWord(std::string_view& text, char separator) {
  const std::string_view word = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(word.size() + 1, text.size()));
  return word;
}

bool isAmong(std::string_view word, std::string_view alternatives) {
  while (!alternatives.empty()) {
    if (takeWord(alternatives, '|') == word) return true;
  }
  return false;
}

Slot decodeSlot(std::string_view word) {
  Slot slot{.isOptional = word.ends_with('?')};
  word.remove_suffix(slot.isOptional);
  if (word.starts_with('\'')) {
    slot.type = Slot::Type::Keyword;
    slot.keywords = word.substr(1, word.size() - 2);
  } else if (word.starts_with('[')) {
    slot.type = Slot::Type::Memory;
    slot.kinds = TextOperand::Memory;
    slot.addressing = findWord(addressingWords, word).value();
  } else if (const std::optional<Slot::Type> type = findWord(typeWords, word)) {
    slot.type = *type;
    // Where only a symbol can stand, it may well be called `s1`.
    if (type == Slot::Type::Address || type == Slot::Type::Target)
      slot.kinds |= TextOperand::General | TextOperand::Scalar;
  } else {
    slot.role = findWord(roleWords, takeWord(word, '(')).value();
    slot.kinds = 0;
    for (std::string_view kinds = takeWord(word, ')'); !kinds.empty();) {
      slot.kinds |= findWord(kindWords, takeWord(kinds, '|')).value();
    }
    slot.part = findWord(partWords, word).value();
  }
  return slot;
}

void decodeImplied(std::string_view word, RoleForm& form) {
  const Role role = findWord(roleWords, takeWord(word, '=')).value();
  const std::optional<ByteMask> flags = findWord(flagWords, word);
  const MachineRegister reg = flags ? MachineRegister{Flags} : matchRegister(word).value().reg;
  if (form.implied.empty() || form.implied.back().reg != reg)
    form.implied.push_back(impliedMention(reg, 0, 0));
  assembly::Mention& mention = form.implied.back();
  if (role.writes) mention.writes = flags.value_or(0xFF);
  if (role.reads) {
    mention.reads = flags.value_or(0xFF);
    mention.use = role.use;
  }
}

RoleForm decodeForm(std::string_view pattern) {
  RoleForm form;
  while (!pattern.empty()) {
    const std::string_view word = takeWord(pattern, ' ');
    if (word == "Cancels") {
      form.cancels = true;
    } else if (word == "LandingPad") {
      form.isLandingPad = true;
    } else if (word[0] >= 'A' && word[0] <= 'Z') {
      form.action = findWord(actionWords, word).value();
    } else if (word.find('=') != std::string_view::npos) {
      decodeImplied(word, form);
    } else if (word != "nothing") {
      form.slots.push_back(decodeSlot(word));
    }
  }
  return form;
}

struct Forms {
  Forms() {
    for (const std::string_view pattern : table.patterns()) all.push_back(decodeForm(pattern));
  }

  assembly::RoleTable table{roleText};
  std::vector<RoleForm> all;
};

bool fits(const Slot& slot, const TextOperand& operand) {
  if ((slot.kinds & operand.kind) == 0 || operand.text.empty()) return false;
  switch (slot.type) {
    case Slot::Type::Shift: return parseShift(operand.text).has_value();
    case Slot::Type::Condition: return flagsOfCondition(lowered(operand.text)).has_value();
    case Slot::Type::Keyword: return isAmong(lowered(operand.text), slot.keywords);
    case Slot::Type::Address:
    case Slot::Type::Target: return operand.name.text.empty() || operand.name.reg != noMachineRegister;
    case Slot::Type::Value:
    case Slot::Type::Float:
      // A register with a wrong shape, or none, is no immediate.
      return operand.kind != TextOperand::Expression ||
             (operand.name.text.empty() && !isScalable(operand.text));
    default: return true;
  }
}

bool fits(const RoleForm& form, std::span<const TextOperand> operands) {
  for (size_t i = 0; i < form.slots.size(); i++) {
    if (i == operands.size()) return form.slots[i].isOptional;
    if (!fits(form.slots[i], operands[i])) return false;
  }
  if (operands.size() == form.slots.size()) return true;
  return operands.size() == form.slots.size() + 1 && !form.slots.empty() &&
         form.slots.back().type == Slot::Type::Memory && !operands.back().text.empty() &&
         (operands.back().kind & (TextOperand::Expression | TextOperand::General)) != 0;
}

}  // namespace

const RoleForm& findForm(std::string_view mnemonic, std::span<const TextOperand> operands,
                         Location location) {
  static const Forms forms;
  const std::span<const uint32_t> indices = forms.table.findIndices(mnemonic);
  for (const uint32_t index : indices) {
    if (fits(forms.all[index], operands)) return forms.all[index];
  }
  if (isAmong(mnemonic, scalableMnemonics) || std::ranges::any_of(operands, isScalable, &TextOperand::text)) {
    fail(location, "'{}' is an instruction of SVE or SME here, and those are not supported", mnemonic);
  }
  if (indices.empty()) fail(location, "unknown instruction '{}'", mnemonic);
  std::string texts;
  for (const TextOperand& operand : operands)
    texts += fmt::format("{}{}", texts.empty() ? "" : ", ", operand.text);
  if (operands.empty()) fail(location, "'{}' needs operands", mnemonic);
  fail(location, "no known form of '{}' has the operands '{}'", mnemonic, texts);
}

std::optional<ByteMask> flagsOfCondition(std::string_view name) { return findWord(conditionWords, name); }

assembly::Mention impliedMention(MachineRegister reg, ByteMask reads, ByteMask writes) {
  return {.allowed = maskOf(reg),
          .reads = reads,
          .writes = writes,
          .reg = reg,
          .bank = reg == Flags ? Bank::Special : Bank::Integer};
}

}  // namespace usm::aarch64
