#include "tools/wrapping/processes.h"

#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>

#include "driver/system/subprocess.h"
#include "engine/support/error.h"
#include "tools/shared/console.h"

namespace usm::wrapping {
namespace {

struct Interrupt {
  int signal;
};

std::atomic<int> pendingSignal;
std::atomic<pid_t> runningChild;

void noteInterrupt(int signal) {
  const int error = errno;
  pendingSignal = signal;
  if (const pid_t child = runningChild) kill(child, signal);
  errno = error;
}

void catchInterrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
    if (std::signal(signal, noteInterrupt) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  // If it were ignored, no child could be waited for.
  std::signal(SIGCHLD, SIG_DFL);
}

// Otherwise a file of ours would get the number of a closed one, and be taken for it.
void openStandardStreams() {
  for (const int number : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(number, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
}

void watch(pid_t child) {
  runningChild = child;
  if (const int signal = pendingSignal) kill(child, signal);
}

std::vector<char*> pointersTo(const Words& words) {
  std::vector<char*> pointers;
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<char*> environmentWith(const Words& settings) {
  std::vector<char*> all = pointersTo(settings);
  for (char** entry = environ; *entry != nullptr; entry++) {
    const std::string_view text = *entry;
    const auto overrides = [&](const std::string& it) {
      return it.starts_with(text.substr(0, text.find('='))) && it.find('=') == text.find('=');
    };
    if (std::ranges::none_of(settings, overrides)) all.insert(all.end() - 1, *entry);
  }
  return all;
}

pid_t spawn(const Words& command, const Words& settings, int errors) {
  const std::vector<char*> words = pointersTo(command);
  const std::vector<char*> environment = environmentWith(settings);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (errors != STDERR_FILENO) posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  if (error != 0) failInSystem(fmt::format("run '{}'", command[0]));
  watch(child);
  return child;
}

bool openTerminal(int (&ends)[2]) {
  termios mode{};
  winsize size{};
  if (tcgetattr(STDERR_FILENO, &mode) != 0) return false;
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  cfmakeraw(&mode);
  if (openpty(&ends[0], &ends[1], nullptr, &mode, &size) != 0) return false;
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  return true;
}

}  // namespace

int runWrapper(std::string_view program, const std::function<int()>& work) {
  catchInterrupts();
  openStandardStreams();
  int status = 1;
  try {
    status = work();
  } catch (const Interrupt& interrupt) {
    pendingSignal = interrupt.signal;
  } catch (const std::exception& error) {
    showOnStandardError(Diagnostic{.file = std::string(program), .cause = error.what()}.text());
  }
  const int signal = pendingSignal;
  if (signal == 0) return status;
  const rlimit noCoreFile{0, 0};
  setrlimit(RLIMIT_CORE, &noCoreFile);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  return 128 + signal;
}

int waitFor(pid_t child) {
  watch(child);
  int end = 0;
  while (waitpid(child, &end, 0) < 0) {
    if (errno != EINTR) failInSystem("wait for a program");
  }
  runningChild = 0;
  if (const int signal = pendingSignal) throw Interrupt{signal};
  return end;
}

int statusOfEnd(int end) {
  if (WIFSIGNALED(end)) throw Interrupt{WTERMSIG(end)};
  return WEXITSTATUS(end);
}

int runProgram(const Words& command, const Words& settings) {
  return waitFor(spawn(command, settings, STDERR_FILENO));
}

Captured runCapturing(const Words& command, const Words& settings) {
  int ends[2];
  if (!openTerminal(ends) && pipe2(ends, O_CLOEXEC) != 0) failInSystem("make a pipe");
  const FileDescriptor reading(ends[0]);
  const pid_t child = spawn(command, settings, FileDescriptor(ends[1]).number());
  Captured captured;
  char block[16 * 1024];
  for (ssize_t count = 0; (count = read(reading.number(), block, sizeof block)) > 0;)
    captured.errors.append(block, static_cast<size_t>(count));
  captured.end = waitFor(child);
  return captured;
}

int runListening(const Words& command, const Words& settings,
                 const std::function<void(std::string_view)>& hear) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) failInSystem("make a pipe");
  const std::unique_ptr<FILE, int (*)(FILE*)> reading(fdopen(ends[0], "r"), std::fclose);
  const pid_t child = spawn(command, settings, FileDescriptor(ends[1]).number());
  std::string line;
  for (int c = 0; reading && (c = std::getc(reading.get())) != EOF;) {
    if ((line += static_cast<char>(c)).back() == '\n') hear(std::exchange(line, {}));
  }
  if (!line.empty()) hear(line);
  return waitFor(child);
}

// The GNU linkers translate their messages.
bool mayLackSymbols(const Captured& linker) {
  if (linker.end == 0 || !WIFEXITED(linker.end)) return false;
  for (const char* name : {"LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"}) {
    const std::string_view locale = environmentVariable(name);
    if (!locale.empty() && !locale.starts_with('C') && !locale.starts_with("en") && locale != "POSIX")
      return true;
  }
  return linker.errors.find("undefined") != std::string::npos;
}

// A signal restarts `read`, but not `poll`. The timeout is for one that comes just before the call.
std::string readStandardInput() {
  constexpr int milliseconds = 1000;
  std::string text;
  char block[16 * 1024];
  for (pollfd input{.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};;) {
    if (const int signal = pendingSignal) throw Interrupt{signal};
    if (poll(&input, 1, milliseconds) <= 0) continue;
    const ssize_t count = read(STDIN_FILENO, block, sizeof block);
    if (count < 0) failInSystem("read the standard input");
    if (count == 0) return text;
    text.append(block, static_cast<size_t>(count));
  }
}

void becomeProgram(const Words& command) {
  const std::vector<char*> words = pointersTo(command);
  if (const int signal = pendingSignal) throw Interrupt{signal};
  execvp(words[0], words.data());
  failInSystem(fmt::format("run '{}'", command[0]));
}

TemporaryFolder::TemporaryFolder() {
  for (const std::string_view parent : {environmentVariable("TMPDIR"), std::string_view("/tmp")}) {
    std::string name = fmt::format("{}/usm-XXXXXX", parent);
    if (parent.empty() || mkdtemp(name.data()) == nullptr) continue;
    path_ = std::filesystem::absolute(name);
    return;
  }
  failInSystem("make a temporary folder");
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code error;
  std::filesystem::remove_all(path_, error);
}

std::string_view environmentVariable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace usm::wrapping
