#include "tools/testing/executor.h"

#include <fmt/format.h>

#include <sstream>

#include "driver/errors.h"
#include "driver/job.h"
#include "driver/system/toolchain.h"
#include "engine/plugin/cpu_names.h"
#include "tools/emulation/emulation.h"
#include "tools/interpreter/interpreter.h"
#include "tools/testing/child_process.h"

namespace usm::target_tests {
namespace {

// The child answers with a line for each call, or with this and a message.
constexpr char failureMark = '!';

std::string lineFor(const std::vector<std::string>& results) {
  return fmt::format("{}\n", fmt::join(results, " "));
}

ChildResult endOf(const Result<int>& status, std::string answer = "") {
  return status ? ChildResult{std::move(answer), *status} : ChildResult{failureMark + status.error().text()};
}

ChildResult runOnHost(Result<Program> program, const Source& source, std::span<const Call> calls) {
  if (!program) return endOf(program.error());
  if (calls.empty()) return endOf(program->runMain({source.name()}));
  std::string answer;
  for (const Call& call : calls) {
    const Result<std::vector<std::string>> results = program->call(call.function, call.arguments);
    if (!results) return endOf(results.error());
    answer += lineFor(*results);
  }
  return {answer};
}

ChildResult runEmulated(const Source& source, const Options& options, std::span<const Call> calls) {
  if (calls.empty()) return endOf(emulateMain(source, options, {source.name()}));
  std::vector<EmulatedCall> requests;
  for (const Call& call : calls) requests.push_back({call.function, call.arguments});
  std::string answer;
  const Result<int> status =
      emulateCalls(source, options, requests,
                   [&](const std::vector<std::string>& results) { answer += lineFor(results); });
  return endOf(status, answer);
}

Execution executionOf(const ChildOutcome& child) {
  if (!child.accident.empty()) return {.failure = "the program " + child.accident};
  const std::string answer = child.answer.value_or("");
  if (answer.starts_with(failureMark)) return {.failure = answer.substr(1)};

  Execution execution{.output = child.output, .status = child.status};
  std::istringstream lines(answer);
  for (std::string line; std::getline(lines, line);) execution.results.push_back(line);
  return execution;
}

Execution executeOnHost(const Source& source, const Options& options, std::span<const Call> calls,
                        unsigned seconds) {
  // A test runs the code that a file would hold, and the same on every machine.
  Options own = options;
  if (own.cpu.empty() || own.cpu.starts_with('+') || own.cpu.starts_with('-'))
    own.cpu = fmt::format("{},{}", baselineCpu, own.cpu);
  const auto run = [&] {
    Result<Program> program = load(source, own);
    if (!program && program.error().needsAssembler) return runEmulated(source, own, calls);
    return runOnHost(std::move(program), source, calls);
  };
  return executionOf(runInChild(run, seconds));
}

bool suitsHost(const Options& options) {
  if (options.cpu.empty()) return true;
  const Source nothing = Source::fromText("a.usm", "");
  const Options wanted{.target = options.target, .cpu = options.cpu};
  const Result<std::string> lacking = catchErrors(
      nothing, [&] { return featuresLackedByHost(Job(nothing, Product::Object, wanted).machine()); });
  return !lacking || lacking->empty();  // a wrong name is reported when the code is compiled
}

}  // namespace

Execution executeEmulated(const Source& source, const Options& options, std::span<const Call> calls,
                          unsigned seconds) {
  return executionOf(runInChild([&] { return runEmulated(source, options, calls); }, seconds));
}

Execution executeInterpreted(const Source& source, const Options& options, std::span<const Call> calls,
                             unsigned seconds) {
  return executionOf(
      runInChild([&] { return runOnHost(interpret(source, options), source, calls); }, seconds));
}

Executor executorFor(const Options& options) {
  if (options.target == hostTarget() && !options.namesToolchain() && suitsHost(options)) return executeOnHost;
  return CrossToolchain::of(options).whatIsMissing().empty() ? executeEmulated : nullptr;
}

}  // namespace usm::target_tests
