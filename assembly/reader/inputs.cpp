#include "assembly/reader/inputs.h"

#include <algorithm>
#include <charconv>

#include "assembly/reader/limits.h"
#include "engine/support/characters.h"

namespace usm::gas {

Budget::Budget() : statements_(mostExpandedStatements), bytes_(mostExpandedBytes) {}

void Budget::spend(size_t statements, size_t bytes) {
  if (statements > statements_ || bytes > bytes_) failForExpansionSize();
  statements_ -= statements;
  bytes_ -= bytes;
}

void Budget::requireRoomFor(uint64_t times, size_t statements) const {
  if (times > statements_ / std::max<size_t>(statements, 1)) failForExpansionSize();
}

uint32_t InputContext::indexOfFile(const std::string& name) {
  const auto [entry, isNew] = fileIndices.emplace(name, listing.files.size());
  if (isNew) listing.files.push_back(name);
  return entry->second;
}

FileInput::FileInput(InputContext& context, assembly::PlaceId callerPlace, uint32_t file,
                     std::string_view text, Origin origin)
    : Input(context, callerPlace),
      file_(file),
      origin_(origin),
      scanner_(cleaned(text), context.listing.syntax->assembler.lineComment, context.listing.keptText) {}

// Without a byte order mark or carriage returns.
std::string_view FileInput::cleaned(std::string_view text) const {
  if (origin_ == Origin::IncludedAgain) context_.budget.spend(1, text.size());
  text.remove_prefix(afterByteOrderMark(text));
  if (text.find('\r') != text.npos) {
    std::string copy;
    for (size_t i = 0; i < text.size(); i++) {
      if (!text.substr(i).starts_with("\r\n")) copy += text[i] == '\r' ? '\n' : text[i];
    }
    text = context_.listing.keep(std::move(copy));
  }
  if (const size_t zero = text.find('\0'); zero != text.npos) {
    moveTo(
        {.file = file_, .line = 1 + static_cast<uint32_t>(std::ranges::count(text.substr(0, zero), '\n'))});
    fail({}, "a zero byte: the file is not text in ASCII or UTF-8");
  }
  return text;
}

bool FileInput::scan(Piece& piece) {
  piece.file = file_;
  try {
    if (!scanner_.next(piece)) return false;
  } catch (const CompileError&) {
    moveTo(piece);
    throw;
  }
  moveTo(piece);
  return true;
}

bool FileInput::next(Piece& piece) {
  while (scan(piece)) {
    if (origin_ == Origin::IncludedAgain) context_.budget.spend(1, 0);
    if (origin_ != Origin::Preprocessed) return true;
    if (piece.text.empty() && followMarker(piece.comment)) continue;
    if (inSystemHeader_) piece.comment = {};
    // The preprocessor leaves a blank line for each of its own.
    const bool isBlank = piece.text.empty() && piece.comment.empty();
    if (isBlank && (followsBlank_ || inSystemHeader_)) continue;
    followsBlank_ = isBlank;
    return true;
  }
  return false;
}

// `# LINE "FILE" FLAGS`, where the flag 3 means a system header.
bool FileInput::followMarker(std::string_view comment) {
  if (!comment.starts_with("# ")) return false;
  uint32_t line = 0;
  const auto [end, error] = std::from_chars(comment.begin() + 2, comment.end(), line);
  const std::string_view rest(end, comment.end());
  const size_t close = rest.rfind('"');
  if (error != std::errc() || !rest.starts_with(" \"") || close < 2) return false;
  const std::string_view flags = rest.substr(close + 1);
  if (flags.find_first_not_of(" 1234") != flags.npos) return false;
  file_ = context_.indexOfFile(unescaped(rest.substr(2, close - 2)));
  inSystemHeader_ = flags.find('3') != flags.npos;
  scanner_.setNextLine(line);
  return true;
}

bool BodyInput::next(Piece& piece) {
  while (pending_.empty()) {
    if (body_.empty()) return false;
    piece = body_.front();
    body_ = body_.subspan(1);
    moveTo(piece);
    context_.budget.spend(1, piece.text.size() + piece.comment.size());
    if (bindings_ == nullptr || piece.text.find_first_of("\\&") == piece.text.npos) return true;
    rescan(piece);
  }
  piece = pending_.back();
  pending_.pop_back();
  moveTo(piece);
  return true;
}

// An argument may bring labels and separators with it.
void BodyInput::rescan(const Piece& written) {
  Listing& listing = context_.listing;
  const std::string_view text =
      listing.keep(bindings_->substitute(written.text, context_.budget.bytesLeft()));
  context_.budget.spend(0, text.size() - std::min(text.size(), written.text.size()));
  Scanner scanner(text, listing.syntax->assembler.lineComment, listing.keptText);
  for (Piece piece = written; scanner.next(piece);) {
    if (!pending_.empty()) context_.budget.spend(1, 0);
    piece.line = written.line;
    pending_.push_back(piece);
  }
  if (!pending_.empty() && pending_.back().comment.empty()) pending_.back().comment = written.comment;
  std::ranges::reverse(pending_);
}

}  // namespace usm::gas
