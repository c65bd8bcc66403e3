#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace usm {

struct Diagnostic {
  enum class Severity : uint8_t { Error, Warning, Note };

  std::string file;     // empty if the cause lies in no file
  uint32_t line = 0;    // from 1; 0 if the cause has no place in the file
  uint32_t column = 0;  // in characters, from 1; 0 if the whole line is meant
  std::string cause;
  std::string excerpt;          // the line and, if there is a column, a caret below it
  bool isWrongCall = false;     // the options or arguments are at fault, not the input
  bool needsAssembler = false;  // the input is right, but has assembly, which cannot be loaded into memory
  Severity severity = Severity::Error;
  std::vector<Diagnostic> notes;

  // "file:line:column: error: cause", the excerpt and the notes, ending in a newline and safe for a terminal.
  std::string text() const;
};

// A value, or the reason why there is none.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : content_(std::move(value)) {}
  Result(Diagnostic error) : content_(std::move(error)) {}

  explicit operator bool() const { return content_.index() == 0; }
  T& operator*() { return std::get<0>(content_); }
  const T& operator*() const { return std::get<0>(content_); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }
  const Diagnostic& error() const { return std::get<1>(content_); }

 private:
  std::variant<T, Diagnostic> content_;
};

}  // namespace usm
