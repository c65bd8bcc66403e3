#include "tools/rustc/json_messages.h"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

namespace usm::rustc {

// JSON is a subset of YAML. What is not well formed comes from a procedural macro, which may print anything.
std::optional<Notification> notificationIn(std::string_view line) {
  const size_t start = line.find(R"({"$message_type":"artifact")");
  if (start == line.npos) return std::nullopt;
  try {
    const YAML::Node message = YAML::Load(std::string(line.substr(start)));
    return Notification{std::string(line), message["emit"].as<std::string>(),
                        message["artifact"].as<std::string>()};
  } catch (const YAML::Exception&) {
    return std::nullopt;
  }
}

void Notification::changeKind(std::string newKind) {
  const size_t at = line.rfind('"' + kind + '"');
  if (at != line.npos) line.replace(at + 1, kind.size(), newKind);
  kind = std::move(newKind);
}

std::string diagnosticLine(std::string_view text, bool isError) {
  std::string escaped;
  for (const unsigned char c : text)
    escaped +=
        c < ' ' || c == '"' || c == '\\' ? fmt::format("\\u{:04x}", c) : std::string(1, static_cast<char>(c));
  return fmt::format(R"({{"$message_type":"diagnostic","message":"{0}","code":null,"level":"{1}","spans":[],)"
                     R"("children":[],"rendered":"{0}\n"}})"
                     "\n",
                     escaped, isError ? "error" : "note");
}

}  // namespace usm::rustc
