#pragma once

#include <functional>
#include <optional>
#include <string>

namespace usm::target_tests {

struct ChildResult {
  std::string answer;
  int status = 0;
};

struct ChildOutcome {
  std::optional<std::string> answer;  // none if the child exited in the middle of its work
  std::string output;                 // what went to standard output
  int status = 0;
  std::string accident;  // empty unless a signal or a limit ended the child
};

// Does `work` in a copy of this process, with empty standard input and limits on time and output.
// No other thread may be running.
ChildOutcome runInChild(const std::function<ChildResult()>& work, unsigned seconds);

}  // namespace usm::target_tests
