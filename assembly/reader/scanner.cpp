#include "assembly/reader/scanner.h"

#include <algorithm>
#include <array>

#include "assembly/reader/words.h"
#include "engine/support/error.h"

namespace usm::gas {
namespace {

constexpr std::array<bool, 256> mayEndCode = [] {
  std::array<bool, 256> table{};
  for (const char c : std::string_view("\n;/\"'")) table[static_cast<uint8_t>(c)] = true;
  return table;
}();

void appendWord(std::string& text, std::string_view word) {
  if (!text.empty() && !word.empty()) text += ' ';
  text += word;
}

}  // namespace

bool Scanner::next(Piece& piece) {
  while (true) {
    skipSpaces();
    if (rest_.empty()) return false;
    piece = {.file = piece.file, .line = line_};
    const bool startsLine = std::exchange(atLineStart_, false);
    if (rest_.starts_with("/*")) {
      piece.comment = takeBlockComment();
      finish(piece, true);
    } else if (const size_t length = lengthOfLabel()) {
      piece.text = rest_.substr(0, length);
      piece.isLabel = true;
      rest_.remove_prefix(length);
      finish(piece, true);
    } else if (atLineComment(true)) {
      finish(piece, true);
    } else {
      takeStatement(piece);
      finish(piece, false);
    }
    if (!piece.text.empty() || !piece.comment.empty() || (startsLine && atLineStart_)) return true;
  }
}

void Scanner::skipSpaces() {
  while (!rest_.empty() && isSpace(rest_[0])) rest_.remove_prefix(1);
}

bool Scanner::atLineComment(bool startsStatement) const {
  if (rest_.starts_with(lineComment_) || rest_.starts_with("//")) return true;
  return startsStatement && (rest_.starts_with('#') || (rest_.starts_with('/') && !rest_.starts_with("/*")));
}

size_t Scanner::lengthOfLabel() const {
  size_t length = rest_[0] == '"' ? lengthOfString(rest_) : leadingName(rest_).size();
  if (length == 0) return 0;
  while (length < rest_.size() && isSpace(rest_[length])) length++;
  return length < rest_.size() && rest_[length] == ':' ? length + 1 : 0;
}

// Up to a comment or the end of the statement.
std::string_view Scanner::takeCode() {
  const char* const start = rest_.data();
  const char mark = lineComment_.front();
  while (true) {
    const char* stop = rest_.begin();
    while (stop != rest_.end() && !mayEndCode[static_cast<uint8_t>(*stop)] && *stop != mark) stop++;
    rest_ = {stop, rest_.end()};
    if (rest_.empty() || *stop == '\n' || *stop == ';' || atLineComment(false) || rest_.starts_with("/*")) {
      return trim({start, stop});
    }
    rest_.remove_prefix(*stop == '"' ? lengthOfString(rest_) : *stop == '\'' ? lengthOfCharacter(rest_) : 1);
  }
}

std::string_view Scanner::takeBlockComment() {
  const size_t end = rest_.find("*/", 2);
  if (end == rest_.npos) fail({}, "the comment is not closed");
  const std::string_view comment = rest_.substr(0, end + 2);
  rest_.remove_prefix(comment.size());
  line_ += static_cast<uint32_t>(std::ranges::count(comment, '\n'));
  return comment;
}

// A mark that the target's assembler would not take is replaced.
std::string_view Scanner::takeLineComment() {
  const std::string_view line = rest_.substr(0, rest_.find('\n'));
  rest_.remove_prefix(line.size());
  const std::string_view comment = trim(line);
  if (comment[0] == '#' || comment.starts_with(lineComment_)) return comment;
  const std::string_view words = comment.substr(comment.starts_with("//") ? 2 : 1);
  if (words.find("*/") != words.npos) return kept_.emplace_back(fmt::format("#{}", comment));
  return kept_.emplace_back(fmt::format("/*{} */", words));
}

void Scanner::takeStatement(Piece& piece) {
  piece.text = takeCode();
  if (!rest_.starts_with("/*")) return;
  std::string text(piece.text);
  std::string comments;
  while (rest_.starts_with("/*")) {
    appendWord(comments, takeBlockComment());
    appendWord(text, takeCode());
  }
  if (text.size() != piece.text.size()) piece.text = kept_.emplace_back(std::move(text));
  piece.comment = kept_.emplace_back(std::move(comments));
}

// Takes a separator, a comment to the end of the line and the line's end, where they follow.
void Scanner::finish(Piece& piece, bool startsStatement) {
  skipSpaces();
  if (rest_.starts_with(';') && !rest_.starts_with(lineComment_)) {
    rest_.remove_prefix(1);
    skipSpaces();
  }
  if (!piece.text.empty() && piece.comment.empty() && rest_.starts_with("/*")) {
    piece.comment = takeBlockComment();
    skipSpaces();
  }
  if (atLineComment(startsStatement && piece.comment.empty())) {
    piece.comment = joined(piece.comment, takeLineComment());
  }
  if (rest_.starts_with('\n')) {
    rest_.remove_prefix(1);
    line_++;
    atLineStart_ = true;
  }
}

std::string_view Scanner::joined(std::string_view first, std::string_view second) {
  return first.empty() ? second : kept_.emplace_back(fmt::format("{} {}", first, second));
}

}  // namespace usm::gas
