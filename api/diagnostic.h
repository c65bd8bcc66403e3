#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <variant>

namespace usm {

struct Diagnostic {
  std::string file;     // empty if the cause lies in no file
  uint32_t line = 0;    // from 1; 0 if the cause has no place in the file
  uint32_t column = 0;  // in characters, from 1
  std::string cause;
  std::string excerpt;       // the line and, below it, a caret
  bool isWrongCall = false;  // the options or arguments are at fault, not the input

  // "file:line:column: error: cause" and the excerpt, ending in a newline and safe to show on a terminal.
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
