#include "driver/diagnostic.h"

#include <algorithm>
#include <bit>
#include <functional>

#include "driver/errors.h"
#include "formats/llvm/bitcode/reader.h"

namespace usm {
namespace {

constexpr size_t contextBytes = 100;  // shown on each side of the caret
constexpr size_t longestCause = 1000;

bool isContinuation(char byte) { return (byte & 0xC0) == 0x80; }

struct Character {
  char32_t code;
  size_t size;  // 0 if the bytes are not UTF-8
};

Character firstCharacter(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const auto size = static_cast<size_t>(std::countl_one(lead));
  if (size < 2 || size > 4 || size > text.size()) return {};
  char32_t code = lead & (0x7FU >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if (!isContinuation(byte)) return {};
    code = code << 6 | (byte & 0x3F);
  }
  constexpr char32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool isValid = code >= lowest[size] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
  return {code, isValid ? size : 0};
}

// Control characters, and those that break the line or reverse its direction.
bool commandsTerminal(char32_t code) {
  return (code < ' ' && code != '\t') || (code >= 0x7F && code < 0xA0) ||
         (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

// A line as it is safe to show, and blanks that take the same room on a terminal.
class ShownText {
 public:
  explicit ShownText(std::string_view bytes) {
    while (!bytes.empty()) {
      const Character character = firstCharacter(bytes);
      const std::string_view taken = bytes.substr(0, std::max<size_t>(character.size, 1));
      if (character.size == 0 || commandsTerminal(character.code)) {
        for (const char byte : taken) text += fmt::format("\\x{:02x}", static_cast<uint8_t>(byte));
        blanks.append(4 * taken.size(), ' ');
      } else {
        text += taken;
        blanks += blanksFor(character.code, taken);
      }
      bytes.remove_prefix(taken.size());
    }
  }

  std::string text;
  std::string blanks;

 private:
  static std::string blanksFor(char32_t code, std::string_view encoded) {
    if (code == '\t') return "\t";
    if ((code >= 0x300 && code < 0x370) || (code >= 0x200B && code <= 0x200F) || code == 0xFEFF) return "";
    // {fmt} knows which characters are wide, and pads only a narrow one.
    return fmt::format("{:2}", encoded).size() == encoded.size() ? "  " : " ";
  }
};

size_t startOfCharacter(std::string_view text, size_t offset) {
  for (int i = 0; i < 3 && offset > 0 && offset < text.size() && isContinuation(text[offset]); i++) offset--;
  return offset;
}

std::string excerptOf(std::string_view line, size_t caret) {
  const size_t start = caret > contextBytes ? startOfCharacter(line, caret - contextBytes) : 0;
  const size_t end = startOfCharacter(line, std::min(line.size(), caret + contextBytes));
  const ShownText before(fmt::format("{}{}", start > 0 ? "..." : "", line.substr(start, caret - start)));
  const ShownText after(line.substr(caret, std::max(end, caret) - caret));
  return fmt::format("{}{}{}\n{}^\n", before.text, after.text, end < line.size() ? "..." : "", before.blanks);
}

std::string clipped(std::string_view cause) {
  if (cause.size() <= longestCause) return std::string(cause);
  return fmt::format("{}...{}", cause.substr(0, startOfCharacter(cause, longestCause / 2)),
                     cause.substr(startOfCharacter(cause, cause.size() - longestCause / 2)));
}

}  // namespace

Diagnostic diagnose(const CompileError& error, const Source& source) {
  if (source.draft() != nullptr) return source.draft()->diagnose(error);
  Diagnostic diagnostic{.file = source.name(), .cause = clipped(error.what())};
  if (error.location().offset == Location::unknown) return diagnostic;
  if (llvm::bitcode::hasMagic(source.text())) {
    diagnostic.cause.insert(0, llvm::bitcode::describePlace(source.text(), error.location()) + ": ");
    return diagnostic;
  }

  const char* const place =
      source.text().data() + std::min<size_t>(error.location().offset, source.text().size());
  std::vector<Source::Part> parts = source.parts();
  while (parts.size() > 1 && parts.back().text.data() > place) parts.pop_back();
  diagnostic.file = parts.back().name;
  const std::string_view text = parts.back().text;
  const auto offset = static_cast<size_t>(std::clamp<ptrdiff_t>(place - text.data(), 0, std::ssize(text)));
  const std::string_view before = text.substr(0, offset);
  const size_t lineStart = before.rfind('\n') + 1;
  std::string_view line = text.substr(lineStart, text.find('\n', offset) - lineStart);
  if (line.ends_with('\r')) line.remove_suffix(1);
  const size_t caret = std::min(offset - lineStart, line.size());

  diagnostic.line = 1 + static_cast<uint32_t>(std::count(before.begin(), before.end(), '\n'));
  diagnostic.column = static_cast<uint32_t>(
      1 + std::count_if(line.begin(), line.begin() + caret, std::not_fn(isContinuation)));
  diagnostic.excerpt = excerptOf(line, caret);
  return diagnostic;
}

Diagnostic diagnoseLine(const std::string& file, uint32_t line, std::string_view text,
                        Diagnostic::Severity severity, std::string_view cause) {
  const size_t end = startOfCharacter(text, std::min(text.size(), 2 * contextBytes));
  const std::string excerpt = ShownText(text.substr(0, end)).text + (end < text.size() ? "...\n" : "\n");
  return {.file = file,
          .line = line,
          .cause = clipped(cause),
          .excerpt = text.empty() ? "" : excerpt,
          .severity = severity};
}

std::string Diagnostic::text() const {
  std::string place = file.empty() ? "usm-ssa" : ShownText(file).text;
  if (line != 0) place += fmt::format(":{}", line);
  if (line != 0 && column != 0) place += fmt::format(":{}", column);
  const char* const kind = severity == Severity::Error     ? "error"
                           : severity == Severity::Warning ? "warning"
                                                           : "note";
  std::string all = fmt::format("{}: {}: {}\n{}", place, kind, ShownText(cause).text, excerpt);
  for (const Diagnostic& note : notes) all += note.text();
  return all;
}

}  // namespace usm
