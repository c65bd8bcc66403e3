#include "driver/system/subprocess.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iterator>

#include "engine/support/error.h"

namespace usm {
namespace {

void lower(decltype(RLIMIT_AS) resource, rlim_t value) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0) return;
  limit.rlim_cur = std::min(limit.rlim_cur, value);
  setrlimit(resource, &limit);
}

[[noreturn]] void become(const char* path, char* const* words, const MemoryFile* log,
                         const Subprocess::Limits* limits) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (log != nullptr) {
    dup2(log->number(), STDOUT_FILENO);
    dup2(log->number(), STDERR_FILENO);
    setenv("LC_ALL", "C", 1);
  }
  if (limits != nullptr) {
    lower(RLIMIT_CORE, 0);
    lower(RLIMIT_CPU, limits->seconds);
    lower(RLIMIT_FSIZE, rlim_t{limits->mebibytes} << 20);
    lower(RLIMIT_AS, rlim_t{limits->mebibytes} << 20);
  }
  execvp(path != nullptr ? path : words[0], words);
  std::perror(words[0]);
  _exit(127);
}

}  // namespace

void failInSystem(std::string_view attempt) { fail({}, "cannot {}: {}", attempt, std::strerror(errno)); }

MemoryFile::MemoryFile(std::string_view contents) : file_(memfd_create("usm", 0)) {
  if (!file_ || ::write(number(), contents.data(), contents.size()) != std::ssize(contents)) {
    failInSystem("make a file in memory");
  }
}

std::string MemoryFile::contents() const {
  struct stat status{};
  if (fstat(number(), &status) != 0) failInSystem("read a file in memory");
  std::string bytes(static_cast<size_t>(status.st_size), '\0');
  if (pread(number(), bytes.data(), bytes.size(), 0) != status.st_size) failInSystem("read a file in memory");
  return bytes;
}

Subprocess::Subprocess(const std::vector<std::string>& command, const MemoryFile* log, const Limits* limits,
                       const char* path) {
  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  std::fflush(nullptr);  // so that what we have written comes first
  child_ = fork();
  if (child_ < 0) failInSystem("start " + command[0]);
  if (child_ == 0) become(path, words.data(), log, limits);
}

Subprocess::~Subprocess() {
  if (child_ == 0) return;
  kill(child_, SIGKILL);
  waitpid(child_, nullptr, 0);
}

int Subprocess::wait() {
  const pid_t child = std::exchange(child_, 0);
  int end = 0;
  while (waitpid(child, &end, 0) < 0) {
    if (errno != EINTR) failInSystem("wait for a program");
  }
  return end;
}

}  // namespace usm
