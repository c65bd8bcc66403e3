#include "tools/testing/test_runner.h"

#include <fmt/format.h>

#include <algorithm>

#include "driver/errors.h"
#include "driver/foreign_call.h"
#include "driver/job.h"
#include "driver/system/toolchain.h"
#include "tools/interpreter/interpreter.h"
#include "tools/testing/child_process.h"
#include "tools/testing/executor.h"

namespace usm::target_tests {
namespace {

// Ends a case at the first expectation that it does not meet.
struct Unmet {
  std::string reason;
};

template <class... Arguments>
void expect(bool holds, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  if (!holds) throw Unmet{fmt::format(format, std::forward<Arguments>(arguments)...)};
}

template <class T>
T valueOf(Result<T> result) {
  if (!result) throw Unmet{result.error().text()};
  return std::move(*result);
}

// Empty if all is well.
template <class Checks>
std::string firstUnmet(Checks checks) {
  try {
    checks();
    return "";
  } catch (const Unmet& unmet) {
    return unmet.reason;
  }
}

std::string spell(const Pipeline::Step& step) {
  std::vector<std::string> options;
  for (const PassOption& option : step.options) options.push_back(option.name + "=" + option.value);
  return std::string(step.pass->name) + (options.empty() ? "" : fmt::format("({})", fmt::join(options, ",")));
}

// A NaN's sign is unspecified.
std::string withUnsignedNans(std::string results) {
  for (size_t at = 0; (at = results.find("-nan", at)) != std::string::npos;) results.erase(at, 1);
  return results;
}

// The expected results, spelt as an executor would spell them.
std::string canonicalResults(const Call& call, const Module& module) {
  const std::vector<Parameter>& types = module.symbols[module.find(call.function)].signature.results;
  const Signature echo{.results = types, .parameters = types};
  const ForeignCall converter(call.function, echo, {});
  try {
    return fmt::format("{}", fmt::join(converter.formatResults(converter.parseArguments(call.results)), " "));
  } catch (const WrongCall&) {
    throw Unmet{fmt::format("'{}' does not suit the result types of {}", fmt::join(call.results, " "),
                            call.function)};
  }
}

class CaseChecks {
 public:
  CaseChecks(const TestCase& test, Options options)
      : test_(test), source_(Source::fromText("source", test.source)), options_(std::move(options)) {
    options_.language = test.language;
    options_.passes = test.passes;
    options_.verify = true;
    for (const Call& call : test.calls) options_.keptSymbols.push_back(call.function);
    options_.printAfter.clear();
    options_.collectStatistics = false;
  }

  void checkCompilation() const {
    if (options_.optimizes) {
      if (!test_.error) valueOf(compile(source_, Product::Object, options_));
      return;
    }
    if (test_.error) return checkError(*test_.error);
    if (test_.ssa) checkText("ssa", *test_.ssa, Product::Ssa);
    valueOf(compile(source_, Product::Object, options_));
    const auto assembly = test_.assembly.find(options_.target);
    const bool isForThisCpu =
        assembly != test_.assembly.end() && options_.cpu == test_.cpuFor(options_.target);
    checkText("assembly", isForThisCpu ? assembly->second : ExpectedText(), Product::Assembly);
    checkRoundTrips();
  }

  void checkExecution(Executor execute, unsigned seconds) const {
    const Execution execution = execute(source_, options_, test_.calls, seconds);
    expect(execution.failure.empty(), "{}", execution.failure);
    checkResults(execution);
    expect(!test_.output || *test_.output == execution.output, "expected the output\n{}\nbut it is\n{}",
           test_.output.value_or(""), execution.output.substr(0, shownLimit));
    expect(execution.status == test_.status.value_or(0), "expected the status {}, but it is {}",
           test_.status.value_or(0), execution.status);
  }

  void checkInterpretation(unsigned seconds) const {
    if (options_.target != hostTarget() || !canInterpretOnHost() || !test_.whyNotInterpreted.empty()) return;
    const Job job(source_, Product::Input, options_);
    if (job.module.isa != job.module.portableIsa || job.pipeline.needsTarget()) return;
    const std::string failure = firstUnmet([&] { checkExecution(executeInterpreted, seconds); });
    expect(failure.empty(), "in the interpreter: {}", failure);
  }

 private:
  static constexpr size_t shownLimit = 8000;

