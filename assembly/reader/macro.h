#pragma once

#include <span>
#include <vector>

#include "assembly/reader/scanner.h"
#include "assembly/reader/words.h"

namespace usm::gas {

// Drops the blanks that separate nothing, as the assembler does before it looks for arguments: `a + 1 b` is
// two. `wordCharacters` are those that the target counts as parts of words, besides those of names.
std::string squeezed(std::string_view text, std::string_view wordCharacters);

// Splits squeezed text at commas and blanks. An argument in quotes loses them.
std::vector<std::string> splitArguments(std::string_view text);

// What `\name` stands for in one expansion of a body.
struct Bindings {
  // Fails if the result would be longer than `room`.
  std::string substitute(std::string_view text, size_t room) const;

  const NameMap<size_t>* positions = nullptr;  // in `values`
  std::vector<std::string> values;
  size_t invocation = 0;  // for `\@`
};

class Macro {
 public:
  // `parameters` is squeezed.
  Macro(std::string_view name, std::string parameters, std::vector<Piece> body);
  Macro(const Macro&) = delete;
  Macro& operator=(const Macro&) = delete;

  // `arguments` is squeezed.
  Bindings bind(std::string_view arguments) const;
  std::span<const Piece> body() const { return body_; }

 private:
  struct Parameter {
    std::string_view name;
    std::string defaultValue;
    bool isRequired = false;
    bool takesRest = false;
  };

  Parameter takeParameter(std::string_view& text) const;

  const std::string_view name_;
  const std::string parameterText_;
  const std::vector<Piece> body_;
  std::vector<Parameter> parameters_;
  NameMap<size_t> positions_;
};

[[noreturn]] void failForExpansionSize();

}  // namespace usm::gas
