#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

// How a wrapper, which stands in for another compiler in a build, runs programs and ends.
// The `end` of a process is what waitpid tells of it.
namespace usm::wrapping {

using Words = std::vector<std::string>;

// The body of `main`. An interrupt is passed on to the running child and unwinds `work`, so that destructors
// clean up, and only then ends the process. An exception becomes an error message and the status 1.
int runWrapper(std::string_view program, const std::function<int()>& work);

// Waits for a child. There may be only one at a time.
int waitFor(pid_t child);

// Gives the child's exit status. If a signal ended the child, it unwinds, and the same signal ends us.
int statusOfEnd(int end);

// Runs a program, found on PATH, with no shell. `settings` are NAME=VALUE, and override our environment.
int runProgram(const Words& command, const Words& settings = {});

struct Captured {
  int end = 0;
  std::string errors;
};

// Likewise, but keeps what it writes to standard error. That is a terminal if ours is, so it has its colours.
Captured runCapturing(const Words& command, const Words& settings = {});

// Like runProgram, but hands over each line of its standard error, with the line break, as it comes.
int runListening(const Words& command, const Words& settings,
                 const std::function<void(std::string_view)>& hear);

// Whether a linker may have failed for undefined symbols.
bool mayLackSymbols(const Captured& linker);

// All of it. An interrupt ends the wait.
std::string readStandardInput();

[[noreturn]] void becomeProgram(const Words& command);

// A new folder in TMPDIR that only this user can enter. It is removed with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// Empty if it is not set.
std::string_view environmentVariable(const char* name);

}  // namespace usm::wrapping
