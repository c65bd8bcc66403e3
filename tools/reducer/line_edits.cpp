#include "tools/reducer/line_edits.h"

#include <algorithm>
#include <cstddef>
#include <map>

namespace usm::reducer {
namespace {

constexpr std::string_view blanks = " \t\r";

std::string_view separatorsOf(std::string_view language) {
  return language == "usm" ? blanks : " \t\r,()[]{}=";
}

// Views into `text`.
std::vector<std::string_view> wordsOf(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  for (size_t at = 0; (at = text.find_first_not_of(separators, at)) != std::string_view::npos;) {
    words.push_back(text.substr(at, text.find_first_of(separators, at) - at));
    at += words.back().size();
  }
  return words;
}

bool opensBody(const std::string& line) {
  const size_t last = line.find_last_not_of(blanks);
  return last != std::string::npos && line[last] == '{';
}
bool closesBody(const std::string& line) { return line.starts_with('}'); }

// Each register that the line assigns, and how the language spells a zero of its type.
std::map<std::string, std::string, std::less<>> zerosForTargets(const std::string& line,
                                                                std::string_view language) {
  std::map<std::string, std::string, std::less<>> zeros;
  const size_t equals = line.find(language == "usm" ? " = " : "=");
  if (equals == std::string::npos || line.find("= type ") != std::string::npos) return zeros;
  std::string_view type;
  for (const std::string_view word : wordsOf(std::string_view(line).substr(0, equals), blanks)) {
    if (word.starts_with('%') && language != "usm")
      zeros.emplace(word, language == "qbe" ? "0" : "zeroinitializer");
    if (word.starts_with('%') && type.starts_with('$')) zeros.emplace(word, std::string(type) + " #0");
    type = word;
  }
  return zeros;
}

}  // namespace

std::vector<Range> topLevelItems(const Lines& lines) {
  std::vector<Range> items;
  for (size_t first = 0; first < lines.size(); first = items.back().end) {
    size_t last = first;
    if (opensBody(lines[first])) {
      while (last + 1 < lines.size() && !closesBody(lines[last])) last++;
    }
    items.push_back({first, last + 1});
  }
  return items;
}

Lines withoutLines(const Lines& lines, Range range, std::string_view language) {
  std::map<std::string, std::string, std::less<>> zeros;
  for (size_t i = range.first; i < range.end; i++) {
    if (opensBody(lines[i]) || closesBody(lines[i])) {
      zeros.clear();
      break;
    }
    zeros.merge(zerosForTargets(lines[i], language));
  }
  Lines rest = lines;
  rest.erase(rest.begin() + static_cast<ptrdiff_t>(range.first),
             rest.begin() + static_cast<ptrdiff_t>(range.end));
  if (zeros.empty()) return rest;

  Range body{range.first, range.first};
  while (body.first > 0 && !opensBody(rest[body.first - 1])) body.first--;
  while (body.end < rest.size() && !closesBody(rest[body.end])) body.end++;
  for (size_t i = body.first; i < body.end; i++) {
    for (const auto& target : zerosForTargets(rest[i], language)) zeros.erase(target.first);
  }
  for (size_t i = body.first; i < body.end; i++) {
    const std::string line = rest[i];
    const std::vector<std::string_view> words = wordsOf(line, separatorsOf(language));
    std::for_each(words.rbegin(), words.rend(), [&](std::string_view word) {
      const auto zero = zeros.find(word);
      if (zero != zeros.end())
        rest[i].replace(static_cast<size_t>(word.data() - line.data()), word.size(), zero->second);
    });
  }
  return rest;
}

std::vector<std::string> jumpsInPlaceOf(const std::string& line, std::string_view language) {
  const std::vector<std::string_view> words = wordsOf(line, separatorsOf(language));
  std::vector<std::string> jumps;
  if (words.size() < 3 || !(words[0] == "br" || words[0] == "switch" || words[0].starts_with('j')))
    return jumps;
  const std::string indent = line.substr(0, line.find_first_not_of(blanks));
  for (size_t i = 2; i < words.size(); i++) {
    if (language == "usm" && words[i].starts_with('.')) jumps.push_back(indent + "j " += words[i]);
    if (language == "qbe" && words[i].starts_with('@')) jumps.push_back(indent + "jmp " += words[i]);
    if (i > 2 && words[i - 1] == "label") jumps.push_back(indent + "br label " += words[i]);
  }
  return jumps;
}

}  // namespace usm::reducer
