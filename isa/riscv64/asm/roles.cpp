// The words that riscv64 adds to the language of roles. roles_table.h explains them.
#include "isa/riscv64/asm/roles.h"

#include "isa/riscv64/asm/roles_table.h"

namespace usm::riscv64 {
namespace {

using assembly::lookUp;
using assembly::Words;
using Kind = Role::Kind;

// clang-format off
constexpr Words<Kind> kindWords{
    {"r", Kind::Register}, {"link", Kind::Link}, {"symbol", Kind::Symbol}, {"label", Kind::Label},
    {"csr", Kind::ControlRegister}, {"rounding", Kind::RoundingMode}, {"ordering", Kind::Ordering},
    {"tprel", Kind::ThreadOffset}};
constexpr Words<ImmediateRange> rangeWords{
    {"imm", {INT64_MIN, INT64_MAX}}, {"imm12", {-2048, 2047}}, {"imm6", {-32, 31}}, {"uimm20", {0, 0xFFFFF}},
    {"uimm9", {0, 504}},  // a multiple of 8
    {"uimm6", {0, 63}}, {"uimm5", {0, 31}}, {"uimm4", {0, 15}}, {"uimm2", {0, 3}}};
constexpr Words<uint8_t> sizeWords{{"size=1", 1}, {"size=2", 2}, {"size=4", 4}};
constexpr Words<Action> actionWords{
    {"add", Action::Add}, {"subtract", Action::Subtract}, {"negate", Action::Negate}, {"or", Action::Or},
    {"and", Action::And}, {"shift-left", Action::ShiftLeft}, {"upper", Action::Upper},
    {"inject-sign", Action::InjectSign}, {"load", Action::Load}, {"store", Action::Store},
    {"maybe-store", Action::MaybeStore}, {"swap", Action::Swap}, {"update", Action::Update},
    {"if-equal", Action::IfEqual}, {"if-unequal", Action::IfUnequal}};
// clang-format on

}  // namespace

bool Role::addKind(std::string_view word) {
  if (word == "f") {
    kind = Kind::Register;
    bank = Bank::Float;
  } else if (word.starts_with('%')) {
    kind = Kind::Register;
    fixed = parseRegister(word.substr(1)).value_or(NamedRegister{}).reg;
    return fixed != noMachineRegister;
  } else if (word.starts_with('[') && word.ends_with(']')) {
    std::string_view offset = word.substr(1, word.size() - 2);
    if (!addKind(assembly::takeUntil(offset, '+'))) return false;
    // What is mentioned is the base.
    kind = Kind::Memory;
    reads = true;
    use = assembly::Mention::Use::Address;
    return offset.empty() || lookUp(offset, rangeWords, range);
  } else if (lookUp(word, rangeWords, range)) {
    kind = Kind::Immediate;
  } else {
    return lookUp(word, kindWords, kind);
  }
  return true;
}

bool AssemblyForm::addTrait(std::string_view word) {
  isCompact |= word == "compact";
  return word == "compact" || lookUp(word, sizeWords, size) || lookUp(word, actionWords, action);
}

const assembly::FormTable<AssemblyForm>& formTable() {
  static const assembly::FormTable<AssemblyForm> table(roleText);
  return table;
}

}  // namespace usm::riscv64
