#include "tools/shared/console.h"

#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <thread>

#include "driver/system/output_file.h"

namespace usm {
namespace {

UnfinishedFile unfinished;

void endByInterrupt(int signal) {
  constexpr std::string_view message = "usm-ssa: error: interrupted\n";
  if (const char* const path = unfinished) unlink(path);
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
  // So that the shell sees the cause.
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void showOnStandardError(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

int statusOf(const Diagnostic& error) {
  showOnStandardError(error.text());
  return error.isWrongCall ? 2 : 1;
}

// Ignoring these signals turns them into errors with a message. A program that is run keeps them.
int deliver(const std::string& path, const ByteChain& bytes) {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  const std::optional<Diagnostic> error = writeOutput(path, bytes, &unfinished);
  return error ? statusOf(*error) : 0;
}

int print(std::string text) {
  ByteChain bytes;
  bytes.adopt(std::move(text));
  return deliver("-", bytes);
}

int protectInput(const std::string& output, const std::string& input) {
  if (!wouldOverwriteInput(output, input)) return 0;
  return statusOf(
      {.cause = fmt::format("the output would overwrite the input, '{}'", input), .isWrongCall = true});
}

void reportInterrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, endByInterrupt) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

unsigned coreCount() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return std::thread::hardware_concurrency();
  return static_cast<unsigned>(CPU_COUNT(&cores));
}

}  // namespace usm
