#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tools/wrapping/processes.h"

namespace usm::cc {

// One command that clang's driver runs: its compiler proper (cc1), an assembler or a linker.
struct ClangJob {
  wrapping::Words words;

  bool isCompiler() const { return words.size() > 1 && words[1] == "-cc1"; }
  bool isLinker() const { return !isCompiler() && !has("-cc1as") && has("-m"); }
  bool has(std::string_view word) const;
  // The word after the last `flag`, or nothing.
  std::string valueOf(std::string_view flag) const;
  void replaceValue(std::string_view flag, std::string value);
  std::string output() const { return valueOf("-o"); }
  // Of a compiler.
  const std::string& input() const { return words.back(); }
};

// As the driver prints a word: in quotes if it has to be, or always.
std::string quoteWord(std::string_view word, bool always);
// As the driver prints a job, with all words in quotes or as for -v.
std::string lineOf(const ClangJob& job, bool quotesAll);

// A command that is too long goes into a response file in `folder`.
wrapping::Words commandOf(const ClangJob& job, const std::filesystem::path& folder);
// Like runCapturing, but drops the standard output.
wrapping::Captured runWithoutOutput(const wrapping::Words& command, const wrapping::Words& settings = {});

// The environment in which the driver logs its jobs to `log`, as -### would print them.
wrapping::Words settingsToLogJobs(const std::filesystem::path& log);
std::vector<ClangJob> readJobs(const std::filesystem::path& log);

}  // namespace usm::cc
