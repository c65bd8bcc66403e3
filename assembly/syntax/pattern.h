#pragma once

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "assembly/syntax/instruction.h"

// The language in which every target says what the operands of its instructions do. docs/assembly-roles.md is
// its manual.
//
//     PATTERN = OPERAND, OPERAND ...; TRAIT TRAIT ...
//     OPERAND = [in | out | inout] KIND/KIND... DETAIL DETAIL ...
//
// The parser knows the grammar, and the words that mean the same on every target. It leaves the others for
// the target's FormTable.
namespace usm::assembly {

struct OperandRole {
  // How many of the first `size` bytes are concerned.
  unsigned bytesWithin(unsigned size) const { return std::popcount(part & lowBytes(size)); }

  std::string_view keywords;     // if it is one of a list of words: those, with `/` between them
  ByteMask part = ~ByteMask{0};  // the bytes that are concerned
  Mention::Use use = Mention::Use::Computed;
  MachineRegister fixed = noMachineRegister;  // which the target sets, if no other register can stand here
  bool reads = false;
  bool writes = false;
  bool isImplied = false;
  bool isOptional = false;
  bool isEarly = false;
  bool isLabel = false;  // control goes there
  bool isName = false;   // a bare name here is no register, even if it is also an alias of one
};

struct InstructionTraits {
  bool isIndirect() const { return flow == Flow::IndirectJump || flow == Flow::IndirectCall; }

  ByteMask flagsTested = 0;
  ByteMask flagsCopied = 0;
  ByteMask flagsSet = 0;
  Flow flow = Flow::Next;
  bool isConditional = false;  // the mnemonic says which flags are tested
  bool cancels = false;        // the result does not depend on two sources that are one register
  bool isLandingPad = false;
};

struct Pattern {
  struct Operand {
    OperandRole role;
    std::vector<std::string_view> kinds;  // none for keywords
    std::vector<std::string_view> ownDetails;
  };

  std::string_view text;
  std::vector<Operand> operands;  // those that are implied come last
  InstructionTraits traits;
  std::vector<std::string_view> ownTraits;
};

Pattern parsePattern(std::string_view text, std::string_view flagInitials);
[[noreturn]] void failOnPattern(std::string_view pattern, std::string_view word);

// A vocabulary: words, each with its meaning.
template <class T>
using Words = std::pair<std::string_view, T>[];

template <class T, size_t count>
std::optional<T> meaningOf(std::string_view word, const std::pair<std::string_view, T> (&words)[count]) {
  for (const auto& [text, meaning] : words) {
    if (text == word) return meaning;
  }
  return std::nullopt;
}

// False, with `meaning` left alone, if the vocabulary lacks the word.
template <class T, size_t count>
bool lookUp(std::string_view word, const std::pair<std::string_view, T> (&words)[count], T& meaning) {
  const std::optional<T> found = meaningOf(word, words);
  meaning = found.value_or(meaning);
  return found.has_value();
}

}  // namespace usm::assembly
