// Each kind of expectation must be able to fail, and a faulty file must be refused.
#include "tools/testing/test_runner.h"

#include <gmock/gmock.h>

#include "tests/support/files.h"
#include "tests/support/process.h"

namespace usm::test {
namespace {

using target_tests::Verdict;
using testing::EndsWith, testing::HasSubstr, testing::StartsWith;

std::string errorOf(const std::string& yaml) {
  const auto tests = target_tests::readTestCases(Source::fromText("t.yaml", yaml));
  return tests ? "no error" : tests.error().text();
}

TEST(TestFile, FaultsAreLocated) {
  const std::string start = "- name: a\n  source: b\n";
  for (const auto& [yaml, message] : std::initializer_list<std::pair<std::string, std::string>>{
           {"", "1:1: error: expected a list of cases"},
           {",", "1:1: error: expected a list of cases"},
           {"name: a", "1:1: error: expected a list of cases"},
           {"- a", "1:3: error: expected a case"},
           {"- {name: a, status: 0}", "1:3: error: a case needs the key 'source'"},
           {start, "1:3: error: this case expects nothing"},
           {start + "  ouput: c", "3:3: error: unknown key 'ouput'"},
           {"\uFEFF- name: \u00E9\r\n  source: b\r\n  ouput: c", "3:3: error: unknown key 'ouput'"},
           {start + "  name: c", "3:3: error: the key 'name' is repeated"},
           {start + "  output:", "3:3: error: the key 'output' has no value"},
           {start + "  status: 256", "3:11: error: expected an integer from 0 to 255"},
           {start + "  calls: []", "3:10: error: this list may not be empty"},
           {start + "  calls: [{function: f, reslt: 1}]", "3:25: error: unknown key 'reslt'"},
           {start + "  ssa: {}", "3:8: error: expected a text"},
           {start + "  ssa: {lines: ['']}", "3:17: error: expected one line"},
           {start + "  assembly: {lines: [ret]}", "3:14: error: expected a map from targets to texts"},
           {start + "  targets: [x]\n  assembly: {y: ret}", "4:13: error: 'y' is not among the targets"},
           {start + "  status: 0\n  error: {line: 1, text: c}", "1:3: error: a case that expects an error"},
           {start + "  status: 0\n  calls: [{function: f}]", "1:3: error: 'status' is that of main"},
           {start + "  status: 0\n" + start + "  status: 0", "4:3: error: another case is named 'a'"},
           {start + "  status: 0\n---\n- a", "4:1: error: nothing may follow"},
           {start + "  output: \"\\q\"", "3:14: error: malformed YAML"},
       }) {
    EXPECT_THAT(errorOf(yaml), StartsWith("t.yaml:" + message)) << yaml;
  }
  EXPECT_THAT(errorOf(std::string(100000, '[')), HasSubstr("nest at most 64 deep"));
}

TEST(TestFile, AliasesWorkUpToALimit) {
  const auto repeat = [](const std::string& text, int count) {
    std::string all;
    while (count-- > 0) all += text;
    return all;
  };
  const auto file = [&](int count) {
    return "- name: a\n  source: b\n  calls: [&c {function: f, arguments: [1" + repeat(", 1", count) + "]}" +
           repeat(", *c", count) + "]\n";
  };
  EXPECT_EQ(errorOf(file(20)), "no error");
  EXPECT_THAT(errorOf(file(2000)), HasSubstr("aliases may repeat at most 64 MiB"));
  EXPECT_THAT(errorOf("&a [*a]"), HasSubstr("inside what it names"));
}

const std::string subject = R"(
- name: subject
  source: |
    func $8 @negate $8 %x {
        %x = neg %x
        ret %x
    }
    func $f32 $f64 @divide $f64 %x $f64 %y {
        %x = div %x %y
        $f32 %short = ftrunc %x
        ret %short %x
    }
    func @crash {
        trap
    }
    func @hang {
    .loop
        j .loop
    }
    func @quit {
        term
    }
    func $32 @main {
        put $8 #7
        ret $32 #3
    }
)";

// Empty if the case passes.
std::string failureOf(const std::string& yaml, unsigned seconds = 60) {
  const auto tests = target_tests::readTestCases(Source::fromText("t.yaml", yaml));
  if (!tests) throw std::runtime_error(tests.error().text());
  const Verdict verdict = runTestCase(tests->at(0), {.target = std::string(hostTarget())}, seconds);
  EXPECT_EQ(verdict.kind, verdict.reason.empty() ? Verdict::Kind::Passed : Verdict::Kind::Failed);
  return verdict.reason;
}

TEST(TestRunner, PassesWhatHolds) {
  for (const std::string expectation : {
           "ssa: {lines: ['$8  %x_0 = neg', ret], absent: [phi]}",
           "calls: [{function: negate, arguments: [1], result: 0xFF}, {function: negate, arguments: [255], "
           "result: 1}]",
           "calls: [{function: divide, arguments: [1, 10], result: [0.1, 1e-1]}]",
           "calls: [{function: divide, arguments: [0, 0], result: [nan, nan]}]",
           "calls: [{function: main}, {function: main}]\n  output: \"7\\n7\\n\"",
           "status: 3",
       }) {
    EXPECT_EQ(failureOf(subject + "  " + expectation), "") << expectation;
  }
}

TEST(TestRunner, FailsWhatDoesNot) {
  for (const auto& [expectation, reason] : std::initializer_list<std::pair<std::string, std::string>>{
           {"ssa: 'func $8 @negate $8 %x {'", "ssa: expected the end"},
           {"ssa: {lines: [term, trap]}", "no line after 'term' contains 'trap'"},
           {"ssa: {absent: [trap]}", "'trap' should be absent"},
           {"assembly: {" + std::string(hostTarget()) + ": {lines: [nonsense]}}", "assembly: no line"},
           {"calls: [{function: negate, arguments: [1], result: 1}]", "negate(1) to give 1, but it gives -1"},
           {"calls: [{function: negate, arguments: [1], result: 511}]", "does not suit"},
           {"calls: [{function: negate}]", "takes 1 argument"},
           {"calls: [{function: divide, arguments: [0, -1], result: [0, 0]}]", "but it gives -0 -0"},
           {"calls: [{function: absent}]", "no function named 'absent'"},
           {"calls: [{function: crash}]", "the program crashed"},
           {"calls: [{function: quit}]", "exited, with status 0"},
           {"output: \"8\\n\"\n  status: 3", "expected the output"},
           {"output: \"7\\n\"", "expected the status 0, but it is 3"},
           {"error: {line: 1, text: a}", "the source compiles"},
           {"passes: nonsense\n  status: 3", "nonsense"},
       }) {
    EXPECT_THAT(failureOf(subject + "  " + expectation), HasSubstr(reason)) << expectation;
  }
}

TEST(TestRunner, StopsAProgramThatHangs) {
  EXPECT_THAT(failureOf(subject + "  calls: [{function: hang}]", 1), HasSubstr("did not end"));
}

TEST(TestRunner, ChecksEachPartOfAnError) {
  const std::string faulty = "- name: a\n  source: \"func @f {\\n  j .nowhere\\n}\\n\"\n  error: ";
  EXPECT_EQ(failureOf(faulty + "{line: 2, column: 5, text: unknown label}"), "");
  EXPECT_EQ(failureOf(faulty + "{line: 2, text: nowhere}"), "");
  for (const char* wrong :
       {"{line: 1, text: label}", "{line: 2, column: 4, text: label}", "{line: 2, text: type}"}) {
    EXPECT_THAT(failureOf(faulty + wrong), HasSubstr("but it is\nsource:2:5: error")) << wrong;
  }
}

TEST(TestCommand, ReportsFailuresAndTotals) {
  const TemporaryFolder folder;
  const std::string host(hostTarget());
  const std::string good = folder.write("good.yaml", subject + "  status: 3");
  const std::string bad = folder.write("bad.yaml", subject + "  calls: [{function: crash}]");

  const ProcessResult passing = runTool({"--test", "-t", host, good});
  EXPECT_EQ(passing.status, 0) << passing;
  EXPECT_EQ(passing.output, "1 passed, 0 failed, 0 skipped\n");

  const ProcessResult failing = runTool({"--test", "-t", host, bad, good});
  EXPECT_EQ(failing.status, 1) << failing;
  EXPECT_THAT(failing.output, StartsWith(bad + ":2: failed: subject [" + host + "]: the program crashed"));
  EXPECT_THAT(failing.output, EndsWith("1 passed, 1 failed, 0 skipped\n"));
}

TEST(TestCommand, SkipsATargetThatIsNotInstalledUnlessAskedForIt) {
  const TemporaryFolder folder;
  const std::string file = folder.write("t.yaml", subject + "  targets: [vax]\n  status: 3");
  const ProcessResult skipping = runTool({"--test", file});
  EXPECT_EQ(skipping.status, 0) << skipping;
  EXPECT_THAT(skipping.output,
              EndsWith("[vax]: the target is not installed\n0 passed, 0 failed, 1 skipped\n"));

  const ProcessResult asking = runTool({"--test", "-t", "vax", file});
  EXPECT_EQ(asking.status, 2) << asking;
  EXPECT_THAT(asking.errors, HasSubstr("'vax'"));
}

TEST(TestCommand, RunsNothingIfAFileIsAtFault) {
  const TemporaryFolder folder;
  const std::string good = folder.write("good.yaml", subject + "  status: 3");
  for (const std::string& faulty : {folder.write("faulty.yaml", subject), folder.pathOf("missing.yaml")}) {
    const ProcessResult result = runTool({"--test", good, faulty});
    EXPECT_EQ(result.status, 1) << result;
    EXPECT_THAT(result.errors, HasSubstr(faulty));
    EXPECT_EQ(result.output, "");
  }
}

}  // namespace
}  // namespace usm::test
