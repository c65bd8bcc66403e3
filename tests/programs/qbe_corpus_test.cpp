// QBE's own tests, and five real C programs as QBE IL, along each road from text to running code.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <optional>
#include <sstream>

#include "driver/driver.h"
#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/targets.h"
#include "tools/interpreter/interpreter.h"

namespace usm::test {
namespace {

enum class Road { Object, Assembly, Memory, Interpreter };

struct Trial {
  std::string name;
  std::string target;
  Road road;
  std::string level = "-O0";

  bool isInProcess() const { return road == Road::Memory || road == Road::Interpreter; }
};

void PrintTo(const Trial& trial, std::ostream* stream) {
  constexpr std::array roads{"object", "assembly", "memory", "interpreter"};
  *stream << testName(
      fmt::format("{}_{}_{}{}", trial.name, trial.target, roads.at(int(trial.road)), trial.level));
}

// The text between "# >>> NAME" and "# <<<", without the marks that make it a comment.
std::optional<std::string> sectionOf(const std::string& text, const std::string& name) {
  std::optional<std::string> section;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (!section) {
      if (line.starts_with("# >>> " + name)) section.emplace();
      continue;
    }
    if (line.starts_with("# <<<")) break;
    if (line.starts_with("# ")) line.erase(0, 2);
    if (line.ends_with('#')) line.pop_back();
    *section += line + "\n";
  }
  return section;
}

std::vector<Trial> trialsOf(const std::vector<std::string>& names) {
  std::vector<Trial> trials;
  for (const std::string& target : builtTargets()) {
    for (const std::string& name : names) {
      for (const char* level : {"-O0", "-O2"}) {
        trials.push_back({name, target, Road::Object, level});
        trials.push_back({name, target, Road::Assembly, level});
        if (target == hostTarget()) trials.push_back({name, target, Road::Memory, level});
      }
    }
  }
  return trials;
}

std::vector<Trial> corpusTrials() {
  if (!hasSharedFolder()) return trialsOf({"corpus"});
  std::vector<Trial> trials = trialsOf(filesBelow(sharedPath("corpus/qbe"), ".ssa"));
  for (const Trial& trial : std::vector(trials)) {
    if (trial.road == Road::Memory && canInterpretOnHost())
      trials.push_back({trial.name, trial.target, Road::Interpreter, trial.level});
  }
  std::erase_if(trials, [](const Trial& trial) {
    if (trial.name == "dark.ssa" && trial.target != "x86_64") return true;
    return trial.isInProcess() && sectionOf(readFile(sharedPath("corpus/qbe/" + trial.name)), "driver");
  });
  return trials;
}

class QbeTrial : public testing::TestWithParam<Trial> {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_SHARED_FOLDER();
    if (!toolchain_.isAvailable()) GTEST_SKIP() << "needs " << toolchain_.compiler << " and a way to run";
  }

  // Leaves the outcome in result_.
  void run(const std::string& path, const std::optional<std::string>& driver) {
    const Trial& trial = GetParam();
    if (trial.isInProcess()) {
      result_ = runTool({"--verify", trial.level, trial.road == Road::Memory ? "--run" : "--interpret", path,
                         "--", "a", "b", "c"});
      return;
    }
    const bool isObject = trial.road == Road::Object;
    const std::string code = folder_.pathOf(isObject ? "code.o" : "code.s");
    ASSERT_SUCCEEDS(
        runTool({isObject ? "-c" : "-S", "--verify", trial.level, "-t", trial.target, path, "-o", code}));

    const std::string program = folder_.pathOf("program");
    std::vector<std::string> link{toolchain_.compiler, "-w", "-o", program, code};
    if (driver) link.push_back(folder_.write("driver.c", *driver));
    link.insert(link.end(), {"-lpthread", "-lm", "-Wa,--fatal-warnings", "-Wl,--fatal-warnings"});
    ASSERT_SUCCEEDS(runProcess(link));
    result_ = toolchain_.run({program, "a", "b", "c"});
  }

  const Toolchain toolchain_ = Toolchain::of(GetParam().target);
  const TemporaryFolder folder_;
  ProcessResult result_;
};

using QbeCorpus = QbeTrial;
using RealProgram = QbeTrial;

TEST_P(QbeCorpus, Passes) {
  const std::string path = sharedPath("corpus/qbe/" + GetParam().name);
  const std::string text = readFile(path);
  ASSERT_NO_FATAL_FAILURE(run(path, sectionOf(text, "driver")));
  if (const auto output = sectionOf(text, "output")) {
    EXPECT_EQ(result_.output, *output) << result_;
  } else {
    EXPECT_EQ(result_.status, 0) << result_;
  }
}

// Any argument selects a program's quick mode.
TEST_P(RealProgram, PrintsWhatItShould) {
  const Trial& trial = GetParam();
  const std::string archive = sharedPath(fmt::format("programs/qbe/{}.{}.ssa.xz", trial.name, trial.target));
  const ProcessResult unpacked = runProcess({"xz", "--decompress", "--stdout", archive});
  ASSERT_SUCCEEDS(unpacked);
  ASSERT_NO_FATAL_FAILURE(run(folder_.write("program.ssa", unpacked.output), std::nullopt));
  ASSERT_SUCCEEDS(result_);
  EXPECT_EQ(result_.output, readFile(sharedPath("programs/" + trial.name + ".quick.expected")));
}

INSTANTIATE_TEST_SUITE_P(, QbeCorpus, testing::ValuesIn(corpusTrials()), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(, RealProgram,
                         testing::ValuesIn(trialsOf({"hash", "image", "js", "raster", "text"})),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace usm::test
