#include "tools/rustc/crate_build.h"
#include "tools/rustc/linker.h"
#include "tools/rustc/plan.h"
#include "tools/shared/console.h"

namespace usm::rustc {
namespace {

constexpr const char* usage = R"(usage: usm-rustc RUSTC [ARGUMENT...]
       RUSTC_WRAPPER=usm-rustc cargo build

Runs rustc, with usm-ssa in place of LLVM's optimiser and code generator.
What usm-ssa cannot compile is compiled by LLVM, with a line that says why.

  USM_FALLBACK=never  makes that an error
  USM_FALLBACK=quiet  leaves out the line
  USM_KEEP=FOLDER     keeps the bitcode that was not compiled
  USM_THREADS=N       compiles with N threads
)";

int runAsWrapper(const Words& words) {
  if (words == Words{"--version"}) return print("usm-rustc " USM_VERSION "\n");
  if (words == Words{"--help"} || words == Words{"-h"}) return print(usage);
  if (words.empty() || words[0].starts_with('-') || words[0].ends_with(".rs")) {
    showOnStandardError(usage);
    return 2;
  }
  const RustcCommand command(words);
  if (!makesMachineCode(command)) wrapping::becomeProgram(words);
  return buildCrate(command, words);
}

}  // namespace
}  // namespace usm::rustc

int main(int argc, char** argv) {
  using namespace usm::rustc;
  return usm::wrapping::runWrapper("usm-rustc", [&] {
    return isStandIn(argv[0]) ? linkAsStandIn({argv, argv + argc}) : runAsWrapper({argv + 1, argv + argc});
  });
}
