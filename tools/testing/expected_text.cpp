#include "tools/testing/expected_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

namespace usm::target_tests {

std::vector<std::string> significantLines(const std::string& text) {
  std::vector<std::string> result;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string joined;
    for (std::string word; words >> word;) joined += (joined.empty() ? "" : " ") + word;
    if (!joined.empty()) result.push_back(std::move(joined));
  }
  return result;
}

std::optional<std::string> ExpectedText::findMismatch(const std::string& text) const {
  const std::vector<std::string> lines = significantLines(text);
  if (whole && *whole != lines) {
    const auto [wanted, found] = std::ranges::mismatch(*whole, lines);
    return fmt::format("expected {}, found {}", wanted == whole->end() ? "the end" : "'" + *wanted + "'",
                       found == lines.end() ? "the end" : "'" + *found + "'");
  }
  const auto firstWith = [&](const std::string& fragment, auto from) {
    return std::find_if(from, lines.end(), [&](auto& line) { return line.find(fragment) != line.npos; });
  };
  auto next = lines.begin();
  for (const std::string& fragment : inOrder) {
    const auto found = firstWith(fragment, next);
    if (found == lines.end()) {
      const std::string after = next == lines.begin() ? "" : " after '" + next[-1] + "'";
      return fmt::format("no line{} contains '{}'", after, fragment);
    }
    next = found + 1;
  }
  for (const std::string& fragment : absent) {
    const auto found = firstWith(fragment, lines.begin());
    if (found != lines.end()) return fmt::format("'{}' should be absent, but is in '{}'", fragment, *found);
  }
  return std::nullopt;
}

}  // namespace usm::target_tests
