// Starting clang takes as long as compiling a small file, and a plan starts it twice: as the driver and as
// the compiler. So if a command looks like `-c FILE`, we guess that it is. The driver is told to write
// bitcode to a temporary file, which it does in its own process, and to log the job. Only that log is
// trusted. If it does not bear out the guess, the bitcode and the messages are dropped, and the plan is made
// after all.
#include <sys/wait.h>

#include <algorithm>

#include "tools/cc/back_end.h"
#include "tools/cc/invocation.h"
#include "tools/shared/console.h"

namespace usm::cc {
namespace {

constexpr std::string_view sourceSuffixes[] = {".c", ".cc", ".cpp", ".cxx", ".c++", ".C", ".i", ".ii"};

// With arguments that start so, the guess would be wasted, or the log would not show that it was wrong.
constexpr std::string_view unplainPrefixes[] = {"@",
                                                "-o",
                                                "--output",
                                                "-emit-",
                                                "-S",
                                                "-v",
                                                "--verbose",
                                                "-flto",
                                                "-fsanitize",
                                                "-fprofile-",
                                                "--coverage",
                                                "-mllvm",
                                                "-gsplit-dwarf",
                                                "-save-temps",
                                                "-fno-integrated-",
                                                "-no-integrated-"};

struct Guess {
  std::string source;
  std::string output;
  wrapping::Words arguments;  // with `bitcode` as the output
};

// What the driver would derive from the name of the output has to be spelled out.
void nameDependencyFile(Guess& guess) {
  const auto has = [&](std::string_view prefix) {
    return std::ranges::any_of(guess.arguments,
                               [&](const std::string& it) { return it.starts_with(prefix); });
  };
  const bool isNamedForPreprocessor = has("-Wp,-MD,") || has("-Wp,-MMD,");
  if (!isNamedForPreprocessor && !has("-MD") && !has("-MMD")) return;
  if (!has("-MT") && !has("-MQ")) guess.arguments.insert(guess.arguments.begin(), {"-MQ", guess.output});
  if (!isNamedForPreprocessor && !has("-MF")) {
    guess.arguments.insert(guess.arguments.begin(),
                           {"-MF", std::filesystem::path(guess.output).replace_extension(".d")});
  }
}

std::optional<Guess> guessFrom(const wrapping::Words& arguments, const std::string& bitcode) {
  Guess guess{.arguments = arguments};
  bool compilesOnly = false;
  for (size_t index = 0; index < arguments.size(); index++) {
    const std::string& argument = arguments[index];
    const auto starts = [&](std::string_view prefix) { return argument.starts_with(prefix); };
    const auto ends = [&](std::string_view suffix) { return argument.ends_with(suffix); };
    if (argument == "-o" && index + 1 < arguments.size()) {
      guess.output = std::exchange(guess.arguments[++index], bitcode);
    } else if (std::ranges::any_of(unplainPrefixes, starts) || ends("-header")) {
      return std::nullopt;
    } else if (starts("-X")) {
      index++;
    } else if (argument == "-c") {
      compilesOnly = true;
    } else if ((argument == "-" || !starts("-")) && isStream(argument)) {
      return std::nullopt;
    } else if (!starts("-") && std::ranges::any_of(sourceSuffixes, ends)) {
      if (!std::exchange(guess.source, argument).empty()) return std::nullopt;
    }
  }
  if (!compilesOnly || guess.source.empty() || guess.output == "-") return std::nullopt;
  if (guess.output.empty()) {
    guess.output = std::filesystem::path(guess.source).filename().replace_extension(".o");
    guess.arguments.insert(guess.arguments.begin(), {"-o", bitcode});
  }
  nameDependencyFile(guess);
  for (const std::string_view flag : flagsForBitcode)
    guess.arguments.insert(guess.arguments.begin(), {"-Xclang", std::string(flag)});
  return guess;
}

// The job that the user's own command stands for, if the guess was right.
std::optional<ClangJob> confirm(const Guess& guess, std::vector<ClangJob> jobs,
                                const std::filesystem::path& bitcode) {
  if (jobs.size() != 1 || jobs[0].output() != bitcode || jobs[0].input() != guess.source) return std::nullopt;
  ClangJob& job = jobs[0];
  job.replaceValue("-o", guess.output);
  for (const std::string_view flag : flagsForBitcode) {
    if (!job.has(flag)) return std::nullopt;
    job.words.erase(std::ranges::find(job.words, flag));
  }
  const std::string folderName = bitcode.parent_path().filename();
  const auto leaks = [&](const std::string& word) { return word.find(folderName) != word.npos; };
  return std::ranges::any_of(job.words, leaks) ? std::nullopt : std::optional(std::move(job));
}

}  // namespace

std::optional<int> trySingleStart(const Invocation& invocation, const std::filesystem::path& folder) {
  const std::filesystem::path bitcode = folder / "guess.bc";
  const std::filesystem::path log = folder / "guessed-jobs";
  const std::optional<Guess> guess = guessFrom(invocation.arguments, bitcode);
  if (!guess) return std::nullopt;
  wrapping::Words command = invocation.clang;
  command.insert(command.end(), guess->arguments.begin(), guess->arguments.end());
  const wrapping::Captured frontEnd =
      wrapping::runCapturing(command, settingsForFrontEnd(settingsToLogJobs(log)));

  const std::optional<ClangJob> job = confirm(*guess, readJobs(log), bitcode);
  const std::optional<Request> request = job ? requestOf(*job) : std::nullopt;
  if (!request) return std::nullopt;
  int end = frontEnd.end;
  if (request->obstacle) {
    end = invocation.policy.allows(subjectOf(*job), *request->obstacle)
              ? wrapping::runProgram(invocation.command())
              : W_EXITCODE(1, 0);
  } else if (end != 0) {
    showOnStandardError(frontEnd.errors);
  } else {
    end = runBackEnd(*job, *request, bitcode, frontEnd.errors, invocation.policy,
                     [&] { return wrapping::runCapturing(invocation.command()); });
  }
  if (end != 0) removeOutputOf(*job);
  return wrapping::statusOfEnd(end);
}

}  // namespace usm::cc
