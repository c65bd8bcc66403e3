#include "tests/assembly/role_oracle.h"

#include <cstdlib>
#include <sstream>

#include "engine/plugin/registry.h"
#include "engine/plugin/target.h"
#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/random.h"
#include "tests/support/targets.h"

namespace usm::test {
namespace {

using assembly::Mention;
using assembly::Step;

// What role_oracle_guest.c reads: 64-bit words in the order of its structures' fields.
class Claims {
 public:
  void add(std::initializer_list<int64_t> words) {
    bytes.append(reinterpret_cast<const char*>(words.begin()), words.size() * sizeof(int64_t));
  }

  void add(const ReadInstruction& read, bool withSteps) {
    add({static_cast<int64_t>(read.mentions.size()),
         withSteps ? static_cast<int64_t>(read.steps.size()) : 0});
    for (const Mention& mention : read.mentions) {
      add({mention.reg, mention.reads, mention.writes, static_cast<int64_t>(mention.use)});
    }
    if (!withSteps) return;
    const auto registerOf = [&](assembly::MentionIndex index) -> int64_t {
      return index == assembly::noMention ? -1 : read.mentions.at(index).reg;
    };
    for (const Step& step : read.steps) {
      add({static_cast<int64_t>(step.kind), step.size, registerOf(step.result), registerOf(step.left),
           registerOf(step.right), step.constant, step.shift, step.isInexact, step.extendsSign});
    }
  }

  std::string bytes;
};

std::string programOf(const OracleTarget& target, const std::vector<std::string>& instructions) {
  std::string text = fmt::format("{}\n.text\n{}\n", target.preamble, target.trampoline);
  std::string table = ".data\n.balign 8\n.globl cases\ncases:\n";
  for (size_t i = 0; i < instructions.size(); i++) {
    text += fmt::format(".Lcase{}:\n{}\n{}\n", i, instructions[i], target.resume);
    table += fmt::format(".quad .Lcase{}\n", i);
  }
  return text + ".balign 16\nliteral: .quad 0x8123456789ABCDEF, 0x1122334455667788\n" + table +
         ".section .note.GNU-stack,\"\",%progbits\n";
}

std::vector<std::string> linesOf(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

}  // namespace

const assembly::Syntax& syntaxOf(const std::string& target) {
  static Registry registry(pluginDirectory());
  return registry.requireIsa(target).target->assemblySyntax();
}

std::optional<int64_t> ReadInstruction::evaluate(std::string_view expression) {
  const std::string text(expression);
  char* end = nullptr;
  const uint64_t value = std::strtoull(text.c_str(), &end, 0);
  if (!text.empty() && *end == '\0') return static_cast<int64_t>(value);
  symbols.push_back(text);
  return std::nullopt;
}

std::vector<std::string> acceptedByAssembler(const OracleTarget& target,
                                             const std::vector<std::string>& candidates) {
  // The last line is always wrong, which shows that the assembler got that far.
  std::string text = target.preamble + "\n";
  const size_t firstLine = linesOf(text).size() + 1;
  for (const std::string& candidate : candidates) text.append(candidate).push_back('\n');
  const TemporaryFolder folder;
  folder.write("forms.s", text + ".error \"the end\"\n");
  const ProcessResult result =
      runProcess({Toolchain::of(target.name).compiler, "-c", "forms.s"}, {.directory = folder.path()});
  std::vector<char> isRefused(candidates.size() + 1);
  constexpr std::string_view mark = "\nforms.s:";
  for (size_t at = 0; (at = result.errors.find(mark, at)) != std::string::npos;) {
    at += mark.size();
    const size_t line = std::strtoul(result.errors.c_str() + at, nullptr, 10);
    if (line != 0) isRefused.at(line - firstLine) = true;
  }
  if (!isRefused.back()) throw std::runtime_error("the assembler gave up: " + result.errors.substr(0, 1000));
  std::vector<std::string> accepted;
  for (size_t i = 0; i < candidates.size(); i++) {
    if (!isRefused[i]) accepted.push_back(candidates[i]);
  }
  return accepted;
}

std::vector<std::string> findWrongRoles(const OracleTarget& target, const assembly::Syntax& syntax,
                                        const std::vector<std::string>& instructions) {
  const assembly::Conventions& conventions = syntax.conventions;
  Claims claims;
  claims.add({static_cast<int64_t>(instructions.size()), seedCount(6), static_cast<int64_t>(target.registers),
              conventions.vectorBytes, conventions.flags, conventions.allFlags});
  for (const std::string& text : instructions) {
    const ReadInstruction read(syntax, text);
    for (const Mention& mention : read.mentions) {
      if (mention.reg != conventions.flags && (maskOf(mention.reg) & target.registers) == 0) {
        throw std::runtime_error(text + " mentions a register that the trampoline does not load");
      }
    }
    claims.add(read, !target.hasLooseSteps(text));
  }

  const TemporaryFolder folder;
  const Toolchain toolchain = Toolchain::of(target.name);
  const ProcessResult built =
      runProcess({toolchain.compiler, "-O1", "-static", sourcePath("tests/assembly/role_oracle_guest.c"),
                  folder.write("cases.s", programOf(target, instructions)), "-o", folder.pathOf("guest")});
  if (built.status != 0) throw std::runtime_error(built.errors);
  std::vector<std::string> command = toolchain.emulator;
  if (!command.empty())
    command.insert(command.end(), target.emulatorOptions.begin(), target.emulatorOptions.end());
  command.push_back(folder.pathOf("guest"));
  const ProcessResult result = runProcess(command, {.input = claims.bytes});
  if (result.status != 0)
    throw std::runtime_error(fmt::format("status {}: {}", result.status, result.errors));

  std::vector<std::string> faults = linesOf(result.output);
  for (std::string& fault : faults)
    fault = instructions.at(std::stoul(fault)) + ":" + fault.substr(fault.find(' '));
  return faults;
}

}  // namespace usm::test
