// A stand-in for `qbe`, with its flags and its names for targets.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "driver/driver.h"
#include "driver/errors.h"
#include "driver/targets.h"
#include "tools/shared/console.h"
#include "tools/shared/heap.h"

namespace usm {
namespace {

constexpr std::string_view help = R"(Usage: usm-qbe [OPTION...] [FILE...]

Compiles QBE IL to GNU assembly. FILE may be - for standard input, which is the default.

  -o FILE     Write there, whole or not at all. Default: standard output
  -t TARGET   One of {}. Default: this machine, which -t? prints
  -O 0|2      The optimisation level. Default: 2
  -h          Show this text
)";

int refuse(std::string cause) { return statusOf({.cause = std::move(cause), .isWrongCall = true}); }

// For steps that have no input, and give the exit status.
template <class Work>
int statusOfWork(Work work) {
  const Result<int> status = catchErrors(Source::fromText("", ""), work);
  return status ? *status : statusOf(status.error());
}

std::string listOfTargets() { return fmt::format("{}", fmt::join(qbeNames({}), ", ")); }

int printHelp() { return print(fmt::format(help, listOfTargets())); }

int chooseTarget(std::string_view name, Options& options) {
  return statusOfWork([&] {
    options.target = targetForQbeName(name, options);
    if (!options.target.empty()) return 0;
    return refuse(fmt::format("the target '{}' is not supported: use one of {}", name, listOfTargets()));
  });
}

int printDefaultTarget() {
  for (const std::string& name : qbeNames({})) {
    if (targetForQbeName(name, {}) == hostTarget()) return print(name + '\n');
  }
  return refuse("this machine is not a target");
}

int run(int argc, char** argv) {
  if (argc == 2 && std::string_view(argv[1]) == "--help") return statusOfWork(printHelp);
  Options options{
      .language = "qbe", .optimizes = true, .threads = coreCount(), .debugInfo = DebugInfo::IfInputHasIt};
  options.mayLackCLibrary = true;
  options.standsInForQbe = true;
  std::string output = "-";
  for (int flag = 0; (flag = getopt(argc, argv, ":hd:o:t:O:")) != -1;) {
    const std::string_view value = optarg != nullptr ? optarg : "";
    if (flag == 'h') return statusOfWork(printHelp);
    if (flag == 'd') return refuse("-d is not supported: use usm-ssa --print-after");
    if (flag == ':') return refuse(fmt::format("-{:c} needs a value; see -h", optopt));
    if (flag == '?') return refuse(fmt::format("unknown option '-{}'; see -h", static_cast<char>(optopt)));
    if (flag == 'o') output = value;
    if (flag == 'O' && value != "0" && value != "2")
      return refuse(fmt::format("-O{} is not supported: the levels are -O0 and -O2", value));
    if (flag == 'O') options.optimizes = value == "2";
    if (flag == 't' && value == "?") return statusOfWork(printDefaultTarget);
    if (const int status = flag == 't' ? chooseTarget(value, options) : 0) return status;
  }
  std::vector<std::string> inputs(argv + std::min(optind, argc), argv + argc);
  if (inputs.empty()) inputs = {"-"};
  for (const std::string& input : inputs) {
    if (const int status = protectInput(output, input)) return status;
  }
  tuneHeapForOneJob(options.optimizes);
  const Result<Source> source = Source::fromFiles(inputs);
  if (!source) return statusOf(source.error());
  const Result<ByteChain> assembly = compile(*source, Product::Assembly, options);
  return assembly ? deliver(output, *assembly) : statusOf(assembly.error());
}

}  // namespace
}  // namespace usm

int main(int argc, char** argv) {
  usm::reportInterrupts();
  return usm::run(argc, argv);
}
