#pragma once

#include <cstddef>
#include <iosfwd>
#include <string>
#include <vector>

namespace usm::test {

struct ProcessOptions {
  std::string input;
  std::string directory = ".";
  unsigned seconds = 120;                  // then it gets SIGALRM
  size_t fileSizeLimit = size_t{1} << 30;  // for its output too; then it gets SIGXFSZ
};

struct ProcessResult {
  int status = 0;  // as in the shell: 128 plus the number of the signal that ended it
  std::string output;
  std::string errors;
};
std::ostream& operator<<(std::ostream& stream, const ProcessResult& result);

// The first word is a path, or a name to find on PATH. Throws if there is no such program.
ProcessResult runProcess(const std::vector<std::string>& command, const ProcessOptions& options = {});
ProcessResult runTool(std::vector<std::string> arguments, const ProcessOptions& options = {});

bool isInstalled(const std::string& program);

}  // namespace usm::test

// Ends the test, showing what the process wrote, unless its status is 0.
#define ASSERT_SUCCEEDS(...)                                      \
  do {                                                            \
    const ::usm::test::ProcessResult checkedResult = __VA_ARGS__; \
    ASSERT_EQ(checkedResult.status, 0) << checkedResult;          \
  } while (false)
