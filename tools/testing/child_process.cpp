#include "tools/testing/child_process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <memory>

namespace usm::target_tests {
namespace {

constexpr rlim_t outputLimit = rlim_t{64} << 20;
// Follows a complete answer, which may itself be empty.
constexpr char endOfAnswer = '.';

struct CloseFile {
  void operator()(FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<FILE, CloseFile>;

std::string contentsOf(const File& file) {
  std::fseek(file.get(), 0, SEEK_END);
  std::string contents(std::ftell(file.get()), '\0');
  std::rewind(file.get());
  contents.resize(std::fread(contents.data(), 1, contents.size(), file.get()));
  return contents;
}

// An exception ends the child here, before it can unwind into its copy of the caller.
[[noreturn]] void beChild(const std::function<ChildResult()>& work, unsigned seconds, FILE* output,
                          FILE* answerFile) noexcept {
  const rlimit fileSize{outputLimit, outputLimit};
  const rlimit noCoreFile{0, 0};
  setrlimit(RLIMIT_FSIZE, &fileSize);
  setrlimit(RLIMIT_CORE, &noCoreFile);
  alarm(seconds);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  dup2(fileno(output), STDOUT_FILENO);

  const ChildResult result = work();
  const std::string answer = result.answer + endOfAnswer;
  std::fwrite(answer.data(), 1, answer.size(), answerFile);
  std::fflush(nullptr);
  _exit(result.status);
}

std::string describeSignal(int signal, unsigned seconds) {
  if (signal == SIGALRM) return fmt::format("did not end within {} s", seconds);
  if (signal == SIGXFSZ) return fmt::format("wrote more than {} MiB", outputLimit >> 20);
  return fmt::format("crashed: {}", strsignal(signal));
}

ChildOutcome systemFailure() {
  return {.accident = fmt::format("could not be run: {}", std::strerror(errno))};
}

}  // namespace

ChildOutcome runInChild(const std::function<ChildResult()>& work, unsigned seconds) {
  const File output(std::tmpfile());
  const File answerFile(std::tmpfile());
  if (!output || !answerFile) return systemFailure();

  std::fflush(nullptr);  // or the child would write what is waiting in the buffers again
  const pid_t child = fork();
  if (child < 0) return systemFailure();
  if (child == 0) beChild(work, seconds, output.get(), answerFile.get());

  int end = 0;
  while (waitpid(child, &end, 0) < 0) {
    if (errno != EINTR) return systemFailure();
  }
  if (WIFSIGNALED(end)) return {.accident = describeSignal(WTERMSIG(end), seconds)};
  ChildOutcome outcome{.output = contentsOf(output), .status = WEXITSTATUS(end)};
  if (const std::string answer = contentsOf(answerFile); answer.ends_with(endOfAnswer)) {
    outcome.answer = answer.substr(0, answer.size() - 1);
  }
  return outcome;
}

}  // namespace usm::target_tests
