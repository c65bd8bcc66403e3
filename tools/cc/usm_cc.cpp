// usm-cc, and under a name that has "++" usm-c++: clang, with us as its back end.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "engine/support/error.h"
#include "tools/cc/clang_search.h"
#include "tools/cc/invocation.h"
#include "tools/shared/console.h"
#include "tools/wrapping/identity.h"

namespace usm::cc {
namespace {

// It has a character for each of us that is running. A linker's wrapper may well call us again, but a clang
// that is a script must not do so forever.
constexpr const char* nestingVariable = "USM_CC_IS_RUNNING";
constexpr size_t deepestNesting = 3;

// Everything that decides the output, beside the command line and the input. It is for ccache.
std::string identityWith(const std::string& clang) {
  return fmt::format("usm-cc " USM_VERSION "\nUSM_FALLBACK={}\n{}",
                     wrapping::environmentVariable("USM_FALLBACK"), wrapping::identityOfCompiler({clang}));
}

// Whether an argument satisfies `test`, leaving out those that -Xlinker and its kin pass on.
template <class Test>
bool hasFlag(const wrapping::Words& arguments, Test test) {
  for (size_t index = 0; index < arguments.size(); index += arguments[index].starts_with("-X") ? 2 : 1) {
    if (test(arguments[index])) return true;
  }
  return false;
}

// A plan would come to the same for most of these, but would start clang twice.
bool makesNoCode(std::string_view flag) {
  constexpr std::string_view flags[] = {
      "-E",   "-M",           "-MM",          "-fsyntax-only", "-fdriver-only",
      "-###", "-dumpmachine", "-dumpversion", "--version",     "--help"};
  return std::ranges::count(flags, flag) != 0 || flag.starts_with("-print-") || flag.starts_with("--print-");
}

// The driver would record our command line, and not the user's.
bool writesCompilationDatabase(std::string_view flag) {
  return flag.starts_with("-MJ") || flag == "-gen-cdb-fragment-path";
}

bool changesFolder(std::string_view flag) { return flag.starts_with("-working-directory"); }

bool measuresJobs(std::string_view flag) { return flag.starts_with("-fproc-stat-report"); }

int leaveToClang(const Invocation& invocation, std::string cause) {
  if (!invocation.policy.allows("this command", {std::move(cause)})) return 1;
  wrapping::becomeProgram(invocation.command());
}

int run(std::string_view program, wrapping::Words arguments) {
  const wrapping::FallbackPolicy policy{std::string(program)};
  const std::string clang = findClang();
  if (arguments == wrapping::Words{"--usm-identity"}) return print(identityWith(clang));
  const std::string nesting(wrapping::environmentVariable(nestingVariable));
  if (nesting.size() >= deepestNesting)
    fail({}, "{} leads back to {}: set USM_CLANG to the real clang", clang, program);
  setenv(nestingVariable, (nesting + '+').c_str(), 1);

  const bool bypassesDriver = !arguments.empty() && arguments[0].starts_with("-cc1");
  const Invocation invocation{
      bypassesDriver ? wrapping::Words{clang} : commandOfClang(clang, program.ends_with("++")),
      std::move(arguments), policy};
  if (bypassesDriver || hasFlag(invocation.arguments, makesNoCode))
    wrapping::becomeProgram(invocation.command());
  if (invocation.mayHaveFlag(writesCompilationDatabase))
    return leaveToClang(invocation, "only clang's driver writes a compilation database");
  if (invocation.mayHaveFlag(changesFolder))
    return leaveToClang(invocation, "only clang's driver carries out -working-directory");
  if (invocation.mayHaveFlag(measuresJobs) || std::getenv("CC_PRINT_PROC_STAT") != nullptr)
    return leaveToClang(invocation, "only clang's driver carries out -fproc-stat-report");
  std::optional<wrapping::TemporaryFolder> folder;
  try {
    folder.emplace();
  } catch (const CompileError& error) {
    return leaveToClang(invocation, error.what());
  }
  const std::optional<int> status = trySingleStart(invocation, folder->path());
  return status ? *status : runPlan(invocation, folder->path());
}

}  // namespace
}  // namespace usm::cc

int main(int argc, char** argv) {
  const std::string name = std::filesystem::path(argc > 0 ? argv[0] : "").filename();
  const std::string_view program = name.find("++") != name.npos ? "usm-c++" : "usm-cc";
  return usm::wrapping::runWrapper(
      program, [&] { return usm::cc::run(program, {argv + std::min(argc, 1), argv + argc}); });
}
