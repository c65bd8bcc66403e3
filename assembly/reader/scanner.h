#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

namespace usm::gas {

// A label, a statement, a comment that stands alone or a blank line, as it is written.
struct Piece {
  std::string_view text;  // trimmed, without comments; a label has its colon
  std::string_view comment;
  uint32_t file = 0;
  uint32_t line = 0;
  bool isLabel = false;
};

// Cuts text into pieces, which view it unless a comment stands in the middle of a statement.
class Scanner {
 public:
  // `lineComment` is the target's mark. `//`, and `#` where a statement could start, are marks on all.
  // Any copies go into `kept`.
  Scanner(std::string_view text, std::string_view lineComment, std::deque<std::string>& kept)
      : rest_(text), lineComment_(lineComment), kept_(kept) {}

  // False at the end. Leaves `piece.file` alone, and sets `piece.line` even if it fails.
  bool next(Piece& piece);
  void setNextLine(uint32_t line) { line_ = line; }

 private:
  void skipSpaces();
  bool atLineComment(bool startsStatement) const;
  size_t lengthOfLabel() const;
  std::string_view takeCode();
  std::string_view takeBlockComment();
  std::string_view takeLineComment();
  void takeStatement(Piece& piece);
  void finish(Piece& piece, bool startsStatement);
  std::string_view joined(std::string_view first, std::string_view second);

  std::string_view rest_;
  const std::string_view lineComment_;
  std::deque<std::string>& kept_;
  uint32_t line_ = 1;
  bool atLineStart_ = true;
};

}  // namespace usm::gas
