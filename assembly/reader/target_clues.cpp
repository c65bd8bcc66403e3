// A symbol may be spelled like another ISA's register, so no single word decides: the first few hundred
// clues vote. This runs before any plugin is loaded, and before the preprocessor, which needs the target.
#include "assembly/reader/target_clues.h"

#include <algorithm>
#include <array>

#include "assembly/reader/scanner.h"
#include "assembly/reader/words.h"
#include "engine/support/error.h"

namespace usm::gas {
namespace {

enum Candidate { X86, Arm, RiscV };
constexpr std::array<std::string_view, 3> targetNames{"x86_64", "aarch64", "riscv64"};
constexpr unsigned weak = 1;  // for what fits two targets, and is more usual on one
constexpr unsigned strong = 8;
constexpr unsigned decisive = 256 * strong;

bool isAmong(std::string_view word, std::string_view words) {
  return !word.empty() && words.find(' ' + std::string(word) + ' ') != words.npos;
}

// `prefix` and a number, or `prefix` and a virtual register's name, which is in `after`.
bool isRegister(std::string_view word, std::string_view after, std::string_view prefixes) {
  const size_t digits = std::min(word.find_first_of("0123456789"), word.size());
  const std::string_view number = word.substr(digits);
  const bool isNumbered = !number.empty() && number.size() <= 2 && isDecimal(number.back());
  return (isNumbered || (number.empty() && matchVirtualName(after) != 0)) &&
         isAmong(word.substr(0, digits), prefixes);
}

class Ballot {
 public:
  bool isDecided() const { return std::ranges::max(votes_) >= decisive; }

  std::string_view winner() const {
    const auto* const best = std::ranges::max_element(votes_);
    return *best == 0 ? "" : targetNames[static_cast<size_t>(best - votes_.begin())];
  }

  void takeStatement(std::string_view text) {
    const std::string_view name = leadingName(text);
    const std::string_view rest = trim(text.substr(name.size()));
    if (name == ".arch" && rest.starts_with("armv")) votes_[Arm] += decisive;
    if (name == ".attribute" && rest.find("\"rv") != rest.npos) votes_[RiscV] += decisive;
    if (isAmong(name, " .code64 .code32 .code16 .intel_syntax .att_syntax ")) votes_[X86] += decisive;
    if (rest.starts_with(".req") || isAmong(name, " ldr ldp stp eor adrp cbz cbnz bl br blr movk ")) {
      votes_[Arm] += strong;
    }
    if (isAmong(name, " .option addi addiw li mv ld sd lw sw slli srli xori beqz bnez jal jalr tail ")) {
      votes_[RiscV] += strong;
    }
    if (!name.starts_with('.') || name == ".set" || name == ".equ") takeOperands(rest);
  }

  void takeOperands(std::string_view text) {
    for (char before = ' '; !text.empty();) {
      if (text[0] == '#' && text.substr(1).starts_with(' ')) return;
      const std::string_view word = leadingName(text);
      const std::string_view taken =
          text.substr(0, std::max({word.size(), matchVirtualName(text), size_t{1}}));
      text.remove_prefix(taken.size());
      if (!word.empty()) takeWord(before, lowerCase(word), text);
      before = taken.back();
    }
  }

 private:
  void takeWord(char before, std::string_view word, std::string_view after) {
    const size_t dot = word.find('.');
    if (before == '%') {
      const bool isRelocation = after.starts_with('(') && word != "st";
      if (isRelocation || word.size() <= 5) votes_[isRelocation ? RiscV : X86] += strong;
    } else if (isRegister(word, after, " x ") || word == "sp") {
      votes_[before == '(' ? RiscV : Arm] += before == '(' || before == '[' ? strong : weak;
    } else if (isRegister(word, after, " w q ") || isAmong(word, " xzr wzr ") ||
               (isRegister(word.substr(0, dot), after, " v ") && (dot != word.npos || word == "v"))) {
      votes_[Arm] += strong;
    } else if (isRegister(word, after, " a t f fa ft fs ") || isAmong(word, " ra zero ")) {
      votes_[RiscV] += strong / 2;
    }
  }

  std::array<unsigned, 3> votes_{};
};

}  // namespace

std::string_view guessTarget(std::string_view text) {
  Ballot ballot;
  std::deque<std::string> kept;
  Scanner scanner(text, "//", kept);
  try {
    for (Piece piece; !ballot.isDecided() && scanner.next(piece);) {
      if (piece.comment.starts_with("#define")) ballot.takeOperands(piece.comment.substr(1));
      if (!piece.isLabel) ballot.takeStatement(piece.text);
    }
  } catch (const CompileError&) {
    // A stray quote in a comment whose mark is not known yet. The reader reports any real error.
    return ballot.winner();
  }
  return ballot.winner();
}

}  // namespace usm::gas
