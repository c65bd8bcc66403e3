#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "api/diagnostic.h"

namespace usm {

// An input's name and text, with the zero bytes after it that readers need. Copies share the text.
class Source {
 public:
  static constexpr std::string_view standardInputName = "<stdin>";

  // The name appears in diagnostics, and its suffixes choose the language and the ISA.
  static Source fromText(std::string name, std::string_view text);
  // "-" is standard input.
  static Result<Source> fromFile(const std::string& path);

  const std::string& name() const { return name_; }
  std::string_view text() const { return {bytes_.get(), size_}; }

 private:
  Source(std::string name, std::shared_ptr<const char> bytes, size_t size)
      : name_(std::move(name)), bytes_(std::move(bytes)), size_(size) {}

  std::string name_;
  std::shared_ptr<const char> bytes_;
  size_t size_;
};

}  // namespace usm
