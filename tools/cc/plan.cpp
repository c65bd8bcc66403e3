// With -fdriver-only, clang's driver checks the command line and logs its jobs, but runs none. That is -###,
// except that the jobs stay apart from the driver's messages. We then take the driver's place.
#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <map>
#include <set>

#include "tools/cc/back_end.h"
#include "tools/cc/invocation.h"
#include "tools/cc/link_job.h"
#include "tools/shared/console.h"

namespace usm::cc {
namespace {

constexpr std::string_view planningFlag = "-fdriver-only";

void eraseFirst(std::string& text, std::string_view part) {
  if (const size_t at = text.find(part); at != text.npos) text.erase(at, part.size());
}

class Plan {
 public:
  Plan(const Invocation& invocation, std::filesystem::path folder)
      : invocation_(invocation), folder_(std::move(folder)) {}

  int run() {
    wrapping::Words settings = settingsToLogJobs(folder_ / "jobs");
    // So the files between the jobs get names that nobody else can take.
    settings.push_back("TMPDIR=" + folder_.string());
    // What the driver prints on standard output, as for --version, it will print again.
    wrapping::Captured driver = runWithoutOutput(invocation_.command({std::string(planningFlag)}), settings);
    jobs_ = readJobs(folder_ / "jobs");
    if (driver.end != 0 && driver.errors.find(fmt::format("'{}'", planningFlag)) != driver.errors.npos &&
        !invocation_.policy.allows("this command", {invocation_.clang[0] + " is too old"}))
      return 1;
    if (driver.end != 0 || jobs_.empty())
      return wrapping::statusOfEnd(wrapping::runProgram(invocation_.command()));

    showMessagesOfDriver(std::move(driver.errors));
    hideTracesOfPlanning();
    return runJobs();
  }

 private:
  // For -v it has listed all the jobs. Each is to be shown as it starts.
  void showMessagesOfDriver(std::string messages) {
    const size_t size = messages.size();
    for (const ClangJob& job : jobs_) eraseFirst(messages, lineOf(job, true));
    isVerbose_ = messages.size() != size;
    showOnStandardError(messages);
  }

  // A linker may record the name of an object, so the random part of each has to go.
  void hideTracesOfPlanning() {
    std::map<std::string, std::string> newNames;
    for (ClangJob& job : jobs_) {
      if (const std::filesystem::path output = job.output(); output.parent_path() == folder_) {
        const std::string stem = output.stem();
        newNames[output] = folder_ / fmt::format("{}-{}{}", stem.substr(0, stem.rfind('-')), newNames.size(),
                                                 output.extension().string());
      }
      for (std::string& word : job.words) {
        if (const auto found = newNames.find(word); found != newNames.end()) word = found->second;
      }
      for (const std::string_view flag : {"-dwarf-debug-flags", "-record-command-line"}) {
        std::string recorded = job.valueOf(flag);
        eraseFirst(recorded, fmt::format(" {}", planningFlag));
        job.replaceValue(flag, std::move(recorded));
      }
    }
  }

  // As with clang, a failure stops only the jobs that need its output.
  int runJobs() {
    int firstFailure = 0;
    std::set<std::string> missing;
    for (const ClangJob& job : jobs_) {
      if (std::ranges::none_of(job.words, [&](const std::string& word) { return missing.contains(word); })) {
        if (isVerbose_) showOnStandardError(lineOf(job, false));
        const int status = runJob(job);
        if (status == 0) continue;
        if (firstFailure == 0) firstFailure = status;
        removeOutputOf(job);
      }
      if (const std::string output = job.output(); !output.empty() && output != "-") missing.insert(output);
    }
    return firstFailure;
  }

  int runJob(const ClangJob& job) {
    if (job.isLinker()) return statusOfJob(job, runLinker(job, ours_, invocation_, folder_));
    const auto feedsIt = [&](const ClangJob& earlier) { return job.has(earlier.output()); };
    if (std::ranges::any_of(ours_.llvmsJobs, feedsIt)) ours_.llvmsJobs.push_back(job);
    std::optional<Request> request = requestOf(job);
    if (!request) return runUnchanged(job);
    if (!request->obstacle) request->obstacle = obstacleForIr(job);
    if (!request->obstacle) return compile(job, *request);
    return invocation_.policy.allows(subjectOf(job), *request->obstacle) ? runUnchanged(job) : 1;
  }

