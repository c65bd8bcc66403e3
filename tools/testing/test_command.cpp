#include "tools/testing/test_command.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "tools/testing/test_runner.h"

namespace usm {
namespace {

using target_tests::TestCase, target_tests::Verdict;

Result<std::vector<std::string>> chooseTargets(const Options& options) {
  const Result<Catalog> catalog = listCatalog(options);
  if (!catalog) return catalog.error();
  const std::vector<std::string>& targets = catalog->targets;
  if (targets.empty()) return Diagnostic{.cause = "no target is installed"};
  if (options.target.empty()) return targets;
  if (std::ranges::find(targets, options.target) != targets.end()) return std::vector{options.target};
  return Diagnostic{.cause = fmt::format("no plugin provides the target '{}'; the targets are {}",
                                         options.target, fmt::join(targets, ", ")),
                    .isWrongCall = true};
}

Result<std::vector<TestCase>> readFiles(const std::vector<std::string>& paths) {
  std::vector<TestCase> all;
  for (const std::string& path : paths) {
    const Result<Source> file = Source::fromFile(path);
    if (!file) return file.error();
    const Result<std::vector<TestCase>> tests = target_tests::readTestCases(*file);
    if (!tests) return tests.error();
    all.insert(all.end(), tests->begin(), tests->end());
  }
  return all;
}

}  // namespace

Result<bool> runTestFiles(const std::vector<std::string>& paths, const Options& options,
                          const std::function<void(std::string_view)>& report) {
  const Result<std::vector<TestCase>> tests = readFiles(paths);
  if (!tests) return tests.error();
  const Result<std::vector<std::string>> targets = chooseTargets(options);
  if (!targets) return targets.error();

  using enum Verdict::Kind;
  std::map<Verdict::Kind, size_t> counts;
  const auto record = [&](const TestCase& test, const std::string& target, const Verdict& verdict) {
    counts[verdict.kind]++;
    if (verdict.kind == Passed) return;
    report(fmt::format("{}: {}: {} [{}]: {}\n", test.place, verdict.kind == Failed ? "failed" : "skipped",
                       test.name, target, verdict.reason));
  };
  for (const TestCase& test : *tests) {
    Options forTarget = options;
    for (const std::string& target : *targets) {
      forTarget.target = target;
      if (test.appliesTo(target)) record(test, target, runTestCase(test, forTarget));
    }
    if (!options.target.empty()) continue;
    for (const std::string& target : test.namedTargets()) {
      if (std::ranges::find(*targets, target) != targets->end()) continue;
      record(test, target, {Skipped, "the target is not installed"});
    }
  }
  report(fmt::format("{} passed, {} failed, {} skipped\n", counts[Passed], counts[Failed], counts[Skipped]));
  return counts[Failed] == 0;
}

}  // namespace usm
