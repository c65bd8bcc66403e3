// Each candidate weighs every statement and every name in its operands, until one has a decisive sum. This
// runs before the preprocessor and the expansion of macros, which both need the target.
#include "assembly/reader/target_clues.h"

#include <algorithm>
#include <vector>

#include "assembly/reader/scanner.h"
#include "assembly/reader/words.h"
#include "engine/support/error.h"

namespace usm::gas {
namespace {

using assembly::AssemblerInfo;

class ClueScores {
 public:
  explicit ClueScores(std::span<const AssemblerInfo* const> candidates)
      : candidates_(candidates), scores_(candidates.size()) {}

  bool isDecided() const { return std::ranges::max(scores_) >= assembly::clue::decisive; }

  std::optional<size_t> best() const {
    const auto highest = std::ranges::max_element(scores_);
    return *highest == 0 ? std::nullopt : std::optional<size_t>(highest - scores_.begin());
  }

  void takeStatement(std::string_view text) {
    const std::string_view name = leadingName(text);
    const std::string_view rest = trim(text.substr(name.size()));
    add(&AssemblerInfo::weighStatement, name, rest);
    if (!name.starts_with('.') || name == ".set" || name == ".equ") takeOperands(rest);
  }

  void takeOperands(std::string_view text) {
    for (char before = ' '; !text.empty();) {
      // A comment, on the targets that have this mark. On the others no blank follows it.
      if (text.starts_with("# ")) return;
      const std::string_view word = leadingName(text);
      const std::string_view taken =
          text.substr(0, std::max({word.size(), matchVirtualName(text), size_t{1}}));
      text.remove_prefix(taken.size());
      if (!word.empty())
        add(&AssemblerInfo::weighWord, assembly::OperandWord{before, assembly::lowered(word), text});
      before = taken.back();
    }
  }

 private:
  template <class Member, class... Clue>
  void add(Member weigher, const Clue&... clue) {
    for (size_t i = 0; i < candidates_.size(); i++) {
      if (const auto weigh = candidates_[i]->*weigher) scores_[i] += weigh(clue...);
    }
  }

  std::span<const AssemblerInfo* const> candidates_;
  std::vector<unsigned> scores_;
};

}  // namespace

std::optional<size_t> likeliestTarget(std::string_view text,
                                      std::span<const AssemblerInfo* const> candidates) {
  if (candidates.empty()) return std::nullopt;
  ClueScores scores(candidates);
  std::deque<std::string> kept;
  Scanner scanner(text, "//", kept);
  try {
    for (Piece piece; !scores.isDecided() && scanner.next(piece);) {
      if (piece.comment.starts_with("#define")) scores.takeOperands(piece.comment.substr(1));
      if (!piece.isLabel) scores.takeStatement(piece.text);
    }
  } catch (const CompileError&) {
    // A stray quote in a comment whose mark is not known yet. The reader reports any real error.
    return scores.best();
  }
  return scores.best();
}

}  // namespace usm::gas
