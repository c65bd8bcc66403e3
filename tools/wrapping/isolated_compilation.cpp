#include "tools/wrapping/isolated_compilation.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "driver/errors.h"
#include "driver/system/output_file.h"
#include "driver/system/subprocess.h"
#include "tools/shared/console.h"
#include "tools/shared/heap.h"
#include "tools/wrapping/job_slots.h"
#include "tools/wrapping/processes.h"

namespace usm::wrapping {
namespace {

// The child's statuses. With these two, its standard error holds the cause.
constexpr int refusedStatus = 3;
constexpr int faultStatus = 4;

// Of processor time: about a hundred times what a compilation takes.
constexpr rlim_t baseSeconds = 60;
constexpr size_t bitcodeBytesPerSecond = 16 * 1024;

void limitChild(size_t bitcodeSize) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    if (std::signal(signal, SIG_DFL) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  const rlimit noCoreFile{0, 0};
  setrlimit(RLIMIT_CORE, &noCoreFile);
  rlimit time{};
  if (getrlimit(RLIMIT_CPU, &time) != 0) return;
  time.rlim_cur = std::min<rlim_t>(time.rlim_cur, baseSeconds + bitcodeSize / bitcodeBytesPerSecond);
  setrlimit(RLIMIT_CPU, &time);
}

[[noreturn]] void endWith(const Diagnostic& error) {
  showOnStandardError(error.cause);
  _exit(error.cause.starts_with("internal error") || error.cause == outOfMemory ? faultStatus
                                                                                : refusedStatus);
}

// An exception ends the child here, before it can unwind into its copy of the caller.
[[noreturn]] void compileAsChild(const Source& bitcode, Product product, Options& options,
                                 const MemoryFile& output, const MemoryFile& log) noexcept {
  limitChild(bitcode.text().size());
  dup2(log.number(), STDERR_FILENO);
  dup2(output.number(), STDOUT_FILENO);
  tuneHeapForOneJob(options.optimizes);
  std::string warnings;
  options.report = [&](std::string_view text) { warnings += text; };
  const Result<ByteChain> bytes = compile(bitcode, product, options);
  if (!bytes) endWith(bytes.error());
  if (const std::optional<Diagnostic> error = writeOutput("-", *bytes)) endWith(*error);
  showOnStandardError(warnings);
  _exit(0);
}

Obstacle obstacleOf(int end, const std::string& log) {
  if (WIFEXITED(end) && WEXITSTATUS(end) == refusedStatus) return {log};
  if (WIFEXITED(end) && WEXITSTATUS(end) == faultStatus) return {log, true};
  const std::string how =
      WIFSIGNALED(end) ? strsignal(WTERMSIG(end)) : fmt::format("exit status {}", WEXITSTATUS(end));
  const std::string firstLine = log.substr(0, log.find('\n'));
  return {fmt::format("internal error: {}{}{}", how, firstLine.empty() ? "" : ": ", firstLine), true};
}

}  // namespace

Attempt compileInIsolation(const Source& bitcode, Product product, Options options) {
  const JobSlots slots(bitcode.text().size());
  options.threads = slots.count();
  try {
    const MemoryFile output;
    const MemoryFile log;
    const pid_t child = fork();
    if (child < 0) failInSystem("start a process");
    if (child == 0) compileAsChild(bitcode, product, options, output, log);
    if (const int end = waitFor(child); end != 0) return {.obstacle = obstacleOf(end, log.contents())};
    return {.product = output.contents(), .warnings = log.contents()};
  } catch (const std::exception& error) {
    return {.obstacle = Obstacle{error.what()}};
  }
}

}  // namespace usm::wrapping
