// --check-abi on cases with known answers, on compilers' output, and on that output with faults planted in
// it.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

#include "tests/assembly/planted_faults.h"
#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/random.h"
#include "tests/support/targets.h"

namespace usm::test {
namespace {

constexpr std::array<std::string_view, 3> severities{"error", "warning", "note"};

struct Message {
  size_t line;  // from 1
  std::string severity;
  std::string text;
};

std::vector<std::string> linesOf(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::vector<Message> messagesAbout(const std::string& path, const ProcessResult& result) {
  std::vector<Message> messages;
  for (const std::string& line : linesOf(result.errors)) {
    if (!line.starts_with(path + ":")) continue;
    size_t digits = 0;
    const size_t number = std::stoul(line.substr(path.size() + 1), &digits);
    const std::string rest = line.substr(path.size() + 1 + digits);
    for (const std::string_view severity : severities) {
      const std::string start = fmt::format(": {}: ", severity);
      if (rest.starts_with(start))
        messages.push_back({number, std::string(severity), rest.substr(start.size())});
    }
  }
  return messages;
}

// In a comment: `error: TEXT`, `warning: TEXT` or `note:`, with semicolons between several. The message must
// be about that line and contain the text.
std::vector<Message> expectationsIn(const std::string& source) {
  std::vector<Message> expected;
  const std::vector<std::string> lines = linesOf(source);
  for (size_t i = 0; i < lines.size(); i++) {
    for (const std::string_view severity : severities) {
      const std::string start = fmt::format(" {}:", severity);
      for (size_t at = lines[i].find(start); at != std::string::npos; at = lines[i].find(start, at + 1)) {
        const std::string rest = lines[i].substr(std::min(at + start.size() + 1, lines[i].size()));
        expected.push_back({i + 1, std::string(severity), rest.substr(0, rest.find(';'))});
      }
    }
  }
  return expected;
}

bool meets(const Message& message, const Message& expected) {
  return message.line == expected.line && message.severity == expected.severity &&
         message.text.find(expected.text) != std::string::npos;
}

bool hasMessage(const std::vector<Message>& messages, const Message& expected) {
  return std::ranges::any_of(messages, [&](const Message& message) { return meets(message, expected); });
}

// A file below tests/assembly/cases, in the folder of its target.
class CheckAbiCase : public testing::TestWithParam<std::string> {
 protected:
  const std::string folder_ = sourcePath("tests/assembly/cases");
  const std::string path_ = folder_ + "/" + GetParam();
  const std::string target_ = GetParam().substr(0, GetParam().find('/'));
};

TEST_P(CheckAbiCase, IsValidAssembly) {
  const Toolchain toolchain = Toolchain::of(target_);
  if (!toolchain.isAvailable()) GTEST_SKIP() << "needs " << toolchain.compiler;
  const TemporaryFolder output;
  ASSERT_SUCCEEDS(
      runProcess({toolchain.compiler, "-c", "-I", folder_, path_, "-o", output.pathOf("case.o")}));
}

TEST_P(CheckAbiCase, ReportsWhatItsCommentsSayAndNoMore) {
  const std::vector<Message> expected = expectationsIn(readFile(path_));
  ASSERT_FALSE(expected.empty());
  const ProcessResult result = runTool({"--check-abi", "-t", target_, "-I", folder_, path_});
  const std::vector<Message> messages = messagesAbout(path_, result);
  for (const Message& wanted : expected) {
    EXPECT_TRUE(hasMessage(messages, wanted))
        << path_ << ":" << wanted.line << ": missing " << wanted.severity << ": " << wanted.text;
  }
  for (const Message& message : messages) {
    const auto isMet = [&](const Message& wanted) { return meets(message, wanted); };
    EXPECT_TRUE(message.severity == "note" || std::ranges::any_of(expected, isMet))
        << path_ << ":" << message.line << ": unexpected " << message.severity << ": " << message.text;
  }
  const bool isWrong =
      std::ranges::any_of(expected, [](const Message& wanted) { return wanted.severity == "error"; });
  EXPECT_EQ(result.status, isWrong ? 1 : 0) << result;
}

INSTANTIATE_TEST_SUITE_P(, CheckAbiCase,
                         testing::ValuesIn(filesBelow(sourcePath("tests/assembly/cases"), ".s")),
                         [](const auto& test) { return testName(test.param); });

// The target, and the compiler.
class CheckAbiOfCompiledCode : public testing::TestWithParam<std::tuple<std::string, std::string>> {
 protected:
  struct Program {
    std::string name;
    std::vector<std::string> lines;
  };
  struct Candidate {
    size_t program;
    Fault fault;
  };

  static std::vector<std::string> sources() {
    std::vector<std::string> all{"bench/programs/hash.c"};
    for (const std::string& name : filesBelow(sourcePath("tests/programs/c"), ".c")) {
      // Only clang has the extensions in vectors.c.
      if (name != "control.c" && name != "vectors.c") all.push_back("tests/programs/c/" + name);
    }
    if (seedCount(1) > 1) {
      all.insert(all.end(), {"bench/programs/text.c", "bench/programs/raster.c", "bench/programs/image.c"});
    }
    return all;
  }

  std::vector<std::string> compiler() const {
    // Before version 14, gcc has no _BitInt.
    if (std::get<1>(GetParam()) == "gcc") return {Toolchain::of(target_).compiler, "-D_BitInt(bits)=long"};
    return {"clang-19", "--target=" + target_ + "-linux-gnu"};
  }

  ProcessResult check() const { return runTool({"--check-abi", "-t", target_, path_}); }

  void expectFound(const Program& program, const Fault& fault) const {
    std::vector<std::string> lines = program.lines;
    std::string description = program.name;
    for (const Fault::Edit& edit : fault.edits) {
      description +=
          fmt::format("\nline {}: '{}' for '{}'", edit.line + 1, edit.text, program.lines[edit.line]);
      lines[edit.line] = edit.text;
    }
    folder_.write("program.s", fmt::format("{}\n", fmt::join(lines, "\n")));
    const ProcessResult result = check();
    const std::string subject = fault.kind == Fault::Kind::WrongAdjustment ? "stack" : fault.lostRegister;
    EXPECT_EQ(result.status, 1) << description;
    EXPECT_TRUE(hasMessage(messagesAbout(path_, result), {fault.exitLine + 1, "error", subject}))
        << description << "\n"
        << result;
  }

  const std::string target_ = std::get<0>(GetParam());
  const TemporaryFolder folder_;
  const std::string path_ = folder_.pathOf("program.s");
};

// One test, because compiling takes most of its time.
TEST_P(CheckAbiOfCompiledCode, PassesAsItIsAndFailsWithAnyPlantedFault) {
  if (!isInstalled(compiler()[0]) || !Toolchain::of(target_).isAvailable()) {
    GTEST_SKIP() << "needs " << compiler()[0] << " and the target's C library";
  }
  std::vector<Program> programs;
  std::array<std::vector<Candidate>, 3> candidatesByKind;
  for (const std::string& source : sources()) {
    std::vector<std::string> command = compiler();
    command.insert(command.end(),
                   {"-w", "-O2", "-idirafter", "/usr/include", "-S", sourcePath(source), "-o", path_});
    ASSERT_SUCCEEDS(runProcess(command));
    const ProcessResult result = check();
    EXPECT_TRUE(result.status == 0 && result.errors.empty()) << source << "\n" << result;

    std::vector<std::string> lines = linesOf(readFile(path_));
    for (const Fault& fault : possibleFaults(lines, target_)) {
      candidatesByKind[static_cast<size_t>(fault.kind)].push_back({programs.size(), fault});
    }
    programs.push_back({source, std::move(lines)});
  }

  Random random(5);
  for (const std::vector<Candidate>& candidates : candidatesByKind) {
    ASSERT_FALSE(candidates.empty());
    for (unsigned i = 0; i < seedCount(15); i++) {
      const Candidate candidate = random.pick(candidates);
      expectFound(programs[candidate.program], candidate.fault);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, CheckAbiOfCompiledCode,
                         testing::Combine(testing::ValuesIn(builtTargets()), testing::Values("gcc", "clang")),
                         [](const auto& test) {
                           return std::get<0>(test.param) + "_" + std::get<1>(test.param);
                         });

}  // namespace
}  // namespace usm::test
