// libFuzzer's entry points, for the language in $USM_FUZZ_LANGUAGE. Beyond a crash, a hang or a sanitizer's
// report, it is a finding if the compiler blames itself, or refuses verified input for no stated reason.
#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "driver/job.h"
#include "driver/workbench.h"

namespace usm {
namespace {

constexpr std::array targets{"x86_64", "aarch64", "riscv64"};
constexpr std::array ownFaults{"internal error", "is invalid after", "wrong register allocation",
                               "out of memory"};

// What the manual says that a target, the object format or the assembler's syntax cannot do.
constexpr std::array statedLimits{"unknown target",
                                  "not a hardware target",
                                  "cannot compile",
                                  "cannot pass or return",
                                  "is not supported on",
                                  "the GNU assembler",
                                  "has no Intel dialect",
                                  "the constraint",
                                  "the assembly",
                                  "section",
                                  "alias",
                                  "at most"};

// Metadata is read only when code needs it, so its faults may show that late.
constexpr std::array lateFaults{"malformed bitcode", "the metadata with the code"};

std::string language;
Workbench workbench;

template <class Phrases>
bool mentions(const Diagnostic& error, const Phrases& phrases) {
  return std::ranges::any_of(phrases,
                             [&](const char* it) { return error.cause.find(it) != error.cause.npos; });
}

[[noreturn]] void report(const Diagnostic& error, const Options& options) {
  fmt::print(stderr, "finding, with -t {} -O{}: {}", options.target, options.optimizes ? 2 : 0, error.text());
  std::abort();
}

template <class T>
bool succeeds(const Result<T>& result, const Options& options) {
  if (!result && mentions(result.error(), ownFaults)) report(result.error(), options);
  return static_cast<bool>(result);
}

void fuzzAssembly(const Source& source, Options options, bool reserves) {
  if (!succeeds(checkAbi(source, options), options)) return;
  succeeds(compile(source, Product::Ssa, options), options);
  if (reserves) options.reservedRegisters = {options.target == "x86_64" ? "rbx" : "x9"};
  options.allowsSpills = reserves;
  succeeds(compile(source, Product::Assembly, options), options);
}

// The last byte chooses the options, so that a line of comment can steer a seed.
void fuzz(std::string_view text) {
  // libFuzzer learns the phrases, and a message may quote the input.
  if (std::ranges::any_of(ownFaults, [&](const char* it) { return text.find(it) != text.npos; })) return;
  const unsigned choice = text.empty() ? 0 : static_cast<uint8_t>(text.back());
  // By its suffix, a file is read as bitcode even if it has lost its magic.
  const bool isBitcode = language == "bitcode";
  const Source source = Source::fromText(isBitcode ? "input.bc" : "input", text);
  Options options{.language = isBitcode ? "" : language, .verify = true};
  if (language != "asm") options.debugInfo = (choice & 16) != 0 ? DebugInfo::Always : DebugInfo::IfInputHasIt;
  options.workbench = &workbench;
  if (language == "asm") {
    options.target = targets[choice % targets.size()];
    return fuzzAssembly(source, options, (choice & 4) != 0);
  }
  if (!succeeds(compile(source, Product::Portable, options), options)) return;
  options.optimizes = (choice & 4) != 0;
  options.target = targets[choice % targets.size()];
  const Product product = (choice & 8) != 0 ? Product::Object : Product::Assembly;
  Result<ByteChain> code = compile(source, product, options);
  if (!code && code.error().isWrongCall) {
    options.target.clear();  // the input names another
    code = compile(source, product, options);
  }
  // The verifier does not judge whether written machine code's own registers can be kept as they are.
  const bool isMachineCode = text.find("isa") != text.npos;
  if (!succeeds(code, options) && !isMachineCode && !mentions(code.error(), statedLimits) &&
      !mentions(code.error(), lateFaults))
    report(code.error(), options);
}

}  // namespace
}  // namespace usm

// Coverage is only counted in what is loaded by now, and stays loaded.
extern "C" int LLVMFuzzerInitialize(int*, char***) {
  const char* const language = std::getenv("USM_FUZZ_LANGUAGE");
  usm::language = language != nullptr ? language : "usm";
  for (const std::string& name : usm::newRegistry({})->installedPluginNames())
    dlopen(fmt::format("{}/usm-{}.so", usm::pluginDirectoryFor({}), name).c_str(), RTLD_NOW);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  usm::fuzz({bytes, size});
  return 0;
}
