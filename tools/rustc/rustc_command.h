#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/wrapping/processes.h"

namespace usm::rustc {

using wrapping::Words;

// A command line of rustc, read as rustc reads it, to be asked about and edited.
class RustcCommand {
 public:
  // Each option has one name, such as "--emit", "-o" or "-Copt-level", however it was spelled.
  struct Option {
    std::string name;
    std::optional<std::string> value;

    // From NAME or NAME=VALUE.
    static Option split(const std::string& text);
  };

  // The words start with the program.
  explicit RustcCommand(const Words& words);

  bool has(std::string_view name) const;
  // The last one, or else the default.
  std::string valueOf(std::string_view name, std::string_view byDefault = {}) const;
  // Of an option that may be repeated and takes lists with commas.
  Words listOf(std::string_view name) const;

  void remove(std::string_view name);
  void set(std::string_view name, std::optional<std::string> value = {});

  // If the command came with a file of arguments, it may be too long without one. That goes into `scratch`.
  Words words(const std::filesystem::path& scratch) const;

  // rustc, perhaps behind another wrapper such as clippy-driver, or with rustup's +TOOLCHAIN.
  Words program;
  std::vector<Option> options;
  Words inputs;
  std::string unreadable;  // the first word that we do not understand

 private:
  Words expand(Words::const_iterator word, Words::const_iterator end);
  void add(std::string name, std::optional<std::string> value);

  bool hadArgumentFile_ = false;
};

// Whether an option that takes yes or no has been given no.
bool isOff(const std::optional<std::string>& value);

}  // namespace usm::rustc
