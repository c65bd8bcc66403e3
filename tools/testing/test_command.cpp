#include "tools/testing/test_command.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "driver/errors.h"
#include "driver/job.h"
#include "driver/system/toolchain.h"
#include "driver/targets.h"
#include "engine/plugin/target.h"
#include "tools/testing/test_runner.h"

namespace usm {
namespace {

using target_tests::TestCase, target_tests::Verdict;

// The targets to test, each with the one that it is a copy of, or else with itself.
using Targets = std::vector<std::pair<std::string, std::string>>;

Result<Targets> chooseTargets(const Options& options) {
  const Result<Catalog> catalog = listCatalog(options);
  if (!catalog) return catalog.error();
  return catchErrors(Source::fromText("", ""), [&] {
    if (catalog->targets.empty()) fail({}, "no target is installed");
    const std::unique_ptr<Registry> registry = newRegistry(options);
    Targets targets;
    for (const std::string& name : catalog->targets) {
      if (!options.target.empty() && options.target != name) continue;
      const std::string_view original = requireTarget(*registry, name).target->original;
      targets.emplace_back(name, original.empty() ? std::string_view(name) : original);
    }
    if (targets.empty()) {
      refuseCall("no plugin provides the target '{}'; the targets are {}", options.target,
                 fmt::join(catalog->targets, ", "));
    }
    // Whoever names the tools means the code to run.
    const std::string missing = options.namesToolchain() ? CrossToolchain::of(options).whatIsMissing() : "";
    if (!missing.empty()) fail({}, "{}", missing);
    return targets;
  });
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
  const Result<Targets> targets = chooseTargets(options);
  if (!targets) return targets.error();

  using enum Verdict::Kind;
  std::map<Verdict::Kind, size_t> counts;
  const auto record = [&](const TestCase& test, const std::string& target, const Verdict& verdict) {
    counts[verdict.kind]++;
    if (verdict.kind == Passed) return;
    report(fmt::format("{}: {}: {} [{}]: {}\n", test.place, verdict.kind == Failed ? "failed" : "skipped",
                       test.name, target, verdict.reason));
  };
  size_t inapplicableCount = 0;
  for (const TestCase& test : *tests) {
    Options forTarget = options;
    for (const auto& [target, original] : *targets) {
      forTarget.target = target;
      const TestCase adapted = test.forCopy(original, target);
      if (adapted.appliesTo(target)) {
        record(test, target, runTestCase(adapted, forTarget));
      } else {
        inapplicableCount++;
      }
    }
    if (!options.target.empty()) continue;
    for (const std::string& target : test.namedTargets()) {
      if (std::ranges::count(*targets, target, &Targets::value_type::first) == 0)
        record(test, target, {Skipped, "the target is not installed"});
    }
  }
  if (!options.target.empty() && inapplicableCount != 0)
    report(fmt::format("{} not applicable, being only for other targets\n", inapplicableCount));
  report(fmt::format("{} passed, {} failed, {} skipped\n", counts[Passed], counts[Failed], counts[Skipped]));
  return counts[Failed] == 0;
}

}  // namespace usm
