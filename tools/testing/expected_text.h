#pragma once

#include <optional>
#include <string>
#include <vector>

namespace usm::target_tests {

// The lines that are not blank, trimmed, with one space for each run of white space.
std::vector<std::string> significantLines(const std::string& text);

// Every string is as significantLines gives it.
struct ExpectedText {
  std::optional<std::vector<std::string>> whole;
  std::vector<std::string> inOrder;
  std::vector<std::string> absent;

  // The first way in which `text` falls short, if there is one.
  std::optional<std::string> findMismatch(const std::string& text) const;
};

}  // namespace usm::target_tests