  void checkError(const ExpectedError& wanted) const {
    const Result<ByteChain> product = compile(source_, Product::Object, options_);
    expect(!product, "expected an error, but the source compiles");
    const Diagnostic& error = product.error();
    expect(error.line == wanted.line && error.column == wanted.column.value_or(error.column) &&
               error.cause.find(wanted.text) != std::string::npos,
           "expected an error at {}{} with '{}', but it is\n{}", wanted.line,
           wanted.column ? fmt::format(":{}", *wanted.column) : "", wanted.text, error.text());
  }

  void checkText(std::string_view key, const ExpectedText& wanted, Product product) const {
    const std::string text = valueOf(compile(source_, product, options_)).str();
    const std::optional<std::string> mismatch = wanted.findMismatch(text);
    expect(!mismatch, "{}: {} in\n{}", key, mismatch.value_or(""), text.substr(0, shownLimit));
  }

  void checkRoundTrips() const {
    Options partial = options_;
    partial.passes.clear();
    checkRoundTrip("reading", partial);
    const Job job(source_, Product::Object, options_);
    const auto& steps = job.pipeline.steps();
    for (size_t i = 0; i < steps.size(); i += 1 + steps[i].nestedCount) {
      const Pipeline::Step& step = steps[i];
      partial.passes += (partial.passes.empty() ? "" : ",") + spell(step);
      checkRoundTrip(partial.passes, partial);
    }
  }

  void checkRoundTrip(std::string_view stage, Options options) const {
    const std::string text = valueOf(compile(source_, Product::Input, options)).str();
    options.language = "usm";
    options.passes.clear();
    const Result<ByteChain> again = compile(Source::fromText("printed", text), Product::Input, options);
    const std::optional<std::string> mismatch =
        again ? ExpectedText{significantLines(text)}.findMismatch(again->str()) : again.error().text();
    expect(!mismatch, "the text after {} does not read back the same: {}\n{}", stage, mismatch.value_or(""),
           text.substr(0, shownLimit));
    // A case's own passes may be what makes its source fit to compile.
    if (!test_.passes.empty()) return;
    const Result<ByteChain> object = compile(Source::fromText("printed", text), Product::Object, options);
    expect(static_cast<bool>(object), "the text after {} does not compile: {}", stage,
           object ? "" : object.error().text());
  }

  void checkResults(const Execution& execution) const {
    expect(execution.results.size() == test_.calls.size(),
           "the program exited, with status {}, during a call", execution.status);
    const Job job(source_, Product::Input, options_);
    for (size_t i = 0; i < test_.calls.size(); i++) {
      const Call& call = test_.calls[i];
      if (call.results.empty()) continue;
      expect(withUnsignedNans(canonicalResults(call, job.module)) == withUnsignedNans(execution.results[i]),
             "expected {}({}) to give {}, but it gives {}", call.function, fmt::join(call.arguments, ", "),
             fmt::join(call.results, " "), execution.results[i]);
    }
  }

  const TestCase& test_;
  const Source source_;
  Options options_;
};

Verdict verdictFor(std::string failure) {
  while (failure.ends_with('\n')) failure.pop_back();
  return {failure.empty() ? Verdict::Kind::Passed : Verdict::Kind::Failed, failure};
}

Verdict runAtOneLevel(const TestCase& test, const Options& options, unsigned seconds) {
  const Executor execute = executorFor(options);
  const CaseChecks checks(test, options);

  // A plugin under development is as likely to crash as the code that it makes.
  const ChildOutcome compiler =
      runInChild([&] { return ChildResult{firstUnmet([&] { checks.checkCompilation(); })}; }, seconds);
  if (!compiler.answer)
    return verdictFor("the compiler " + (compiler.accident.empty() ? "exited" : compiler.accident));
  if (!compiler.answer->empty() || !test.runsCode()) return verdictFor(*compiler.answer);

  if (execute == nullptr) return {Verdict::Kind::Skipped, CrossToolchain::of(options).whatIsMissing()};
  return verdictFor(firstUnmet([&] {
    checks.checkExecution(execute, seconds);
    checks.checkInterpretation(seconds);
  }));
}

}  // namespace

Verdict runTestCase(const TestCase& test, const Options& options, unsigned seconds) {
  Options level = options;
  if (const std::string cpu = test.cpuFor(options.target); !cpu.empty()) level.cpu = cpu;
  level.optimizes = false;
  Verdict verdict = runAtOneLevel(test, level, seconds);
  if (verdict.kind != Verdict::Kind::Passed) return verdict;
  level.optimizes = true;
  verdict = runAtOneLevel(test, level, seconds);
  if (verdict.kind == Verdict::Kind::Failed) verdict.reason.insert(0, "at -O2, ");
  return verdict;
}

}  // namespace usm::target_tests
