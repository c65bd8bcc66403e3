#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

#include "engine/support/file_descriptor.h"

namespace usm {

// Fails with what errno says.
[[noreturn]] void failInSystem(std::string_view attempt);

// A file that subprocesses inherit and that is in no folder, so that nothing is left behind however we end.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view contents = {});

  int number() const { return file_.number(); }
  std::string path() const { return "/proc/self/fd/" + std::to_string(number()); }
  std::string contents() const;

 private:
  FileDescriptor file_;
};

// A program, found on PATH and started with no shell. It does not outlive this object or this process.
class Subprocess {
 public:
  struct Limits {
    unsigned mebibytes;  // of memory, and of each file
    unsigned seconds;    // of processor time
  };

  // With a log, the program writes its output and its untranslated messages there. With a path, the command's
  // first word is only its name.
  explicit Subprocess(const std::vector<std::string>& command, const MemoryFile* log = nullptr,
                      const Limits* limits = nullptr, const char* path = nullptr);
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;
  ~Subprocess();

  // How it ended, as waitpid tells it.
  int wait();

 private:
  pid_t child_ = 0;
};

}  // namespace usm
