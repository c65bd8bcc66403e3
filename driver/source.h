#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "driver/diagnostic.h"

namespace usm {

class BodyReader;
class CompileError;
class Module;

// An input that calls have built, and that has no text.
class Draft {
 public:
  // As a reader does for a text.
  virtual std::unique_ptr<BodyReader> index(Module& module) const = 0;
  virtual Diagnostic diagnose(const CompileError& error) const = 0;

 protected:
  ~Draft() = default;
};

// An input's name and text, with the zero bytes after it that readers need. Copies share the text.
class Source {
 public:
  static constexpr std::string_view standardInputName = "<stdin>";

  struct Part {
    std::string name;
    std::string_view text;  // without a byte order mark
  };

  // The name appears in diagnostics, and its suffixes choose the language and the ISA.
  static Source fromText(std::string name, std::string_view text);
  // "-" is standard input.
  static Result<Source> fromFile(const std::string& path);
  // One file after another, under the name of the first.
  static Result<Source> fromFiles(const std::vector<std::string>& paths);
  // The draft must outlive the source.
  static Source fromDraft(std::string name, const Draft& draft);

  const std::string& name() const { return name_; }
  std::string_view text() const { return {bytes_.get(), size_}; }
  // The files that the text consists of, in order.
  std::vector<Part> parts() const;
  const Draft* draft() const { return draft_; }

 private:
  Source(std::string name, std::shared_ptr<const char> bytes, size_t size)
      : name_(std::move(name)), bytes_(std::move(bytes)), size_(size) {}

  std::string name_;
  std::shared_ptr<const char> bytes_;
  size_t size_;
  std::vector<Part> parts_;  // if there are several
  const Draft* draft_ = nullptr;
};

}  // namespace usm
