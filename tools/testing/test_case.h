#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "driver/source.h"
#include "tools/testing/expected_text.h"

// The cases of a YAML file, as docs/testing.md specifies them.
namespace usm::target_tests {

struct Call {
  std::string function;
  std::vector<std::string> arguments;
  std::vector<std::string> results;  // empty: not checked
};

struct ExpectedError {
  uint32_t line = 0;
  std::optional<uint32_t> column;
  std::string text;
};

struct TestCase {
  std::string name;
  std::string place;  // "file:line"
  std::string source;
  std::string language = "usm";
  std::string passes;
  std::vector<std::string> targets;         // empty: all
  std::map<std::string, std::string> cpus;  // by target; under "" for all
  std::string whyNotInterpreted;

  std::optional<ExpectedText> ssa;
  std::map<std::string, ExpectedText> assembly;  // by target
  std::vector<Call> calls;
  std::optional<std::string> output;
  std::optional<int> status;
  std::optional<ExpectedError> error;

  bool appliesTo(const std::string& target) const;
  std::string cpuFor(const std::string& target) const;  // empty if the case names none
  std::vector<std::string> namedTargets() const;        // in `targets`, `cpu` or `assembly`
  // The case for a target that is a copy of `original` under another name.
  TestCase forCopy(const std::string& original, const std::string& copy) const;
  bool runsCode() const { return !calls.empty() || output || status; }
};

Result<std::vector<TestCase>> readTestCases(const Source& file);

}  // namespace usm::target_tests
