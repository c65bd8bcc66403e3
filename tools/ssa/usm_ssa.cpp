#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "engine/plugin/cpu_names.h"
#include "tools/emulation/emulation.h"
#include "tools/interpreter/interpreter.h"
#include "tools/reducer/reduce.h"
#include "tools/shared/console.h"
#include "tools/shared/heap.h"
#include "tools/ssa/command_line.h"
#include "tools/testing/test_command.h"

namespace usm {
namespace {

Result<ByteChain> productOf(const Source& source, const Command& command) {
  switch (command.action) {
    case Command::Action::Reduce: return reduce(source, command.failingCommand, command.options);
    case Command::Action::DrawGraphs: return drawGraphs(source, command.graph, command.options);
    case Command::Action::DrawStages: return drawStages(source, command.drawnFunction, command.options);
    default: return compile(source, command.product, command.options);
  }
}

int transformFile(const Command& command) {
  if (const int status = protectInput(command.output, command.inputs.front())) return status;
  const Result<Source> source = Source::fromFile(command.inputs.front());
  if (!source) return statusOf(source.error());
  const Result<ByteChain> product = productOf(*source, command);
  return product ? deliver(command.output, *product) : statusOf(product.error());
}

int explainFile(const Command& command) {
  const Result<Source> source = Source::fromFile(command.inputs.front());
  if (!source) return statusOf(source.error());
  std::string text;
  Options options = command.options;
  options.report = [&](std::string_view more) { text += more; };
  const Result<ByteChain> product = compile(*source, Product::Portable, options);
  return product ? print(std::move(text)) : statusOf(product.error());
}

int checkFile(const std::string& path, const Options& options) {
  const Result<Source> source = Source::fromFile(path);
  if (!source) return statusOf(source.error());
  const Result<std::vector<Diagnostic>> findings = checkAbi(*source, options);
  if (!findings) return statusOf(findings.error());
  for (const Diagnostic& finding : *findings) showOnStandardError(finding.text());
  return std::ranges::count(*findings, Diagnostic::Severity::Error, &Diagnostic::severity) == 0 ? 0 : 1;
}

int checkFiles(const Command& command) {
  int status = 0;
  for (const std::string& path : command.inputs) status = std::max(status, checkFile(path, command.options));
  return status;
}

int printResults(const std::vector<std::string>& results) {
  std::string text;
  for (const std::string& result : results) text += result + '\n';
  std::fflush(stdout);
  return print(std::move(text));
}

std::vector<std::string> argumentsOfMain(const Command& command) {
  std::vector<std::string> arguments = command.arguments;
  arguments.insert(arguments.begin(), command.inputs.front());
  return arguments;
}

int statusOfRun(const Result<int>& status) { return status ? *status : statusOf(status.error()); }

int runInMemory(Program& program, const Command& command) {
  if (!command.entry) return statusOfRun(program.runMain(argumentsOfMain(command)));
  const Result<std::vector<std::string>> results = program.call(*command.entry, command.arguments);
  return results ? printResults(*results) : statusOf(results.error());
}

int runEmulated(const Source& source, const Command& command) {
  if (!command.entry) return statusOfRun(emulateMain(source, command.options, argumentsOfMain(command)));
  int printStatus = 0;
  const int status = statusOfRun(
      emulateCalls(source, command.options, {{*command.entry, command.arguments}},
                   [&](const std::vector<std::string>& results) { printStatus = printResults(results); }));
  return status != 0 ? status : printStatus;
}

// On the host, and so for its CPU, as if the code were in memory.
int runLinked(const Source& source, Command command) {
  std::string& cpu = command.options.cpu;
  if (cpu.empty() || cpu.starts_with('+') || cpu.starts_with('-')) cpu = fmt::format("{},{}", hostCpu, cpu);
  return runEmulated(source, command);
}

int interpretFile(const Source& source, const Command& command) {
  Result<Program> program = interpret(source, command.options, [](const Diagnostic& fault) {
    std::fflush(stdout);
    std::_Exit(statusOf(fault));
  });
  if (!program) return statusOf(program.error());
  std::exit(runInMemory(*program, command));
}

int runFile(const Command& command) {
  const Result<Source> source = Source::fromFile(command.inputs.front());
  if (!source) return statusOf(source.error());
  if (command.interprets) return interpretFile(*source, command);
  if (command.options.namesToolchain()) return runEmulated(*source, command);
  Result<Program> program = load(*source, command.options);
  if (!program && program.error().needsAssembler) return runLinked(*source, command);
  if (!program) {
    // Asked only now, so that a run on the host indexes its input once.
    const Result<std::string> target = targetOf(*source, command.options);
    if (!target) return statusOf(target.error());
    return *target == hostTarget() ? statusOf(program.error()) : runEmulated(*source, command);
  }
  // Not a return: the code has to stay mapped for its exit handlers, and for any threads that it left.
  std::exit(runInMemory(*program, command));
}

int runTests(const Command& command) {
  int status = 0;
  const Result<bool> passed = runTestFiles(command.inputs, command.options, [&](std::string_view text) {
    if (status == 0) status = print(std::string(text));
    // The programs under test are to get these as usual.
    std::signal(SIGPIPE, SIG_DFL);
    std::signal(SIGXFSZ, SIG_DFL);
  });
  if (!passed) return statusOf(passed.error());
  return *passed ? status : 1;
}

int list(const Command& command) {
  const Result<Catalog> catalog = listCatalog(command.options);
  if (!catalog) return statusOf(catalog.error());
  std::string text = "Targets:\n";
  for (const std::string& target : catalog->targets) text += fmt::format("  {}\n", target);
  text += "Dialects:\n";
  for (const std::string& dialect : catalog->dialects) text += fmt::format("  {}\n", dialect);
  for (const auto& [title, entries] : {std::pair("CPUs", &catalog->cpus),
                                       {"Features", &catalog->features},
                                       {"Passes", &catalog->passes},
                                       {"Phases", &catalog->phases}}) {
    text += fmt::format("{}:\n", title);
    for (const Catalog::Entry& entry : *entries)
      text += fmt::format("  {:<15} {}\n", entry.name, entry.summary);
  }
  return print(std::move(text));
}

int carryOut(const Command& command) {
  switch (command.action) {
    case Command::Action::Compile:
    case Command::Action::DrawGraphs:
    case Command::Action::DrawStages:
    case Command::Action::Reduce: return transformFile(command);
    case Command::Action::CheckAbi: return checkFiles(command);
    case Command::Action::Run: return runFile(command);
    case Command::Action::Explain: return explainFile(command);
    case Command::Action::Test: return runTests(command);
    case Command::Action::List: return list(command);
    case Command::Action::Version: return print("usm-ssa " USM_VERSION "\n");
    case Command::Action::Help: break;
  }
  return print(helpText());
}

}  // namespace
}  // namespace usm

int main(int argc, char** argv) {
  usm::Result<usm::Command> command = usm::parseCommandLine({argv + std::min(argc, 1), argv + argc});
  if (!command) return usm::statusOf(command.error());
  command->options.report = usm::showOnStandardError;
  if (command->action != usm::Command::Action::Run) usm::reportInterrupts();
  if (command->action == usm::Command::Action::Compile) usm::tuneHeapForOneJob(command->options.optimizes);
  return usm::carryOut(*command);
}
