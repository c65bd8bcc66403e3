#include "assembly/syntax/pattern.h"

#include <algorithm>

#include "assembly/syntax/operand_text.h"

namespace usm::assembly {
namespace {

// Of a vector, these are the low bytes of each 16.
constexpr Words<ByteMask> partWords{
    {"low1", 0x00010001}, {"low2", 0x00030003}, {"low4", 0x000F000F}, {"low8", 0x00FF00FF}};
constexpr Words<Mention::Use> useWords{{"computed", Mention::Use::Computed},
                                       {"pointer", Mention::Use::Address},
                                       {"moved", Mention::Use::Moved},
                                       {"low-to-high", Mention::Use::LowToHigh}};
constexpr Words<Flow> flowWords{{"jump", Flow::Jump},
                                {"branch", Flow::Branch},
                                {"call", Flow::Call},
                                {"return", Flow::Return},
                                {"stop", Flow::Stop}};
constexpr Words<bool InstructionTraits::*> switchWords{{"conditional", &InstructionTraits::isConditional},
                                                       {"cancels", &InstructionTraits::cancels},
                                                       {"landing-pad", &InstructionTraits::isLandingPad}};
constexpr Words<ByteMask InstructionTraits::*> flagWords{{"tests", &InstructionTraits::flagsTested},
                                                         {"copies", &InstructionTraits::flagsCopied},
                                                         {"sets", &InstructionTraits::flagsSet}};

class PatternParser {
 public:
  PatternParser(std::string_view text, std::string_view flagInitials)
      : pattern_{text}, flagInitials_(flagInitials) {}

  Pattern parse() && {
    std::string_view traits = pattern_.text;
    std::string_view operands = takeUntil(traits, ';');
    while (!traits.empty()) addTrait(takeUntil(traits, ' '));
    while (!operands.empty()) addOperand(takeUntil(operands, ','));

    const auto isLabel = [](const Pattern::Operand& operand) { return operand.role.isLabel; };
    if (Flow& flow = pattern_.traits.flow; std::ranges::none_of(pattern_.operands, isLabel)) {
      if (flow == Flow::Jump) flow = Flow::IndirectJump;
      if (flow == Flow::Call) flow = Flow::IndirectCall;
    }
    return std::move(pattern_);
  }

 private:
  void addTrait(std::string_view word) {
    std::string_view value = word;
    if (const auto flags = meaningOf(takeUntil(value, '='), flagWords)) {
      pattern_.traits.*(*flags) = flagsIn(value, word);
    } else if (const auto member = meaningOf(word, switchWords)) {
      pattern_.traits.*(*member) = true;
    } else if (!lookUp(word, useWords, usualUse_) && !lookUp(word, flowWords, pattern_.traits.flow)) {
      pattern_.ownTraits.push_back(word);
    }
  }

  ByteMask flagsIn(std::string_view letters, std::string_view word) const {
    const ByteMask flags = bitsOfLetters(letters == "all" ? flagInitials_ : letters, flagInitials_);
    if (flags == 0) failOnPattern(pattern_.text, word);
    return flags;
  }

  void addOperand(std::string_view text) {
    Pattern::Operand operand{.role = {.use = usualUse_}};
    OperandRole& role = operand.role;
    const std::string_view first = takeUntil(text, ' ');
    role.reads = first == "in" || first == "inout";
    role.writes = first == "out" || first == "inout";
    addKinds(role.reads || role.writes ? takeUntil(text, ' ') : first, operand);
    while (!text.empty()) {
      const std::string_view word = takeUntil(text, ' ');
      if (word == "early") {
        role.isEarly = true;
      } else if (!lookUp(word, useWords, role.use) && !lookUp(word, partWords, role.part)) {
        operand.ownDetails.push_back(word);
      }
    }
    pattern_.operands.push_back(std::move(operand));
  }

  void addKinds(std::string_view word, Pattern::Operand& operand) const {
    OperandRole& role = operand.role;
    std::string_view kinds = word;
    role.isOptional = kinds.ends_with('?');
    kinds.remove_suffix(role.isOptional ? 1 : 0);
    role.isImplied = unwrap(kinds, '(', ')');
    const bool areKeywords = unwrap(kinds, '\'', '\'');
    if (kinds.empty() || !mayFollow(role)) failOnPattern(pattern_.text, word);
    if (areKeywords) {
      role.keywords = kinds;
      return;
    }
    role.isLabel = kinds == "label";
    role.isName = role.isLabel || kinds == "symbol";
    while (!kinds.empty()) operand.kinds.push_back(takeUntil(kinds, '/'));
  }

  // The order is: required, optional, implied.
  bool mayFollow(const OperandRole& role) const {
    if (pattern_.operands.empty() || role.isImplied) return true;
    const OperandRole& previous = pattern_.operands.back().role;
    return !previous.isImplied && (role.isOptional || !previous.isOptional);
  }

  static bool unwrap(std::string_view& text, char open, char close) {
    if (text.size() < 2 || text.front() != open || text.back() != close) return false;
    text = text.substr(1, text.size() - 2);
    return true;
  }

  Pattern pattern_;
  std::string_view flagInitials_;
  Mention::Use usualUse_ = Mention::Use::Computed;
};

}  // namespace

Pattern parsePattern(std::string_view text, std::string_view flagInitials) {
  return PatternParser(text, flagInitials).parse();
}

void failOnPattern(std::string_view pattern, std::string_view word) {
  fail({}, "the target's table of roles is wrong at '{}' in '{}'", word, pattern);
}

}  // namespace usm::assembly
