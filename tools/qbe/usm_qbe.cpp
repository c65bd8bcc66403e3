// A stand-in for `qbe`, with its flags and its names for targets.
#include <unistd.h>

#include <algorithm>
#include <array>

#include "driver/driver.h"
#include "driver/errors.h"
#include "tools/shared/console.h"
#include "tools/shared/heap.h"

namespace usm {
namespace {

struct TargetName {
  std::string_view qbe;
  std::string_view own;  // empty if we lack it
};
constexpr std::array<TargetName, 6> targetNames{{{"amd64_sysv", "x86_64"},
                                                 {"arm64", "aarch64"},
                                                 {"rv64", "riscv64"},
                                                 {"amd64_apple"},
                                                 {"arm64_apple"},
                                                 {"amd64_win"}}};

constexpr std::string_view help = R"(Usage: usm-qbe [OPTION...] [FILE...]

Compiles QBE IL to GNU assembly. FILE may be - for standard input, which is the default.

  -o FILE     Write there, whole or not at all. Default: standard output
  -t TARGET   amd64_sysv, arm64 or rv64. Default: this machine, which -t? prints
  -O 0|2      The optimisation level. Default: 2
  -h          Show this text
)";

int refuse(std::string cause) { return statusOf({.cause = std::move(cause), .isWrongCall = true}); }

int chooseTarget(std::string_view name, Options& options) {
  const auto* const found = std::ranges::find(targetNames, name, &TargetName::qbe);
  if (found == targetNames.end())
    return refuse(fmt::format("unknown target '{}': use amd64_sysv, arm64 or rv64", name));
  if (found->own.empty())
    return refuse(fmt::format("the target '{}' is not supported: use amd64_sysv, arm64 or rv64", name));
  options.target = found->own;
  return 0;
}

int printDefaultTarget() {
  const auto* const found = std::ranges::find(targetNames, hostTarget(), &TargetName::own);
  return found != targetNames.end() ? print(fmt::format("{}\n", found->qbe))
                                    : refuse("this machine is not a target");
}

int run(int argc, char** argv) {
  if (argc == 2 && std::string_view(argv[1]) == "--help") return print(std::string(help));
  Options options{
      .language = "qbe", .optimizes = true, .threads = coreCount(), .debugInfo = DebugInfo::IfInputHasIt};
  options.mayLackCLibrary = true;
  options.standsInForQbe = true;
  std::string output = "-";
  for (int flag = 0; (flag = getopt(argc, argv, ":hd:o:t:O:")) != -1;) {
    const std::string_view value = optarg != nullptr ? optarg : "";
    if (flag == 'h') return print(std::string(help));
    if (flag == 'd') return refuse("-d is not supported: use usm-ssa --print-after");
    if (flag == ':') return refuse(fmt::format("-{:c} needs a value; see -h", optopt));
    if (flag == '?') return refuse(fmt::format("unknown option '-{}'; see -h", static_cast<char>(optopt)));
    if (flag == 'o') output = value;
    if (flag == 'O' && value != "0" && value != "2")
      return refuse(fmt::format("-O{} is not supported: the levels are -O0 and -O2", value));
    if (flag == 'O') options.optimizes = value == "2";
    if (flag == 't' && value == "?") return printDefaultTarget();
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
