#include "formats/llvm/translate/versions.h"

#include <algorithm>
#include <charconv>
#include <optional>

namespace usm::llvm {
namespace {

constexpr unsigned oldestRust = 82;     // 1.82 is the first that is built on LLVM 19
constexpr size_t longestProducer = 80;  // so that the message stays readable

std::string versionsRead() {
  return fmt::format("only LLVM {} to {} can be read", oldestVersion, newestVersion);
}

std::optional<unsigned> numberAfter(std::string_view text, std::string_view words) {
  const size_t start = text.find(words);
  unsigned number = 0;
  if (start == text.npos ||
      std::from_chars(text.data() + start + words.size(), text.data() + text.size(), number).ec !=
          std::errc())
    return std::nullopt;
  return number;
}

bool isOfOtherVersion(std::string_view producer) {
  if (const auto clang = numberAfter(producer, "clang version "))
    return *clang < oldestVersion || *clang > newestVersion;
  return numberAfter(producer, "rustc version 1.").value_or(oldestRust) < oldestRust;
}

}  // namespace

void failUnknown(Location location, std::string_view cause) {
  fail(location, "{}; {}", cause, versionsRead());
}

void failNamingProducer(const CompileError& error, std::string_view producer) {
  const std::string_view cause = error.what();
  std::string name(producer.substr(0, longestProducer));
  std::ranges::replace_if(name, [](char c) { return c < ' ' || c > '~'; }, '?');
  if (cause.ends_with(versionsRead()) && !name.empty())
    fail(error.location(), "{}, and this file is from '{}'", cause, name);
  if (isOfOtherVersion(producer))
    fail(error.location(), "{}; {}, and this file is from '{}'", cause, versionsRead(), name);
  throw error;
}

}  // namespace usm::llvm
