#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

// The lines that rustc writes with --error-format=json. The rustc book describes them, under "JSON Output".
namespace usm::rustc {

// Says that an output is ready.
struct Notification {
  std::string line;
  std::string kind;  // as in --emit
  std::filesystem::path path;

  void changeKind(std::string newKind);
};

std::optional<Notification> notificationIn(std::string_view line);

// A diagnostic that shows as this line of text.
std::string diagnosticLine(std::string_view text, bool isError);

}  // namespace usm::rustc
