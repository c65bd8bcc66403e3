// The words that x86_64 adds to the language of roles. roles_table.h explains them.
#include "isa/x86_64/asm/roles.h"

#include "assembly/syntax/operand_text.h"
#include "isa/x86_64/asm/roles_table.h"

namespace usm::x86_64 {
namespace {

using assembly::lookUp;
using assembly::meaningOf;
using assembly::takeUntil;
using assembly::Words;
using Pick = Role::Pick;
using Split = Role::Split;
using Use = Mention::Use;

// clang-format off
constexpr Words<unsigned> kindWords{
    {"r8", bitOf(Kind::Byte) | bitOf(Kind::High)}, {"r16", bitOf(Kind::Word)}, {"r32", bitOf(Kind::Long)},
    {"r64", bitOf(Kind::Quad)}, {"x", bitOf(Kind::Xmm)}, {"y", bitOf(Kind::Ymm)}, {"mm", bitOf(Kind::Mmx)},
    {"st", bitOf(Kind::Stack)}, {"seg", bitOf(Kind::Segment)}, {"imm", bitOf(Kind::Immediate)},
    {"label", bitOf(Kind::Memory)}};
constexpr Words<uint8_t> divisorWords{{"v", 1}, {"half", 2}, {"quarter", 4}, {"eighth", 8}};
constexpr Words<ByteMask> partWords{{"high8", 0xFF00FF00}, {"even4", 0x0F0F0F0F}, {"upper", 0xFFFF0000}};
constexpr Words<uint8_t> laneWords{{"lane1", 1}, {"lane2", 2}, {"lane4", 4}, {"lane8", 8}, {"lane16", 16}};
constexpr Words<Pick> pickWords{{"by-bit0", Pick::ByBit0}, {"by-bit4", Pick::ByBit4}};
constexpr Words<Split> splitWords{{"dest", Split::Dest}, {"scalar", Split::Scalar}, {"merge", Split::Merge}};
constexpr Words<bool Role::*> detailWords{{"keeps", &Role::mayKeep}, {"ignored", &Role::isIgnored}};
constexpr Words<bool AssemblyForm::*> traitWords{
    {"mmx", &AssemblyForm::hasMmx}, {"aligned", &AssemblyForm::isAligned}, {"unaligned", &AssemblyForm::isUnaligned}};
constexpr Words<Action> actionWords{
    {"move", Action::Move}, {"exchange", Action::Exchange}, {"lea", Action::Lea}, {"add", Action::Add},
    {"subtract", Action::Subtract}, {"increment", Action::Increment}, {"decrement", Action::Decrement},
    {"and", Action::And}, {"or", Action::Or}, {"xor", Action::Xor}, {"test", Action::Test},
    {"compare", Action::Compare}, {"shift-left", Action::ShiftLeft}, {"shift", Action::Shift},
    {"bit-string", Action::BitString}, {"push", Action::Push}, {"pop", Action::Pop}, {"enter", Action::Enter},
    {"leave", Action::Leave}, {"string", Action::String}};
// clang-format on

bool addFixedKind(std::string_view name, bool isBase, Role& role) {
  const std::optional<Register> named = findNamedRegister(name);
  if (!named) return false;
  role.fixed = named->reg;
  role.kinds |= bitOf(isBase ? Kind::Memory : named->kind);
  return true;
}

// `word` follows the `m`: nothing, `32` or `32[v]`.
bool addMemoryKind(std::string_view word, Role& role) {
  const std::optional<int64_t> bits = assembly::smallLiteralIn(takeUntil(word, '['));
  role.kinds |= bitOf(Kind::Memory);
  role.memorySize = static_cast<uint16_t>(bits.value_or(0) / 8);
  if (role.memorySize != 0) role.part &= assembly::lowBytes(role.memorySize);
  return bits && (word.empty() || lookUp(takeUntil(word, ']'), divisorWords, role.indexDivisor));
}

// What a VEX form reads in place of the legacy form's destination.
Role sourceFor(Role role) {
  if (role.split == Split::Merge) {
    role.use = Use::Moved;
    if (role.pick == Pick::Lane) {
      role.pick = Pick::OtherLanes;
    } else {
      role.part = ~role.part;
    }
  } else if (role.split == Split::Scalar) {
    // A mention has one use, and this one says that the bytes above the element do not affect it.
    role.use = Use::LowToHigh;
    role.part = ~ByteMask{0};
  }
  role.split = Split::None;
  role.reads = true;
  role.writes = false;
  return role;
}

Role destinationFor(const Role& role) {
  Role destination;
  destination.writes = true;
  destination.kinds = role.kinds;
  destination.divisor = role.divisor;
  return destination;
}

AssemblyForm withVex(const AssemblyForm& legacy) {
  AssemblyForm form = legacy;
  form.isVex = true;
  form.roles.clear();
  for (const Role& role : legacy.roles) {
    if (role.split != Split::None) form.append(sourceFor(role));
    form.append(role.split != Split::None ? destinationFor(role) : role);
  }
  return form;
}

}  // namespace

bool Role::addKind(std::string_view word) {
  if (const std::optional<unsigned> plain = meaningOf(word, kindWords)) {
    kinds |= *plain;
  } else if (lookUp(word, divisorWords, divisor)) {
    kinds |= bitOf(Kind::Xmm) | bitOf(Kind::Mmx) | (divisor == 1 ? bitOf(Kind::Ymm) : 0);
  } else if (word == "r" || word == "%a" || word == "%d") {
    isSized = true;
    kinds |= bitOf(Kind::Xmm) - 1;
    if (word != "r") {
      fixed = word == "%a" ? Rax : Rdx;
      kinds &= ~bitOf(Kind::High);
    }
  } else if (word == "xmms" || word == "ymms") {
    isEveryVector = true;
    kinds |= bitOf(word == "xmms" ? Kind::Xmm : Kind::Ymm);
  } else if (word.starts_with('%')) {
    return addFixedKind(word.substr(1), false, *this);
  } else if (word.starts_with("[%")) {
    return addFixedKind(word.substr(2, word.size() - 3), true, *this);
  } else {
    return word.starts_with('m') && addMemoryKind(word.substr(1), *this);
  }
  return true;
}

bool Role::addDetail(std::string_view word) {
  if (const std::optional<ByteMask> bytes = meaningOf(word, partWords)) {
    part &= *bytes;
  } else if (lookUp(word, laneWords, laneSize)) {
    pick = Pick::Lane;
  } else if (const auto member = meaningOf(word, detailWords)) {
    this->*(*member) = true;
  } else {
    return lookUp(word, pickWords, pick) || lookUp(word, splitWords, split);
  }
  return true;
}

bool AssemblyForm::addTrait(std::string_view word) {
  if (std::string_view letters = word; takeUntil(letters, '=') == "size") {
    sizes = static_cast<uint8_t>(assembly::bitsOfLetters(letters, suffixLetters));
    return sizes != 0;
  }
  const auto member = meaningOf(word, traitWords);
  if (member) this->*(*member) = true;
  return member || lookUp(word, actionWords, action);
}

FormTable::FormTable() : assembly::FormTable<AssemblyForm>(roleText) {
  vexForms_.reserve(forms().size());
  for (const AssemblyForm& legacy : forms()) vexForms_.push_back(withVex(legacy));
}

const FormTable& formTable() {
  static const FormTable table;
  return table;
}

}  // namespace usm::x86_64
