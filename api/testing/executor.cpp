#include "api/testing/executor.h"

#include <fmt/format.h>

#include <sstream>

#include "api/testing/child_process.h"

namespace usm::target_tests {
namespace {

// The child answers with a line for each call, or with this and a message.
constexpr char failureMark = '!';

std::string makeCalls(Program& program, std::span<const Call> calls) {
  std::string answer;
  for (const Call& call : calls) {
    const Result<std::vector<std::string>> results = program.call(call.function, call.arguments);
    if (!results) return failureMark + results.error().text();
    answer += fmt::format("{}\n", fmt::join(*results, " "));
  }
  return answer;
}

Execution executeOnHost(const Source& source, const Options& options, std::span<const Call> calls,
                        unsigned seconds) {
  const ChildOutcome child = runInChild(
      [&]() -> ChildResult {
        Result<Program> program = load(source, options);
        if (!program) return {failureMark + program.error().text()};
        if (!calls.empty()) return {makeCalls(*program, calls)};
        const Result<int> status = program->runMain({source.name()});
        return status ? ChildResult{"", *status} : ChildResult{failureMark + status.error().text()};
      },
      seconds);
  if (!child.accident.empty()) return {.failure = "the program " + child.accident};
  const std::string answer = child.answer.value_or("");
  if (answer.starts_with(failureMark)) return {.failure = answer.substr(1)};

  Execution execution{.output = child.output, .status = child.status};
  std::istringstream lines(answer);
  for (std::string line; std::getline(lines, line);) execution.results.push_back(line);
  return execution;
}

}  // namespace

Executor executorFor(const std::string& target) { return target == hostTarget() ? executeOnHost : nullptr; }

}  // namespace usm::target_tests