  // The flags that choose the machine get into the bitcode only through the front end.
  std::optional<wrapping::Obstacle> obstacleForIr(const ClangJob& job) const {
    const auto makesIt = [&](const ClangJob& other) { return other.output() == job.input(); };
    if (job.valueOf("-x") != "ir" || std::ranges::any_of(jobs_, makesIt)) return std::nullopt;
    for (const std::string& argument : invocation_.arguments) {
      if (argument.starts_with("-m") || argument.starts_with("-ffixed-") || argument.starts_with('@'))
        return wrapping::Obstacle{fmt::format("only LLVM applies {} to IR", argument)};
    }
    return std::nullopt;
  }

  int compile(const ClangJob& job, const Request& request) {
    const std::filesystem::path bitcode = folder_ / fmt::format("front-end-{}.bc", ours_.llvmsJobs.size());
    ClangJob frontEnd = job;
    frontEnd.replaceValue("-o", bitcode);
    frontEnd.words.insert(frontEnd.words.end(), std::begin(flagsForBitcode), std::end(flagsForBitcode));
    const wrapping::Captured result =
        wrapping::runCapturing(commandOf(frontEnd, folder_), settingsForFrontEnd());
    if (result.end != 0) {
      showOnStandardError(result.errors);
      return statusOfJob(job, result.end);
    }
    ClangJob backEnd = job;
    backEnd.replaceValue("-x", "ir");
    backEnd.words.back() = bitcode;
    bool isOurs = true;
    const auto runLlvm = [&] {
      isOurs = false;
      if (!isStream(job.input())) return wrapping::runCapturing(commandOf(job, folder_));
      wrapping::Captured rest = wrapping::runCapturing(commandOf(backEnd, folder_));
      rest.errors.insert(0, result.errors);
      return rest;
    };
    const int end = runBackEnd(job, request, bitcode, result.errors, invocation_.policy, runLlvm);
    if (isOurs) {
      ours_.sources += fmt::format("{}{}", ours_.sources.empty() ? "" : ", ", subjectOf(job));
      ours_.llvmsJobs.push_back(std::move(backEnd));
    }
    return statusOfJob(job, end);
  }

  int runUnchanged(const ClangJob& job) const {
    return statusOfJob(job, wrapping::runProgram(commandOf(job, folder_)));
  }

  // With the driver's words for a failure. Its own compiler and assembler have said enough.
  int statusOfJob(const ClangJob& job, int end) const {
    if (end == 0 || (WIFSIGNALED(end) && WTERMSIG(end) == SIGPIPE)) return wrapping::statusOfEnd(end);
    const bool isOwn = job.isCompiler() || job.has("-cc1as");
    if (isOwn && WIFEXITED(end) && WEXITSTATUS(end) == 1) return 1;
    const auto complain = [&](const std::string& text) {
      showOnStandardError(fmt::format("{}: error: {}\n",
                                      std::filesystem::path(invocation_.clang[0]).filename().string(), text));
    };
    const std::string_view tool = isOwn                          ? "clang frontend"
                                  : job.words[0].ends_with("as") ? "assembler"
                                                                 : "linker";
    if (WIFSIGNALED(end)) {
      complain(fmt::format("unable to execute command: {}", strsignal(WTERMSIG(end))));
      complain(fmt::format("{} command failed due to signal (use -v to see invocation)", tool));
      return 1;
    }
    complain(fmt::format("{} command failed with exit code {} (use -v to see invocation)", tool,
                         WEXITSTATUS(end)));
    return WEXITSTATUS(end);
  }

  const Invocation& invocation_;
  std::filesystem::path folder_;
  std::vector<ClangJob> jobs_;
  OurObjects ours_;
  bool isVerbose_ = false;
};

}  // namespace

int runPlan(const Invocation& invocation, const std::filesystem::path& folder) {
  return Plan(invocation, folder).run();
}

}  // namespace usm::cc
