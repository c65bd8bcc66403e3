// The words that aarch64 adds to the language of roles. roles_table.h explains them.
#include "isa/aarch64/asm/roles.h"

#include "isa/aarch64/asm/roles_table.h"

namespace usm::aarch64 {
namespace {

using assembly::lookUp;
using assembly::Words;

// clang-format off
constexpr Words<uint8_t> kindWords{
    {"r", TextOperand::General}, {"fp", TextOperand::Scalar}, {"vec", TextOperand::Vector},
    {"lane", TextOperand::Lane}, {"list", TextOperand::List}, {"lanes", TextOperand::LaneList},
    {"imm", TextOperand::Expression}};
constexpr Words<Role::Type> typeWords{
    {"float", Role::Type::Float}, {"symbol", Role::Type::Symbol}, {"label", Role::Type::Label},
    {"shift", Role::Type::Shift}, {"condition", Role::Type::Condition}, {"prefetch", Role::Type::Prefetch}};
constexpr Words<Addressing> addressingWords{
    {"[any]", Addressing::Any}, {"[unscaled]", Addressing::Unscaled}, {"[pair]", Addressing::Pair},
    {"[signed]", Addressing::Signed}, {"[list]", Addressing::List}, {"[base]", Addressing::Base}};
constexpr Words<Elements> elementWords{
    {"fit", Elements::Fit}, {"lower", Elements::Lower}, {"upper", Elements::Upper}, {"next", Elements::Next},
    {"even", Elements::Even}, {"odd", Elements::Odd}, {"narrow", Elements::Narrow}, {"top", Elements::Top},
    {"complex", Elements::Complex}};
constexpr Words<Action> actionWords{
    {"copy", Action::Copy}, {"sign", Action::Sign}, {"constant", Action::Constant},
    {"complement", Action::Complement}, {"insert16", Action::Insert16}, {"add", Action::Add},
    {"subtract", Action::Subtract}, {"compare", Action::Compare}, {"and", Action::And},
    {"and-not", Action::AndNot}, {"or", Action::Or}, {"shift-left", Action::ShiftLeft},
    {"shift-right", Action::ShiftRight}, {"extract", Action::Extract}, {"from-field", Action::FromField},
    {"to-field", Action::ToField}, {"bitfield", Action::Bitfield}, {"insert-flags", Action::InsertFlags},
    {"test-bit", Action::TestBit}, {"load", Action::Load}, {"load-signed", Action::LoadSigned},
    {"load-interleaved", Action::LoadInterleaved}, {"load-replicated", Action::LoadReplicated},
    {"load-literal", Action::LoadLiteral}, {"store", Action::Store},
    {"store-interleaved", Action::StoreInterleaved}, {"store-exclusive", Action::StoreExclusive},
    {"atomic", Action::Atomic}, {"atomic-pair", Action::AtomicPair}, {"zero-block", Action::ZeroBlock},
    {"hint", Action::Hint}};
// clang-format on

}  // namespace

bool Role::addKind(std::string_view word) {
  if (const std::optional<uint8_t> kind = assembly::meaningOf(word, kindWords)) {
    type = Type::Value;
    kinds |= *kind;
  } else if (lookUp(word, typeWords, type)) {
    // Where only a symbol can stand, it may well be called `s1`.
    kinds = TextOperand::Expression | (isName ? TextOperand::General | TextOperand::Scalar : 0);
    isName |= type == Type::Condition;
  } else if (lookUp(word, addressingWords, addressing)) {
    type = Type::Memory;
    kinds = TextOperand::Memory;
  } else {
    fixed = word.starts_with('%') ? matchRegister(word.substr(1)).value_or(NamedRegister{}).reg : fixed;
    return isImplied && fixed != noMachineRegister;
  }
  return true;
}

bool Role::addDetail(std::string_view word) { return lookUp(word, elementWords, elements); }

bool AssemblyForm::addTrait(std::string_view word) { return lookUp(word, actionWords, action); }

const assembly::FormTable<AssemblyForm>& formTable() {
  static const assembly::FormTable<AssemblyForm> table(roleText);
  return table;
}

}  // namespace usm::aarch64
