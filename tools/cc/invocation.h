#pragma once

#include <filesystem>
#include <optional>

#include "tools/wrapping/fallback.h"
#include "tools/wrapping/processes.h"

namespace usm::cc {

struct Invocation {
  wrapping::Words clang;
  wrapping::Words arguments;  // the user's
  wrapping::FallbackPolicy policy;

  // clang with `first` and then the user's arguments.
  wrapping::Words command(const wrapping::Words& first = {}) const {
    wrapping::Words words = clang;
    words.insert(words.end(), first.begin(), first.end());
    words.insert(words.end(), arguments.begin(), arguments.end());
    return words;
  }

  // Whether an argument, or a word of a response file, satisfies `test`.
  bool mayHaveFlag(bool (*test)(std::string_view)) const;
};

// Whether a file can be read only once, as a pipe can. "-" is standard input.
inline bool isStream(const std::string& path) {
  std::error_code error;
  return path == "-" || path == "/dev/stdin" || std::filesystem::is_fifo(path, error);
}

// Asks clang's driver which jobs the command line stands for, and runs them. Gives the exit status. `folder`
// is for temporary files.
int runPlan(const Invocation& invocation, const std::filesystem::path& folder);

// Does the same for a plain compilation of one file, but starts clang only once. Gives nothing if it cannot.
std::optional<int> trySingleStart(const Invocation& invocation, const std::filesystem::path& folder);

}  // namespace usm::cc
