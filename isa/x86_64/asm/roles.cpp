#include "isa/x86_64/asm/roles.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "assembly/syntax/operand_text.h"
#include "isa/x86_64/asm/operands.h"
#include "isa/x86_64/asm/roles_table.h"

// Decodes the patterns of roles_table.h, which explains them.
namespace usm::x86_64 {
namespace {

using Access = OperandRole::Access;
using Pick = OperandRole::Pick;
using Use = Mention::Use;

template <class T>
struct Word {
  std::string_view text;
  T meaning;
};

constexpr Word<Access> accesses[]{{"in", Access::In},           {"out", Access::Out},
                                  {"inout", Access::InOut},     {"dest", Access::Dest},
                                  {"scalar", Access::Scalar},   {"merge", Access::Merge},
                                  {"address", Access::Address}, {"ignored", Access::Ignored}};
constexpr Word<unsigned> plainKinds[]{{"r8", bitOf(Kind::Byte) | bitOf(Kind::High)},
                                      {"r16", bitOf(Kind::Word)},
                                      {"r32", bitOf(Kind::Long)},
                                      {"r64", bitOf(Kind::Quad)},
                                      {"x", bitOf(Kind::Xmm)},
                                      {"y", bitOf(Kind::Ymm)},
                                      {"mm", bitOf(Kind::Mmx)},
                                      {"st", bitOf(Kind::Stack)},
                                      {"seg", bitOf(Kind::Segment)},
                                      {"imm", bitOf(Kind::Immediate)}};
constexpr Word<uint8_t> divisors[]{{"v", 1}, {"half", 2}, {"quarter", 4}, {"eighth", 8}};
constexpr Word<ByteMask> parts[]{{"low1", 0x00010001}, {"low2", 0x00030003},  {"low4", 0x000F000F},
                                 {"low8", 0x00FF00FF}, {"high8", 0xFF00FF00}, {"even4", 0x0F0F0F0F},
                                 {"upper", 0xFFFF0000}};
constexpr Word<Use> uses[]{{"moved", Use::Moved},
                           {"low-to-high", Use::LowToHigh},
                           {"computed", Use::Computed},
                           {"pointer", Use::Address}};
constexpr Word<bool Form::*> switches[]{{"mmx", &Form::hasMmx},
                                        {"conditional", &Form::isConditional},
                                        {"idiom", &Form::isIdiom},
                                        {"aligned", &Form::isAligned},
                                        {"unaligned", &Form::isUnaligned}};
// clang-format off
constexpr Word<Action> actions[]{
    {"move", Action::Move}, {"exchange", Action::Exchange}, {"lea", Action::Lea}, {"add", Action::Add},
    {"subtract", Action::Subtract}, {"increment", Action::Increment}, {"decrement", Action::Decrement},
    {"and", Action::And}, {"or", Action::Or}, {"xor", Action::Xor}, {"test", Action::Test},
    {"compare", Action::Compare}, {"shift-left", Action::ShiftLeft}, {"shift", Action::Shift},
    {"bit-string", Action::BitString}, {"push", Action::Push}, {"pop", Action::Pop}, {"enter", Action::Enter},
    {"leave", Action::Leave}, {"string", Action::String}, {"jump", Action::Jump}, {"branch", Action::Branch},
    {"call", Action::Call}, {"return", Action::Return}, {"stop", Action::Stop}, {"landing", Action::Landing}};
// clang-format on

template <class T, size_t count>
std::optional<T> lookUp(const Word<T> (&words)[count], std::string_view text) {
  for (const Word<T>& word : words) {
    if (word.text == text) return word.meaning;
  }
  return std::nullopt;
}

[[noreturn]] void failOnWord(std::string_view word) {
  fail({}, "the x86_64 role table has a bad word: '{}'", word);
}

template <class T>
T require(std::optional<T> meaning, std::string_view word) {
  if (!meaning) failOnWord(word);
  return *meaning;
}

// Removes and returns what precedes the first `separator`, which goes too.
std::string_view takeUntil(std::string_view& text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text = assembly::trim(text.substr(std::min(head.size() + 1, text.size())));
  return head;
}

unsigned numberIn(std::string_view digits) {
  unsigned number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

// A bit for each letter of `word`, by its place in `alphabet`.
uint8_t lettersIn(std::string_view word, std::string_view alphabet) {
  if (word == "all") return AllFlags;
  unsigned bits = 0;
  for (const char letter : word) {
    if (alphabet.find(letter) == std::string_view::npos) failOnWord(word);
    bits |= 1U << alphabet.find(letter);
  }
  return static_cast<uint8_t>(bits);
}

void decodeKind(std::string_view word, const Form& form, OperandRole& role) {
  if (const auto kinds = lookUp(plainKinds, word)) {
    role.kinds |= *kinds;
  } else if (const auto divisor = lookUp(divisors, word)) {
    role.divisor = *divisor;
    role.kinds |=
        bitOf(Kind::Xmm) | (*divisor == 1 ? bitOf(Kind::Ymm) : 0) | (form.hasMmx ? bitOf(Kind::Mmx) : 0);
  } else if (word == "r" || word == "%a" || word == "%d") {
    role.isSized = true;
    role.kinds |= bitOf(Kind::Xmm) - 1;
    if (word != "r") {
      role.fixed = word == "%a" ? Rax : Rdx;
      role.kinds &= ~bitOf(Kind::High);
    }
  } else if (word == "xmms" || word == "ymms") {
    role.isEveryVector = true;
    role.kinds |= bitOf(word == "xmms" ? Kind::Xmm : Kind::Ymm);
  } else if (word.starts_with('%')) {
    const Register named = require(findNamedRegister(word.substr(1)), word);
    role.fixed = named.reg;
    role.kinds |= bitOf(named.kind);
  } else if (word.starts_with("[%")) {
    role.fixed = require(findNamedRegister(word.substr(2, word.size() - 3)), word).reg;
    role.kinds |= bitOf(Kind::Memory);
  } else if (word.starts_with('m')) {
    role.memorySize = static_cast<uint16_t>(numberIn(takeUntil(word, '[').substr(1)) / 8);
    if (!word.empty()) role.indexDivisor = require(lookUp(divisors, takeUntil(word, ']')), word);
    role.kinds |= bitOf(Kind::Memory);
  } else {
    failOnWord(word);
  }
}

void decodeDetail(std::string_view word, OperandRole& role) {
  if (const auto part = lookUp(parts, word)) {
    role.part = *part;
  } else if (word.starts_with("lane")) {
    role.pick = Pick::Lane;
    role.laneSize = static_cast<uint8_t>(numberIn(word.substr(4)));
  } else if (word == "by-bit0" || word == "by-bit4") {
    role.pick = word == "by-bit0" ? Pick::ByBit0 : Pick::ByBit4;
  } else if (word == "keeps") {
    role.mayKeep = true;
  } else if (word == "early") {
    role.isEarly = true;
  } else {
    role.use = require(lookUp(uses, word), word);
  }
}

OperandRole decodeOperand(std::string_view text, const Form& form, Use usualUse) {
  if (text == "imm") return {.kinds = bitOf(Kind::Immediate)};
  if (text == "label") return {.kinds = bitOf(Kind::Memory), .isLabel = true};
  OperandRole role{.use = usualUse};
  role.access = require(lookUp(accesses, takeUntil(text, ' ')), text);
  std::string_view kinds = takeUntil(text, ' ');
  role.isImplied = kinds.starts_with('(');
  if (role.isImplied) kinds = kinds.substr(1, kinds.size() - 2);
  while (!kinds.empty()) decodeKind(takeUntil(kinds, '/'), form, role);
  while (!text.empty()) decodeDetail(takeUntil(text, ' '), role);
  if (role.memorySize != 0) role.part &= assembly::lowBytes(role.memorySize);
  return role;
}

Use decodeTraits(std::string_view text, Form& form) {
  constexpr std::string_view flagInitials = "CPAZSO";
  Use usualUse = Use::Computed;
  while (!text.empty()) {
    std::string_view value = takeUntil(text, ' ');
    const std::string_view word = takeUntil(value, '=');
    if (word == "size") {
      form.sizes = lettersIn(value, "bwlqxy");
    } else if (word == "tests") {
      form.flagsTested = lettersIn(value, flagInitials);
    } else if (word == "copies") {
      form.flagsCopied = lettersIn(value, flagInitials);
    } else if (word == "sets") {
      form.flagsSet = lettersIn(value, flagInitials);
    } else if (const auto use = lookUp(uses, word)) {
      usualUse = *use;
    } else if (const auto member = lookUp(switches, word)) {
      form.*(*member) = true;
    } else {
      form.action = require(lookUp(actions, word), word);
    }
  }
  return usualUse;
}

void append(Form& form, const OperandRole& role) {
  form.storage.at(form.roleCount++) = role;
  if (!role.isImplied) form.writtenCount = form.roleCount;
}

Form decode(std::string_view pattern) {
  Form form;
  std::string_view operands = takeUntil(pattern, ';');
  const Use usualUse = decodeTraits(pattern, form);
  while (!operands.empty()) append(form, decodeOperand(takeUntil(operands, ','), form, usualUse));
  return form;
}

// What a VEX form reads in place of the legacy form's destination.
OperandRole sourceFor(OperandRole role) {
  if (role.access == Access::Merge) {
    role.use = Use::Moved;
    if (role.pick == Pick::Lane) {
      role.pick = Pick::OtherLanes;
    } else {
      role.part = ~role.part;
    }
  } else if (role.access == Access::Scalar) {
    // A mention has one use, and this one says that the bytes above the element do not affect it.
    role.use = Use::LowToHigh;
    role.part = ~ByteMask{0};
  }
  role.access = Access::In;
  return role;
}

Form withVex(const Form& legacy) {
  Form form = legacy;
  form.isVex = true;
  form.roleCount = 0;
  for (const OperandRole& role : legacy.roles()) {
    if (role.access == Access::Dest || role.access == Access::Scalar || role.access == Access::Merge) {
      append(form, sourceFor(role));
      append(form, {.kinds = role.kinds, .access = Access::Out, .divisor = role.divisor});
    } else {
      append(form, role);
    }
  }
  return form;
}

}  // namespace

FormTable::FormTable() : names_(roleText) {
  forms_.reserve(2 * names_.patterns().size());
  for (const std::string_view pattern : names_.patterns()) {
    const Form legacy = decode(pattern);
    forms_.push_back(legacy);
    forms_.push_back(withVex(legacy));
  }
}

const FormTable& formTable() {
  static const FormTable table;
  return table;
}

}  // namespace usm::x86_64
