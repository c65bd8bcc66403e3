#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace usm {

// A byte offset into the module's source text. Lines and columns are worked out only for a message.
struct Location {
  static constexpr uint32_t unknown = UINT32_MAX;
  uint32_t offset = unknown;
};

// How readers, passes and plugins give up on an input. The driver turns it into a Diagnostic value.
class CompileError : public std::runtime_error {
 public:
  CompileError(Location location, const std::string& cause)
      : std::runtime_error(cause), location_(location) {}
  Location location() const { return location_; }

 private:
  Location location_;
};

[[noreturn]] void throwCompileError(Location location, fmt::string_view format, fmt::format_args arguments);

template <class... Arguments>
[[noreturn, gnu::cold]] void fail(Location location, fmt::format_string<Arguments...> format,
                                  Arguments&&... arguments) {
  throwCompileError(location, format, fmt::make_format_args(arguments...));
}

}  // namespace usm
